"""How much pseudo-drafts resemble real ones: edit rate, length, gaps and kinds of error."""

from __future__ import annotations

import random
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import cyclopts
import torch
from rapidfuzz.distance import Levenshtein

from jeas.assist.lexicon import lexicon, without_typos
from jeas.assist.liberties import content_words, root
from jeas.assist.repairs import ARTICLES, PREPOSITIONS
from jeas.text.prose import GAP, TOKEN, WORD
from jeas_models.bases import SMALL_T5
from jeas_models.corpus import Pair, real_drafts
from jeas_models.evaluation.tables import print_table
from jeas_models.noisers import word_choice
from jeas_models.noisers.learned import SHIPPED_NOISER, LearnedNoisers
from jeas_models.noisers.mix import Mix, pseudo_drafts

_KINDS = ["typo", "article", "preposition", "word form", "content word lost", "content word added"]


def _faults(pair: Pair) -> Iterator[str]:
    """The kind of each word that one side has and the other lacks. Word order counts in the edit rate alone."""
    yield from ("typo" for word in WORD.findall(pair.draft) if word not in pair.final and lexicon().likely_meant(word))
    draft, final = (Counter(WORD.findall(text.lower())) for text in (without_typos(pair.draft), pair.final))
    lost, added = final - draft, draft - final
    for word in (lost + added).elements():
        if word in ARTICLES:
            yield "article"
        elif word in PREPOSITIONS:
            yield "preposition"
        elif content_words(word) and root(word) not in map(root, added if word in lost else lost):
            yield "content word lost" if word in lost else "content word added"
        elif content_words(word) and word in lost:
            yield "word form"


def profile(pairs: Sequence[Pair]) -> dict[str, float]:
    tokens = [[TOKEN.findall(side.lower()) for side in pair] for pair in pairs]
    rates = [100 * Levenshtein.distance(draft, final) / len(final) for draft, final in tokens]
    length, faults = sum(len(final) for _, final in tokens), Counter(kind for pair in pairs for kind in _faults(pair))
    return {
        "edits per 100 tokens": statistics.fmean(rates),
        "its standard deviation": statistics.pstdev(rates),
        "length, % of the final's": 100 * sum(len(draft) for draft, _ in tokens) / length,
        "% with a gap": 100 * statistics.fmean(GAP in pair.draft for pair in pairs),
        **{f"{kind}, per 100 tokens": 100 * faults[kind] / length for kind in _KINDS},
    }


def compare(
    pairs: Path, *, mix: Annotated[Mix, cyclopts.Parameter(name="*")] = Mix(), noiser: Path = SHIPPED_NOISER
) -> None:
    """Spoil the finals of real pairs, and set the result beside their real drafts."""
    real, rng = real_drafts(pairs), random.Random(0)
    finals = [final for _, final in real]
    learned = LearnedNoisers(SMALL_T5.folder(), noiser, torch.device("cpu"), bfloat16=True)
    drafts = {
        "real": [draft for draft, _ in real],
        "pseudo": pseudo_drafts(finals, mix, learned, word_choice.load(noiser), rng),
        "rules alone": pseudo_drafts(finals, Mix(masking=0.33, slips=2.5), None, {}, rng),
    }
    columns = {name: profile(list(map(Pair, texts, finals))) for name, texts in drafts.items()}
    print_table({measure: {name: columns[name][measure] for name in columns} for measure in columns["real"]})
