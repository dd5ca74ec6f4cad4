"""Findings as text, JSON and SARIF. Lines and columns count from 1, columns in characters."""

from __future__ import annotations

import json
import urllib.parse
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from jeas import __version__
from jeas.assist.check import Finding
from jeas.assist.rubric import is_error, rubric
from jeas.cli.terminal import Manuscript, printable

_CONTEXT = 45  # Characters of a long line that are shown on each side.
_SARIF_LEVELS = {"error": "error", "warning": "warning"}


class Report(NamedTuple):
    manuscript: Manuscript
    findings: list[Finding]
    language: str

    def region(self, start: int, end: int) -> dict[str, int]:
        places = (*self.manuscript.position(start), *self.manuscript.position(end))
        return {key: n + 1 for key, n in zip(("startLine", "startColumn", "endLine", "endColumn"), places, strict=True)}

    def describe(self, finding: Finding) -> Text:
        number, column = self.manuscript.position(finding.span.start)
        line, end = self.manuscript.lines.line(number), column + finding.span.end - finding.span.start
        before = printable("…" * (column > _CONTEXT) + line[max(0, column - _CONTEXT) : column])
        words, after = printable(line[column:end]), line[end : end + _CONTEXT] + "…" * (len(line) > end + _CONTEXT)
        style = "yellow" if is_error(finding.severity) else "blue"
        fixes = " | ".join(fix.text or "(remove)" for fix in finding.fixes())
        return Text.assemble(
            printable(f"{self.manuscript.name}:{number + 1}:{column + 1}: ", "cyan"),
            (f"{finding.mark} {finding.fault.item}: ", style),
            printable(finding.message(self.language)),
            *("\n    ", before, words, printable(after), "\n    "),
            (" " * cell_len(before.plain) + "^" * max(1, cell_len(words.plain)), style),
            printable(f" {fixes}" if fixes else "", "green"),
        )


def summary(reports: list[Report]) -> str:
    errors = [is_error(finding.severity) for report in reports for finding in report.findings]
    return f"Files checked: {len(reports)}. Warnings: {sum(errors)}. Advice: {len(errors) - sum(errors)}."


def as_json(reports: list[Report]) -> str:
    rows = [
        {
            "file": report.manuscript.name,
            **report.region(*finding.span),
            "item": finding.fault.item,
            "severity": finding.severity,
            "message": finding.message(report.language),
            "evidence": finding.words,
            "fixes": [fix.text for fix in finding.fixes()],
            "fingerprint": finding.fingerprint,
        }
        for report in reports
        for finding in report.findings
    ]
    return json.dumps(rows, indent=2)


def _sarif_result(report: Report, finding: Finding) -> dict[str, Any]:
    path = report.manuscript.path
    file = {"uri": path.as_uri() if path.is_absolute() else urllib.parse.quote(path.as_posix())}
    replacements = [
        [
            {"deletedRegion": report.region(start, end), "insertedContent": {"text": text}}
            for start, end, text in fix.edits
        ]
        for fix in finding.fixes()
    ]
    return {
        "ruleId": finding.fault.item,
        "level": _SARIF_LEVELS.get(finding.severity, "note"),
        "message": {"text": finding.message(report.language)},
        "locations": [{"physicalLocation": {"artifactLocation": file, "region": report.region(*finding.span)}}],
        "partialFingerprints": {"jeas/v1": finding.fingerprint},
        "fixes": [{"artifactChanges": [{"artifactLocation": file, "replacements": each}]} for each in replacements],
    }


def as_sarif(reports: list[Report]) -> str:
    rules = [
        {"id": item.id, "shortDescription": {"text": wording.name}, "fullDescription": {"text": wording.explanation}}
        for item in rubric().values()
        for wording in [item.wordings["en"]]
    ]
    run = {
        "tool": {"driver": {"name": "JEAS", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(report, finding) for report in reports for finding in report.findings],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2)
