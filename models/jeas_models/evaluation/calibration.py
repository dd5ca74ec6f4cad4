"""Fit the checker's confidence on the tuning sets, and measure how often each kind of fix is right."""

from __future__ import annotations

import difflib
import random
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jeas.assist.check import Checker, Finding
from jeas.assist.checks.confidence import WEIGHTS_FILE, Suspect, Weights, clues
from jeas.assist.checks.fault import Fault
from jeas.assist.checks.scoring import as_fault, sure_faults
from jeas.assist.checks.suspects import examine
from jeas.assist.models import load_encoder
from jeas.assist.project import Project, Workspace
from jeas.assist.rubric import is_error
from jeas.assist.settings import Settings
from jeas.text.document import Language
from jeas.text.latex_commands import Macros
from jeas.text.prose import TOKEN, WORD, apply_edits
from jeas_models.checker_data import TAGGER, tagged
from jeas_models.noisers.slips import add_slips
from jeas_models.pipeline.shards import json_lines

FOLDS, SPOILED_SENTENCES = 5, 1000
# Published prose is taken to be faultless, which it is not, so it counts for less.
IMPORTANCE = {"learners": 1.0, "fluent": 0.1, "papers": 0.15, "slips": 0.6}
Changes = frozenset[tuple[int, int, str]]


class Text(NamedTuple):
    project: Project
    references: list[Changes]

    def changes(self, finding: Finding) -> Changes:
        source = self.project.document.source
        return changes(source, apply_edits(source, [edit for fix in finding.fixes()[:1] for edit in fix.edits]))

    def is_right(self, finding: Finding) -> bool:
        return any(frozenset() < self.changes(finding) <= reference for reference in self.references)


def changes(old: str, new: str) -> Changes:
    before, after, found = TOKEN.findall(old), TOKEN.findall(new), set[tuple[int, int, str]]()
    for kind, i, j, k, m in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind == "replace" and j - i == m - k:
            found.update((at, at + 1, word) for at, word in enumerate(after[k:m], i))
        elif kind != "equal":
            found.add((i, j, " ".join(after[k:m])))
    return frozenset(found)


def _text(source: str, language: Language, references: list[str]) -> Text:
    return Text(Workspace().project(None, source, language, Macros()), [changes(source, r) for r in references])


def _corrected(path: Path) -> list[Text]:
    return [_text(row["text"], "plaintext", row["references"]) for _, row in json_lines(path)]


def _with_one_slip(papers: list[Text], tagger: str) -> Iterator[Text]:
    """Without these, a lone fault in academic prose would pass for a false alarm."""
    rng, sentences = random.Random(1), (sentence for text in papers for sentence in text.project.document.texts)
    whole = [text for text in sentences if 50 < len(text) < 220 and text.endswith(".")]
    chosen = rng.sample(whole, min(len(whole), SPOILED_SENTENCES))
    for sentence, words in zip(chosen, tagged(chosen, tagger), strict=True):
        add_slips(words, 1, rng)
        yield _text("".join(" " * word.is_spaced + word.text for word in words).strip(), "plaintext", [sentence])


def _findings(texts: list[Text], faults_of: Callable[[str], list[Fault]]) -> Iterator[tuple[Text, list[Finding]]]:
    for text in texts:
        checker = Checker()
        checker.note({sentence: faults_of(sentence) for sentence in text.project.document.texts})
        yield text, [finding for finding in checker.findings(text.project, Settings()) if is_error(finding.severity)]


class _Case(NamedTuple):
    sentence: str
    clues: dict[str, float]
    is_right: bool
    importance: float


def _cases(texts: list[Text], suspects: dict[str, list[Suspect]], importance: float) -> Iterator[_Case]:
    """Each suspect that the rules and the project's terms would leave to the model."""
    sentences = (sentence for text in texts for sentence in text.project.document.texts)
    faults = {sentence: {as_fault(s, sentence): s for s in suspects[sentence]} for sentence in sentences}
    for text, findings in _findings(texts, lambda sentence: list(faults[sentence])):
        for finding in findings:
            if suspect := faults[finding.sentence.text].get(finding.fault):
                yield _Case(finding.sentence.text, clues(suspect), text.is_right(finding), importance)


def _regression(cases: list[_Case]) -> Weights:
    names = sorted({name for case in cases for name in case.clues})
    features = np.array([[case.clues.get(name, 0) for name in names] for case in cases], float)
    wanted, importance = np.array([(case.is_right, case.importance) for case in cases]).T
    weights = np.zeros(len(names))
    for _ in range(25):  # Newton's method, with a ridge.
        chances = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * importance * chances * (1 - chances)) @ features + np.eye(len(names))
        weights -= np.linalg.solve(curvature, features.T @ (importance * (chances - wanted)) + weights)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def _fold(sentence: str) -> int:
    return zlib.crc32(sentence.encode()) % FOLDS


def _precision_and_f05(checked: list[tuple[Text, list[Finding]]]) -> str:
    right = made = wanted = 0
    for text, findings in checked:
        ours = frozenset().union(*map(text.changes, findings))
        nearest = max(text.references, key=lambda reference: (len(reference & ours), -len(reference)))
        right, made, wanted = right + len(nearest & ours), made + len(ours), wanted + len(nearest)
    return f"precision {100 * right / max(1, made):.1f}, F0.5 {125 * right / (made + wanted / 4):.1f}"


def _report(sets: dict[str, list[Text]], faults_of: Callable[[str], list[Fault]]) -> None:
    learners, fluent, papers, slips = (list(_findings(texts, faults_of)) for texts in sets.values())
    words = sum(len(WORD.findall(sentence)) for text, _ in papers for sentence in text.project.document.texts)
    for name, checked in {"learners:": learners, "fluent:": fluent, "slips:": slips}.items():
        print(f"{name:9} {_precision_and_f05(checked)}")
    print(f"papers:   {1000 * sum(len(findings) for _, findings in papers) / words:.2f} warnings per 1,000 words")
    outcomes = [(f.fault.rule or f.fault.item, text.is_right(f)) for text, found in learners + fluent for f in found]
    for kind, count in Counter(kind for kind, _ in outcomes).most_common():
        print(f"{kind:16} {outcomes.count((kind, True))} of {count} fixes are in a reference")


def calibrate(data: Path, *, write: bool = False, tagger: str = TAGGER) -> None:
    """The figures printed are cross-validated. With --write, the checker's weights are replaced."""
    papers = (path.read_text(encoding="utf-8") for path in sorted((data / "papers").rglob("*.tex")))
    sets = {
        "learners": _corrected(data / "corrections/jfleg.jsonl"),
        "fluent": _corrected(data / "corrections/cweb.jsonl"),
        "papers": [_text(source, "latex", []) for source in papers],
    }
    sets["slips"] = list(_with_one_slip(sets["papers"], tagger))
    sentences = list({s: None for texts in sets.values() for text in texts for s in text.project.document.texts})
    examined = examine(sentences, load_encoder(lambda *_: None, True), lambda suspect: True)
    suspects = dict(zip(sentences, examined, strict=True))
    cases = [case for name, texts in sets.items() for case in _cases(texts, suspects, IMPORTANCE[name])]
    held_out = [_regression([case for case in cases if _fold(case.sentence) != fold]) for fold in range(FOLDS)]
    _report(sets, lambda sentence: sure_faults(suspects[sentence], sentence, held_out[_fold(sentence)]))
    if write:
        rows = "".join(f"{name} = {weight}\n" for name, weight in _regression(cases).items())
        WEIGHTS_FILE.write_text(f"# Written by `jeas-train calibrate DATA --write`.\n{rows}", encoding="utf-8")
