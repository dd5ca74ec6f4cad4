"""One item of one answer, as the grader compares it with others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jeas.assist.grading.answers import Words

if TYPE_CHECKING:
    from jeas.inference.session import Array

EVIDENCE_WEIGHT, ANSWER_WEIGHT, STATE_WEIGHT, CLUE_WEIGHT, SHARPNESS = 1.0, 0.2, 1.0, 0.1, 2.0


class View(NamedTuple):
    clues: Array
    state: Array  # The evidence's mean, of unit length.
    evidence_grams: frozenset[Words]
    answer_grams: frozenset[Words]


def grams(words: Words, wanted: Sequence[int]) -> frozenset[Words]:
    """The wanted words, and each with its neighbour on either side."""
    padded = ("<", *words, ">")
    return frozenset(
        {(words[at],) for at in wanted} | {padded[at + side : at + side + 2] for at in wanted for side in (0, 1)}
    )


def _overlap(left: frozenset[Words], right: frozenset[Words]) -> float:
    shared = len(left & right)
    return shared / (len(left) + len(right) - shared) if left or right else 1.0


def likeness(left: Sequence[View], right: Sequence[View]) -> Array:
    """A kernel, (left, right)."""
    evidence = np.array([[_overlap(a.evidence_grams, b.evidence_grams) for b in right] for a in left])
    answers = np.array([[_overlap(a.answer_grams, b.answer_grams) for b in right] for a in left])
    cosines = np.stack([view.state for view in left]) @ np.stack([view.state for view in right]).T
    clues = np.stack([view.clues for view in left]) @ np.stack([view.clues for view in right]).T
    kernel: Array = EVIDENCE_WEIGHT * evidence + ANSWER_WEIGHT * answers + CLUE_WEIGHT * clues
    kernel += STATE_WEIGHT * np.exp(SHARPNESS * (cosines - 1))
    return kernel
