"""What the reviser learns from: pseudo-drafts, real drafts, good prose to leave alone, and gaps to fill."""

from __future__ import annotations

import random
from collections.abc import Iterator
from pathlib import Path

from jeas.assist.notation import fill_prompt, revise_prompt, spell
from jeas.text.prose import PLACEHOLDERS
from jeas_models.corpus import Pair
from jeas_models.noisers.placeholders import add_placeholders, add_shared_placeholders
from jeas_models.noisers.rules import hidden_span, spoil
from jeas_models.pipeline import shards
from jeas_models.seq2seq import Example

TASKS = {"draft": 78, "slips": 6, "unchanged": 8, "fill": 8}
TASKS_BESIDE_REAL = {"draft": 30, "slips": 20, "unchanged": 30, "fill": 20}  # Real drafts teach only the first.


def revision(draft: str, final: str) -> Example:
    return Example(revise_prompt(draft), spell(final))


def gap_filling(sentence: str, rng: random.Random) -> Example | None:
    words = sentence.split()
    if not (span := hidden_span(words, rng)):
        return None
    hidden = " ".join(words[span])
    answer = hidden.rstrip(",.")
    before, after = " ".join([*words[: span.start], ""]), " ".join([hidden[len(answer) :], *words[span.stop :]])
    if rng.random() < 0.25:
        before = spoil(before, before, rng, slips=1) + " " if before else ""
        after = " " * after.startswith(" ") + spoil(after, after, rng, slips=1, gaps=rng.random() < 0.3)
    return Example(fill_prompt(before, after), answer)


def _example(pair: Pair, task: str, rng: random.Random) -> Example:
    final = pair.final
    if task != "draft" and rng.random() < 0.4 and set(final).isdisjoint(PLACEHOLDERS):
        final = add_placeholders(final, rng)
    match task:
        case "slips":  # A good sentence with a slip or two wants those mended, and no more.
            gaps, typos = rng.random() < 0.3, rng.random() < 0.3
            return revision(spoil(final, final, rng, gaps=gaps, slips=rng.choice([1, 1, 2, 3]), typos=typos), final)
        case "unchanged":
            return revision(final, final)
        case "fill":
            return gap_filling(final, rng) or revision(*pair)
    return revision(*pair)


def from_pseudo_drafts(paths: list[Path], tasks: dict[str, int], rng: random.Random) -> Iterator[Example]:
    """An endless stream, with one example for each pair."""
    while True:
        for draft, final in shards.shuffled(paths, rng, "draft", "final"):
            yield _example(Pair(draft, final), rng.choices(list(tasks), list(tasks.values()))[0], rng)


def from_real_drafts(pairs: list[Pair], rng: random.Random) -> list[Example]:
    return [revision(*(add_shared_placeholders(*pair, rng) if rng.random() < 0.3 else pair)) for pair in pairs]
