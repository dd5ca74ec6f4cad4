"""`jeas check`: the editor's findings, on the command line."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from jeas.assist.check import MAX_SCORED_CHARACTERS, Checker, Finding
from jeas.assist.models import load_encoder
from jeas.assist.rubric import is_error
from jeas.cli import reports
from jeas.cli.terminal import (
    FAILURE,
    STDIN,
    Consent,
    Manuscript,
    Reader,
    complain,
    err,
    load,
    message_language,
    out,
    progress_bar,
)
from jeas.errors import JeasError
from jeas.text.document import SUFFIXES, Language
from jeas.text.prose import Edit, Span

_LONG_WORK = 6  # batches


def _files(paths: list[Path], reader: Reader) -> Iterator[Path]:
    """The files named, those in the folders named, and all that they input: each once."""
    seen = set()
    for path in paths or [STDIN]:
        for file in _in_folder(path) if os.path.isdir(path) else [path]:  # noqa: PTH112  It never raises.
            inputs = (
                reader.workspace.chapters_under(file.resolve()) if SUFFIXES.get(file.suffix.lower()) == "latex" else []
            )
            for each in [file, *(Path(os.path.relpath(chapter)) for chapter in inputs)]:
                if each.resolve() not in seen:
                    seen.add(each.resolve())
                    yield each


def _may_change(file: Path, named: list[Path]) -> bool:
    """Someone else's project must not reach our other files through an `\\input` or a link."""
    homes = (path.resolve() if os.path.isdir(path) else path.resolve().parent for path in named)  # noqa: PTH112
    return any(file.resolve().is_relative_to(home) for home in homes)


def _in_folder(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        yield from (Path(parent, name) for name in sorted(names) if Path(name).suffix.lower() in SUFFIXES)


def _findings(manuscript: Manuscript, checker: Checker) -> list[Finding]:
    batches = checker.unscored(manuscript.project.document.sentences)
    encoder = load(load_encoder, manuscript.settings.may_download) if batches else None
    with progress_bar() as report:
        for done, batch in enumerate(batches):
            if len(batches) > _LONG_WORK or err.is_terminal:
                report(f"Checking {manuscript.name}", done / len(batches))
            assert encoder
            checker.score(batch, encoder)
    return checker.findings(manuscript.project, manuscript.settings)


def _fix(report: reports.Report, consent: Consent) -> bool:
    """Sure fixes are made outright. The others need the writer's word, so they need a terminal."""
    edits: list[Edit] = []
    count = 0
    for finding in report.findings:
        fix = next(iter(finding.fixes()), None)
        if not fix or any(Span(*new[:2]).touches(Span(*old[:2])) for new in fix.edits for old in edits[-8:]):
            continue
        if consent.can_ask and not consent.has_quit:
            err.print(report.describe(finding))
        if consent.given() if consent.can_ask else finding.is_sure:
            edits, count = edits + fix.edits, count + 1
    report.manuscript.save(edits, f"{count} fix{'es' * (count != 1)}")
    return bool(edits)


def check(paths: list[Path], language: Language | None, form: str, *, fix: bool, yes: bool, strict: bool) -> int:
    if fix and STDIN in (paths or [STDIN]):
        raise JeasError("--fix needs a file to write to")
    reader, checker, consent, done, status = Reader(language), Checker(), Consent(yes=yes), [], 0

    def report_on(path: Path) -> reports.Report:
        manuscript = reader.read(path)
        return reports.Report(manuscript, _findings(manuscript, checker), message_language(manuscript.settings))

    for path in _files(paths, reader):
        try:
            report = report_on(path)
            if fix and not _may_change(path, paths):
                complain(f"{path}: not fixed, since it lies outside the folders named; name it to fix it")
            elif fix and _fix(report, consent):
                report = report_on(path)
            done.append(report)
            sentences = report.manuscript.project.document.sentences
            report.manuscript.name_oversized(sentences, MAX_SCORED_CHARACTERS, "only the rules check it")
        except JeasError as error:
            complain(f"{path}: {error}")
            status = FAILURE
            continue
        for finding in done[-1].findings if form == "text" else []:
            out.print(done[-1].describe(finding))
    if form == "text":
        err.print(reports.summary(done))
    else:
        print((reports.as_json if form == "json" else reports.as_sarif)(done))
    fails = any(strict or is_error(finding.severity) for report in done for finding in report.findings)
    return FAILURE if reader.mistakes else status or int(fails)
