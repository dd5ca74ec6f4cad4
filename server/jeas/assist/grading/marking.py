"""Mark a whole sheet, and word the advice for a mark."""

from __future__ import annotations

from collections.abc import Sequence

from jeas.assist.grading.answers import words_of
from jeas.assist.grading.grader import Grader, Mark, Read
from jeas.assist.grading.question import MARKS, WRONG, Example, Item, Question
from jeas.assist.grading.sheet import Row
from jeas.assist.grading.validity import Validity
from jeas.assist.rubric import phrase


def teachers_examples(rows: Sequence[Row]) -> list[Example]:
    return [row.example for row in rows if row.example.marks and words_of(row.example.text)]


def mark_rows(rows: Sequence[Row], question: Question, marked: Sequence[Example], read: Read, language: str) -> None:
    """Rows that the teacher marked get our evidence and nearest wording too, for the advice."""
    validity, grader = Validity(question, marked, language), Grader(question, marked, read)
    for row in rows:
        row.invalid = validity.fault(row.example.text)
        row.ours = {item.id: Mark(WRONG) for item in question.items}
    valid = [row for row in rows if not row.invalid]
    for row, marks in zip(valid, grader.mark([row.example.text for row in valid]), strict=True):
        row.ours = marks


def advice(item: Item, mark: str, words: str, nearest_correct: str, language: str) -> list[str]:
    """What is at fault, the nearest correct wording, and the rubric's reason as the teacher wrote it."""
    lines = [phrase("at_fault", language, words=words) if words else phrase("not_found", language)]
    if nearest_correct and words_of(nearest_correct) != words_of(words):
        lines.append(phrase("nearest", language, words=nearest_correct))
    reason = item.criteria[MARKS.index(mark)]
    return lines + ([phrase("reason", language, mark=mark, words=reason)] if reason else [])
