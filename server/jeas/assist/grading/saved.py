"""A saved grader: a folder with the question and the marks that it learns from, which takes it a second."""

from __future__ import annotations

import dataclasses
import json
import os
from collections.abc import Sequence
from pathlib import Path

from jeas.assist.grading.question import MARKS, Example, Question, parse_question, read_question
from jeas.errors import JeasError
from jeas.text.files import read_file

FORMAT, GRADER_FILE = 1, "grader.json"


def encoded(question: Question, marked: Sequence[Example]) -> bytes:
    content = {"format": FORMAT, "question": question.source, "marked": [dataclasses.asdict(e) for e in marked]}
    return json.dumps(content, ensure_ascii=False, indent=1).encode()


def load(path: Path) -> tuple[Question, list[Example]]:
    """A saved grader's folder, or a question file."""
    if not os.path.isdir(path):  # noqa: PTH112  It never raises.
        return read_question(path), []
    try:
        content = json.loads(read_file(path / GRADER_FILE).text.removeprefix("\ufeff"))
        if content["format"] > FORMAT:
            raise JeasError("a newer JEAS saved it; upgrade JEAS")
        question, marked = parse_question(content["question"]), [Example(**entry) for entry in content["marked"]]
        if any(mark not in MARKS for example in marked for mark in example.marks.values()):
            raise ValueError("it holds an unknown mark")
    except (JeasError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise JeasError(f"{path / GRADER_FILE} is no saved grader: {error}") from error
    return question, marked
