"""Of several wordings, the one that shares most with the others is the safest (minimum Bayes risk)."""

from __future__ import annotations

import math
from collections import Counter

from jeas.text.prose import TOKEN

_TEMPERATURE = 1.5  # nats
_Grams = list[Counter[tuple[str, ...]]]


def _grams(text: str) -> _Grams:
    tokens = TOKEN.findall(text.lower())
    return [Counter(zip(*(tokens[at:] for at in range(size)), strict=False)) for size in (1, 2, 3, 4)]


def _agreement(one: _Grams, other: _Grams) -> float:
    """A smoothed BLEU of `one`, with `other` as the reference."""
    precisions = (((ours & theirs).total() + 1) / (ours.total() + 1) for ours, theirs in zip(one, other, strict=True))
    return math.exp(math.log(math.prod(precisions)) / 4 + min(0, 1 - other[0].total() / max(1, one[0].total())))


def by_consensus(scores: dict[str, float]) -> list[str]:
    grams, best = {text: _grams(text) for text in scores}, max(scores.values(), default=0)
    weights = {text: math.exp((score - best) / _TEMPERATURE) for text, score in scores.items()}

    def support(text: str) -> tuple[float, float]:
        return sum(weight * _agreement(grams[text], grams[other]) for other, weight in weights.items()), scores[text]

    return sorted(scores, key=support, reverse=True)
