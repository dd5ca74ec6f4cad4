"""Practice: in a worksheet, the English after `jeas: question PATH` is marked as an answer to that question."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from jeas.assist.grading import saved
from jeas.assist.grading.answers import Reader, quote, words_of
from jeas.assist.grading.grader import Grader
from jeas.assist.grading.marking import advice
from jeas.assist.grading.question import PARTLY, RIGHT
from jeas.assist.grading.validity import LEAST_WORDS, Validity
from jeas.assist.memo import Memo
from jeas.assist.practice import Exercise
from jeas.assist.rubric import Remark
from jeas.errors import JeasError
from jeas.text.prose import Span

if TYPE_CHECKING:
    from jeas.inference.encoder import Encoder


class Tutor:
    def __init__(self, encoder: Encoder) -> None:
        self._read = Reader(encoder)
        self._graders = Memo[tuple[Path, float, str], tuple[Grader, Validity]](50)

    def _grader(self, path: Path, language: str) -> tuple[Grader, Validity]:
        file = path / saved.GRADER_FILE if os.path.isdir(path) else path  # noqa: PTH112  It never raises.
        if not os.path.isfile(file):  # noqa: PTH113
            raise JeasError(f"{path}: no such question")
        key = path, file.stat().st_mtime, language
        if key not in self._graders:
            question, marked = saved.load(path)
            self._graders.keep(key, (Grader(question, marked, self._read), Validity(question, marked, language)))
        return self._graders[key]

    def remarks(self, exercise: Exercise, language: str) -> list[Remark]:
        try:
            return list(self._remarks(exercise, *self._grader(exercise.question, language), language))
        except JeasError as error:
            return [Remark(exercise.marker, "question", "error", str(error))]

    def _remarks(self, exercise: Exercise, grader: Grader, validity: Validity, language: str) -> Iterator[Remark]:
        text = " ".join(sentence.text for sentence in exercise.answer)
        places = [s.source_span(at, at + 1) for s in exercise.answer for at in [*range(len(s.text)), len(s.text) - 1]]
        if len(words_of(text)) < LEAST_WORDS:
            return
        if fault := validity.fault(text):
            yield Remark(Span(places[0].start, places[-1].end), "invalid", "warning", fault)
            return
        (marks,) = grader.mark([text])
        for item in grader.question.items:
            mark, _, evidence, nearest_correct = marks[item.id]
            # What is missing may only be still to come.
            if mark != RIGHT and (evidence or text[-1] in ".?!"):
                span = Span(places[evidence[0][0]].start, places[evidence[-1][1] - 1].end) if evidence else places[-1]
                said = advice(item, mark, quote(text, evidence), nearest_correct, language)
                severity = "information" if mark == PARTLY else "warning"
                yield Remark(span, item.id, severity, "\n".join([f"{mark} {item.description}", *said]))
