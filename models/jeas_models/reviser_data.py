"""What the reviser learns from: real drafts, pseudo-drafts, good prose to leave alone, and gaps to fill."""

from __future__ import annotations

import random
from collections.abc import Iterator
from pathlib import Path

from jeas.assist.guard import refusal
from jeas.assist.notation import fill_prompt, revise_prompt, spell
from jeas_models.corpus import Pair, Passage, passages, smith_pairs
from jeas_models.noisers.placeholders import add_placeholders, add_shared_placeholders
from jeas_models.noisers.rules import hidden_span, pseudo_draft

Example = tuple[str, str]  # prompt, answer


def real_drafts(path: Path) -> list[Pair]:
    return [pair for pair in smith_pairs(path) if all(pair) and refusal(*pair) is None]


def revision(draft: str, final: str) -> Example:
    return revise_prompt(draft), spell(final)


def gap_filling(passage: Passage, rng: random.Random) -> Example | None:
    words = passage.sentence.split()
    if not (span := hidden_span(words, rng)):
        return None
    hidden = " ".join(words[span])
    answer = hidden.rstrip(",.")
    before, after = " ".join([*words[: span.start], ""]), " ".join([hidden[len(answer) :], *words[span.stop :]])
    if rng.random() < 0.25:
        before = pseudo_draft(before, rng, slips=1, gaps=0) + " " if before else ""
        after = " " * after.startswith(" ") + pseudo_draft(after, rng, slips=1, gaps=rng.random() < 0.3)
    if passage.before and len(passage.before) < 200 and rng.random() < 0.3:
        before = f"{passage.before} {before}"
    return fill_prompt(before, after), answer


def epochs(data: Path, count: int, corpus_share: float, rng: random.Random) -> Iterator[list[list[Example]]]:
    """For each pass over the real drafts, the examples of each task. Corpus sentences are new every time."""
    real, published = real_drafts(data / "smith" / "train.jsonl"), passages(data, rng, max_words=34)

    def draw(share: float) -> Iterator[Passage]:
        for _ in range(int(share * corpus_share * len(real))):
            before, sentence = next(published)
            yield Passage(before, add_placeholders(sentence, rng) if rng.random() < 0.45 else sentence)

    for _ in range(count):
        revisions = [revision(*(add_shared_placeholders(*pair, rng) if rng.random() < 0.3 else pair)) for pair in real]
        for _, sentence in draw(0.36):
            slips, gaps = rng.choice([0, 1, 1, 2, 2, 3, 4, 6]), rng.choices([0, 1, 2], [55, 35, 10])[0]
            revisions.append(revision(pseudo_draft(sentence, rng, slips, gaps), sentence))
        revisions += [revision(sentence, sentence) for _, sentence in draw(0.09)]
        yield [revisions, [example for passage in draw(0.55) if (example := gap_filling(passage, rng))]]
