"""Mark answers per item. Clues give a first opinion, the teacher's marks reweigh them, and like answers correct it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jeas.assist.grading.answers import Answer, Words, in_full, quote
from jeas.assist.grading.clues import PRIOR, clues, nearest
from jeas.assist.grading.criteria import Criteria
from jeas.assist.grading.evidence import EvidenceFinder
from jeas.assist.grading.question import MARKS, RIGHT, Example, Item, Question
from jeas.assist.grading.views import View, grams, likeness
from jeas.inference.decoding import softmax

if TYPE_CHECKING:
    from jeas.inference.session import Array

Read = Callable[[Sequence[str]], list[Answer]]
MOST_EXAMPLES, FOLDS = 400, 4
PRIOR_STRENGTH, RIDGE = 1.0, 1.0
_PRIOR = np.array(list(PRIOR.values()))


class Mark(NamedTuple):
    mark: str
    confidence: float = 1.0
    evidence: Sequence[tuple[int, int]] = ()  # Character spans of the answer.
    nearest_correct: str = ""


class _Lesson(NamedTuple):
    """What one marked answer teaches about one item."""

    answer: Answer
    mark: str
    given: list[int]  # The teacher's evidence, if she gave any.
    found: list[int]  # What we would find, so that it is compared with new answers on equal terms.
    is_reference: bool

    @property
    def evidence(self) -> str:
        return quote(self.answer.text, self.answer.runs(self.given))


def _reweighed(features: Array, marks: Array) -> Array:
    """Logistic regression that starts from the prior and is held near it. All items share it."""
    weights = _PRIOR.copy()
    step = np.linalg.inv(features.T @ features / 2 + PRIOR_STRENGTH * np.eye(len(weights)))
    for _ in range(100):
        weights -= step @ (features.T @ (softmax(features @ weights) - marks) + PRIOR_STRENGTH * (weights - _PRIOR))
    return weights


class _ItemModel:
    def __init__(self, criteria: Criteria, lessons: list[_Lesson]) -> None:
        self._criteria = criteria
        states = [lesson.answer.states[lesson.given].mean(axis=0) for lesson in lessons if lesson.given]
        self._centre = 0.9 * np.mean(states, axis=0) if states else 0.0
        self._correct = [
            (lesson, _wording(lesson.answer, lesson.given))
            for lesson in lessons
            if lesson.mark == RIGHT and lesson.given
        ]
        self._views = [
            self._view(lesson.answer, lesson.given)
            if lesson.is_reference
            else self._view(lesson.answer, lesson.found, lesson)
            for lesson in lessons
        ]
        self.features = np.array([view.clues for view in self._views]).reshape(-1, len(PRIOR))
        self.marks = np.eye(len(MARKS))[[MARKS.index(lesson.mark) for lesson in lessons]]

    def _view(self, answer: Answer, evidence: list[int], left_out: _Lesson | None = None) -> View:
        found = clues(
            answer, evidence, self._criteria, {words for lesson, words in self._correct if lesson is not left_out}
        )
        state = answer.states[evidence].mean(axis=0) - self._centre if evidence else np.ones(answer.states.shape[1])
        both = grams(answer.words, evidence), grams(answer.words, range(len(answer.words)))
        return View(np.array([found.get(name, 0) for name in PRIOR], float), state / np.linalg.norm(state), *both)

    def fit(self, weights: Array) -> None:
        """Kernel ridge regression on what the clues get wrong."""
        self._weights = weights
        self._corrections: Array = self.marks - softmax(self.features @ weights)
        if self._views:
            kernel = likeness(self._views, self._views) + RIDGE * np.eye(len(self._views))
            self._corrections = np.linalg.solve(kernel, self._corrections)

    def mark(self, answer: Answer, evidence: list[int]) -> Mark:
        view = self._view(answer, evidence)
        chances = softmax(view.clues @ self._weights)
        if self._views:
            chances += likeness([view], self._views)[0] @ self._corrections
        confidence = float(chances.max() / chances.clip(0).sum())
        return Mark(MARKS[chances.argmax()], confidence, answer.runs(evidence), self.nearest_correct(answer, evidence))

    def nearest_correct(self, answer: Answer, evidence: list[int]) -> str:
        typed = {words: lesson.evidence for lesson, words in reversed(self._correct)}
        # Another student's wording may hold slips that belong to other items.
        sound = {
            words
            for lesson, words in self._correct
            if lesson.is_reference or lesson.answer.errors[lesson.given].max() < 0.5
        }
        typed = typed or {words: " ".join(words) for words in self._criteria.examples[0]}
        return typed.get(nearest(_wording(answer, evidence), sound or typed), "")


def _wording(answer: Answer, evidence: list[int]) -> Words:
    return in_full(answer.words[at] for at in evidence)


class Grader:
    def __init__(self, question: Question, marked: Sequence[Example], read: Read) -> None:
        self.question, self._read = question, read
        examples = [*question.references, *marked[-MOST_EXAMPLES:]]
        answers = read([example.text for example in examples])
        criteria = {item.id: Criteria(item) for item in question.items}
        known = [
            {item: a.locate(words) for item, words in e.evidence.items()}
            for e, a in zip(examples, answers, strict=True)
        ]
        self._finder = EvidenceFinder(answers, known, criteria)

        def lessons(item: Item) -> list[_Lesson]:
            found = {at: self._finder.as_if_unseen(at, item.id) for at, e in enumerate(examples) if item.id in e.marks}
            return [
                _Lesson(
                    answers[at],
                    examples[at].marks[item.id],
                    known[at].get(item.id, ours),
                    ours,
                    at < len(question.references),
                )
                for at, ours in found.items()
            ]

        self._models = {item.id: _ItemModel(criteria[item.id], lessons(item)) for item in question.items}
        models = self._models.values()
        weights = _reweighed(np.concatenate([m.features for m in models]), np.concatenate([m.marks for m in models]))
        for model in models:
            model.fit(weights)

    def mark(self, texts: Sequence[str]) -> list[dict[str, Mark]]:
        return [
            {item: self._models[item].mark(answer, evidence) for item, evidence in self._finder.find(answer).items()}
            for answer in self._read(texts)
        ]


def agreement(question: Question, marked: Sequence[Example], read: Read) -> dict[str, tuple[int, int]]:
    """For each item, how many of the teacher's marks cross-validation reproduces, and out of how many."""
    same, asked = Counter[str](), Counter[str]()
    for fold in range(FOLDS if len(marked) >= FOLDS else 0):
        held_out = marked[fold::FOLDS]
        grader = Grader(question, [example for at, example in enumerate(marked) if at % FOLDS != fold], read)
        for example, marks in zip(held_out, grader.mark([example.text for example in held_out]), strict=True):
            asked.update(example.marks.keys())
            same.update(item for item, mark in example.marks.items() if marks[item].mark == mark)
    return {item.id: (same[item.id], asked[item.id]) for item in question.items if asked[item.id]}
