"""Set the checker's threshold for each item on the tuning sets, and measure how often each kind of fix is right."""

from __future__ import annotations

import difflib
import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from jeas.assist.check import THRESHOLDS_FILE, Checker, Finding, thresholds
from jeas.assist.checks.scoring import NON_WORD
from jeas.assist.models import load_encoder
from jeas.assist.project import Workspace
from jeas.assist.rubric import is_error
from jeas.assist.settings import Settings
from jeas.text.document import Language
from jeas.text.latex_commands import Macros
from jeas.text.prose import TOKEN, WORD, apply_edits

if TYPE_CHECKING:
    from jeas.inference.encoder import Encoder

GRID = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
LEAST_PRECISION, MOST_ALARMS = 78.5, 2.3  # On learners' sentences; per 1,000 published words.
MOST_FOR_NON_WORDS = 0.7  # Writers expect a plain misspelling to be flagged, even where its fix is uncertain.
Change = tuple[int, int, str]


class Proposal(NamedTuple):
    kind: str  # What its threshold or rule is called.
    confidence: float
    changes: frozenset[Change]


class Text(NamedTuple):
    proposals: list[Proposal]
    references: list[frozenset[Change]]
    words: int


def changes(old: str, new: str) -> frozenset[Change]:
    before, after, found = TOKEN.findall(old), TOKEN.findall(new), set[Change]()
    for kind, i, j, k, m in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind == "replace" and j - i == m - k:
            found.update((at, at + 1, word) for at, word in enumerate(after[k:m], i))
        elif kind != "equal":
            found.add((i, j, " ".join(after[k:m])))
    return frozenset(found)


def findings(sources: list[str], language: Language, encoder: Encoder) -> list[list[Finding]]:
    checker = Checker(dict.fromkeys(thresholds(), GRID[0]))
    projects = [Workspace().project(None, source, language, Macros()) for source in sources]
    for batch in checker.unscored([sentence for project in projects for sentence in project.document.sentences]):
        checker.score(batch, encoder)
    return [[f for f in checker.findings(project, Settings()) if is_error(f.severity)] for project in projects]


def _proposal(finding: Finding, made: frozenset[Change] = frozenset()) -> Proposal:
    return Proposal(finding.fault.rule or finding.fault.item, finding.fault.confidence, made)


def corrected(path: Path, encoder: Encoder) -> list[Text]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
    texts = []
    for row, found in zip(rows, findings([row["text"] for row in rows], "plaintext", encoder), strict=True):
        fixed = [(f, apply_edits(row["text"], fix.edits)) for f in found for fix in f.fixes()[:1]]
        proposals = [_proposal(finding, changes(row["text"], text)) for finding, text in fixed]
        texts.append(Text(proposals, [changes(row["text"], reference) for reference in row["references"]], 0))
    return texts


def published(folder: Path, encoder: Encoder) -> list[Text]:
    sources = [path.read_text(encoding="utf-8") for path in sorted(folder.rglob("*.tex"))]
    documents = [Workspace().project(None, source, "latex", Macros()).document for source in sources]
    return [
        Text([_proposal(f) for f in found], [], sum(len(WORD.findall(s.text)) for s in document.sentences))
        for document, found in zip(documents, findings(sources, "latex", encoder), strict=True)
    ]


def _kept(text: Text, limits: Mapping[str, float]) -> list[Proposal]:
    return [proposal for proposal in text.proposals if proposal.confidence >= limits.get(proposal.kind, 0)]


def precision_and_f05(texts: list[Text], limits: Mapping[str, float]) -> tuple[float, float]:
    right = made = wanted = 0
    for text in texts:
        ours = frozenset[Change]().union(*(proposal.changes for proposal in _kept(text, limits)))
        nearest = max(text.references, key=lambda reference: (len(reference & ours), -len(reference)))
        right, made, wanted = right + len(nearest & ours), made + len(ours), wanted + len(nearest)
    return 100 * right / max(1, made), 125 * right / (made + wanted / 4)


def alarms(texts: list[Text], limits: Mapping[str, float]) -> float:
    return 1000 * sum(len(_kept(text, limits)) for text in texts) / sum(text.words for text in texts)


def best_limits(learners: list[Text], fluent: list[Text], papers: list[Text]) -> dict[str, float]:
    def merit(limits: Mapping[str, float]) -> float:
        precision, f05 = precision_and_f05(learners, limits)
        shortfall = max(0, LEAST_PRECISION - precision) + 5 * max(0, alarms(papers, limits) - MOST_ALARMS)
        # Rare items have few examples, so a threshold leaves the middle only for a clear gain.
        spread = sum(abs(limit - 0.6) for kind, limit in limits.items() if kind != NON_WORD)
        return f05 + 0.4 * precision_and_f05(fluent, limits)[1] - shortfall - 0.3 * spread

    limits = dict.fromkeys(thresholds(), 0.6)
    for kind in [*limits] * 3:
        limits = max(
            (limits | {kind: value} for value in GRID if kind != NON_WORD or value <= MOST_FOR_NON_WORDS), key=merit
        )
    return limits


def tune(data: Path, *, write: bool = False) -> None:
    """With --write, the checker's thresholds are replaced."""
    encoder = load_encoder(lambda *_: None, True)
    learners, fluent = (corrected(data / "corrections" / f"{name}.jsonl", encoder) for name in ("jfleg", "cweb"))
    papers = published(data / "papers", encoder)
    limits = best_limits(learners, fluent, papers)
    print("learners: precision {:.1f}, F0.5 {:.1f}".format(*precision_and_f05(learners, limits)))
    print("fluent:   precision {:.1f}, F0.5 {:.1f}".format(*precision_and_f05(fluent, limits)))
    print(f"papers:   {alarms(papers, limits):.2f} warnings per 1,000 words")
    made, right = Counter[str](), Counter[str]()
    for text in learners + fluent:
        for proposal in _kept(text, limits):
            made[proposal.kind] += 1
            right[proposal.kind] += any(proposal.changes <= reference for reference in text.references)
    for kind, count in made.most_common():
        print(f"{kind:16} threshold {limits.get(kind, '-'):<5} {right[kind]} of {count} fixes are in a reference")
    if write:
        rows = "".join(f"{kind} = {limit}\n" for kind, limit in limits.items())
        THRESHOLDS_FILE.write_text(f"# Written by `jeas-train thresholds DATA --write`.\n{rows}", encoding="utf-8")
