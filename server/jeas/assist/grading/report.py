"""One self-contained page: the class by item, the commonest errors, and a sheet for each student."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Sequence
from html import escape

from jeas.assist.grading.answers import quote
from jeas.assist.grading.grader import Read
from jeas.assist.grading.marking import advice
from jeas.assist.grading.question import MARKS, RIGHT, Question
from jeas.assist.grading.sheet import Row
from jeas.assist.rubric import phrase

_CLASSES = dict(zip(MARKS, ("right", "partly", "wrong"), strict=True))
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #222; max-width: 54em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; width: 100% }
th, td { border-top: 1px solid #ccc; padding: .3em .5em; text-align: left; vertical-align: top }
td { overflow-wrap: anywhere } td.mark { white-space: nowrap } td.item { width: 32% }
section { margin-top: 3em; break-before: page } tr { break-inside: avoid }
.answer { font: 1.2em/1.6 Georgia, serif; overflow-wrap: anywhere }
.reason, .prompt { color: #555 } .reason { font-size: .85em }
mark { color: inherit; print-color-adjust: exact } mark.right { background: #e3f4e3 }
mark.partly { background: #fff0b8; text-decoration: underline dotted }
mark.wrong { background: #ffd6d6; text-decoration: underline wavy }
@media print { body { font-size: 9.5pt; margin: 0; max-width: none } section { margin: 0 } }
"""


def _table(rows: Sequence[str], *headings: str) -> str:
    head = "<tr>" + "".join(f"<th>{escape(heading)}</th>" for heading in headings) + "</tr>" if headings else ""
    return f"<table>{head}{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


class _Page:
    def __init__(self, question: Question, read: Read, language: str) -> None:
        self._question, self._read, self._language = question, read, language
        self._say = functools.partial(phrase, language=language)

    def _spans(self, row: Row, item: str) -> Sequence[tuple[int, int]]:
        if item in row.example.evidence and not row.invalid:
            (answer,) = self._read([row.example.text])
            return answer.runs(answer.locate(row.example.evidence[item]))
        return row.ours[item].evidence

    def overview(self, rows: Sequence[Row]) -> str:
        lines, valid = [], [row for row in rows if not row.invalid]
        for item in self._question.items:
            counts = Counter(row.mark(item.id) for row in valid)
            errors = Counter(
                quote(row.example.text, self._spans(row, item.id)) for row in valid if row.mark(item.id) != RIGHT
            )
            commonest = "<br>".join(
                f"{escape(words or self._say('left_out'))} ({n})" for words, n in errors.most_common(4)
            )
            numbers = "".join(f'<td class="mark">{counts[mark]}</td>' for mark in MARKS)
            lines.append(f'<td class="item">{escape(item.description)}</td>{numbers}<td>{commonest}</td>')
        size = self._say("class_size", count=str(len(rows)), invalid=str(len(rows) - len(valid)))
        table = _table(lines, self._say("item"), *MARKS, self._say("commonest"))
        return f"<h1>{self._say('class_by_item')}</h1><p>{escape(self._question.prompt)}</p><p>{size}</p>{table}"

    def _highlighted(self, row: Row) -> str:
        """Where the evidence of several items overlaps, the worst mark shows."""
        text = row.example.text
        marks = [""] * len(text)
        for item in sorted(row.ours, key=lambda item: MARKS.index(row.mark(item))):
            for start, end in self._spans(row, item):
                marks[start:end] = [row.mark(item)] * (end - start)
        runs = itertools.groupby(zip(marks, text, strict=True), key=lambda pair: pair[0])
        pieces = ((mark, escape("".join(letter for _, letter in run))) for mark, run in runs)
        return "".join(f'<mark class="{_CLASSES[mark]}">{words}</mark>' if mark else words for mark, words in pieces)

    def student(self, row: Row) -> str:
        lines = []
        for item in self._question.items:
            mark, words = row.mark(item.id), quote(row.example.text, self._spans(row, item.id))
            said = (
                [words]
                if mark == RIGHT or row.invalid
                else advice(item, mark, words, row.ours[item.id].nearest_correct, self._language)
            )
            has_reason = mark != RIGHT and not row.invalid and item.criteria[MARKS.index(mark)]
            reason = f'<div class="reason">{escape(said.pop())}</div>' if has_reason else ""
            lines.append(
                f'<td class="mark">{mark}</td><td class="item">{escape(item.description)}</td>'
                f"<td>{escape(' '.join(said))}{reason}</td>"
            )
        total = f" ({self._say('total', points=row.total(self._question))})" if self._question.has_points else ""
        return (
            f"<section><h2>{escape(row.id or str(row.number))}{total}</h2>"
            f'<p class="prompt">{escape(self._question.prompt)}</p>'
            f'<p class="answer">{self._highlighted(row)}</p><p>{escape(row.invalid or "")}</p>{_table(lines)}</section>'
        )


def report(question: Question, rows: Sequence[Row], read: Read, language: str) -> str:
    page = _Page(question, read, language)
    head = f'<meta charset="utf-8"><title>{escape(question.prompt)}</title><style>{_STYLE}</style>'
    body = "\n".join([page.overview(rows), *map(page.student, rows)])
    return f'<!doctype html>\n<html lang="{language}"><head>{head}</head><body>\n{body}\n</body></html>\n'
