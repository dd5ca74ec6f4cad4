"""Find each item's evidence: kernel ridge regression over words, from answers whose evidence is known."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from jeas.assist.grading.answers import Answer
from jeas.assist.grading.criteria import Criteria
from jeas.assist.liberties import root

if TYPE_CHECKING:
    from jeas.inference.session import Array

MOST_WORDS = 2500  # The work grows with the cube of this, and a hundred answers are plenty.
RIDGE, THRESHOLD, FLOOR = 0.5, 0.45, 0.25
SHARPNESS, NEIGHBOURS, SPELLING, PRODUCT = 3.0, 0.25, 0.5, 0.3


class _Words:
    def __init__(self, answers: Sequence[Answer]) -> None:
        self.states = np.concatenate([answer.states for answer in answers])
        self._centre = self.states.mean(axis=0)
        self._directions = _unit(self.states - self._centre)
        padded = [("<", "<", *map(root, answer.words), ">", ">") for answer in answers]
        windows = [row[at : at + 5] for row in padded for at in range(len(row) - 4)]
        self.vocabulary, ids = np.unique(windows, return_inverse=True)
        self.ids = ids.reshape(-1, 5)  # Each word, with two neighbours on each side.

    def kernel(self, others: _Words) -> Array:
        """Likeness, (other words, these words): in context, in spelling, and in the spelling of neighbours."""
        alike = process.cdist(others.vocabulary.tolist(), self.vocabulary.tolist(), scorer=JaroWinkler.similarity)
        alike = np.clip((alike - 0.7) / 0.3, 0, 1) ** 2
        far_left, before, word, after, far_right = (alike[others.ids[:, at]][:, self.ids[:, at]] for at in range(5))
        around = (before + after + (far_left + far_right) / 2 + before * after) / 2
        cosines = _unit(others.states - self._centre) @ self._directions.T
        kernel: Array = np.exp(SHARPNESS * (cosines - 1)) + SPELLING * word + (NEIGHBOURS + PRODUCT * word) * around
        return kernel


def _unit(rows: Array) -> Array:
    unit: Array = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)
    return unit


def _chosen(scores: Array) -> list[int]:
    """An unfamiliar wording scores low throughout, so the bar comes down to meet it, though not to nothing."""
    return [int(at) for at in np.flatnonzero(scores > min(THRESHOLD, max(FLOOR, 0.8 * scores.max())))]


def _quoted(answer: Answer, criteria: Criteria) -> list[int]:
    """The longest of the rubric's examples that the answer holds."""
    held = (answer.locate(" ".join(example)) for examples in criteria.examples for example in sorted(examples))
    return max(held, key=len, default=[])


class EvidenceFinder:
    def __init__(self, answers: Sequence[Answer], known: Sequence[dict[str, list[int]]], criteria: dict[str, Criteria]):
        """`known` holds, for each answer, the indices of the evidence of some items."""
        self._answers, self._criteria = answers, criteria
        self._weights: dict[str, Array] = {}  # (training words,) for each item that has known evidence
        self._unseen: dict[tuple[int, str], Array] = {}
        sizes = np.cumsum([len(answer.words) * bool(given) for answer, given in zip(answers, known, strict=True)])
        teachers = [at for at, given in enumerate(known) if given and sizes[at] <= MOST_WORDS]
        if not teachers:
            return
        self._words = _Words([answers[at] for at in teachers])
        kernel = self._words.kernel(self._words)
        owners = np.repeat(teachers, [len(answers[at].words) for at in teachers])
        groups: dict[tuple[int, ...], list[str]] = {}  # Items that the same answers teach share one inverse.
        for item in (item for item in criteria if any(known[at].get(item) for at in teachers)):
            groups.setdefault(tuple(at for at in teachers if item in known[at]), []).append(item)
        for group, items in groups.items():
            rows = np.flatnonzero(np.isin(owners, group))
            inverse = np.linalg.inv(kernel[np.ix_(rows, rows)] + RIDGE * np.eye(len(rows), dtype=np.float32))
            for item in items:
                wanted = np.array([word in known[at][item] for at in group for word in range(len(answers[at].words))])
                weights = self._weights[item] = np.zeros(len(owners), np.float32)
                weights[rows] = inverse @ wanted
                for at in group:
                    own = owners[rows] == at
                    self._unseen[at, item] = wanted[own] - np.linalg.solve(
                        inverse[np.ix_(own, own)], weights[rows][own]
                    )

    def as_if_unseen(self, index: int, item: str) -> list[int]:
        """The evidence that a training answer would get had it not been trained on."""
        if (index, item) in self._unseen:
            return _chosen(self._unseen[index, item])
        return self._find(self._answers[index], [item])[item]

    def find(self, answer: Answer) -> dict[str, list[int]]:
        return self._find(answer, list(self._criteria))

    def _find(self, answer: Answer, items: list[str]) -> dict[str, list[int]]:
        """Where nobody has shown an item's evidence, the rubric's examples stand in, or else the whole answer."""
        taught = [item for item in items if item in self._weights]
        kernel = self._words.kernel(_Words([answer])) if taught else np.empty(0)
        found = {item: _chosen(kernel @ self._weights[item]) for item in taught}
        everything = list(range(len(answer.words)))
        return {
            item: found[item] if item in found else _quoted(answer, self._criteria[item]) or everything
            for item in items
        }
