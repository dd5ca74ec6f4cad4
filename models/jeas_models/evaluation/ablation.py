"""BLEU and time after each step from the reviser's search to the first rewrite."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from jeas.assist import rewrite
from jeas.assist.consensus import by_consensus
from jeas.assist.models import load_reviser
from jeas.assist.notation import spell
from jeas.inference.reviser import Reviser
from jeas.text.prose import GAP
from jeas_models.corpus import as_prose, read_pairs
from jeas_models.evaluation import measures
from jeas_models.evaluation.tables import print_table


def _steps(draft: rewrite.Draft, reviser: Reviser) -> Iterator[tuple[str, str | None]]:
    found = rewrite.scored_wordings(draft, reviser, rewrite.SEARCH, rewrite.NEW_WORD_COST)
    yield "the best beam that the guard lets through", max(found, key=found.__getitem__, default=None)
    found = found or rewrite.timid_wordings(draft, reviser)
    yield "+ a timid search if there is none", max(found, key=found.__getitem__, default=None)
    found = rewrite.less_liberties(draft, found)
    yield "+ a cost for content lost or added", max(found, key=found.__getitem__, default=None)
    yield "+ consensus", next(iter(by_consensus(found)), None)


def compare(pairs: Path) -> None:
    """`pairs` is JSON Lines of "draft" and "final". To measure another reviser, set JEAS_PACKS_DIR."""
    rows, reviser = read_pairs(pairs), load_reviser(lambda *_: None, True)
    outputs, seconds = defaultdict[str, list[str]](list), defaultdict[str, float](float)
    for draft, _ in tqdm(rows, unit="draft"):
        prose, started = as_prose(draft), time.perf_counter()
        for step, output in _steps(rewrite.Draft(prose), reviser):
            seconds[step] += time.perf_counter() - started
            outputs[step].append(spell(output or prose.replace(GAP, "")))
    finals = [spell(as_prose(final)) for _, final in rows]
    print_table(
        {
            step: {"BLEU": measures.bleu(texts, finals), "Mean ms": 1000 * seconds[step] / len(rows)}
            for step, texts in outputs.items()
        }
    )
