"""A teacher's sheet of answers: which marks are hers, and how ours are written beside them."""

from __future__ import annotations

import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path

from jeas.assist.grading import tables
from jeas.assist.grading.answers import locate, quote, words_of
from jeas.assist.grading.grader import Mark
from jeas.assist.grading.question import MARKS, PARTLY, RIGHT, WRONG, Example, Question, heading_key
from jeas.errors import JeasError

NOTE, CHECKED, TOTAL, REVIEW, RECORD = "note", "checked", "jeas total", "jeas review", "jeas record"
DOUBTFUL = 0.7
_OUR_NOTE = "JEAS: "
_ID_HEADINGS = "id/出席番号/学籍番号/学生番号/生徒番号/番号/student id/student number/no/no.".split("/")
_ANSWER_HEADINGS = ["answer", "解答", "回答", "答案", "英訳", "answers", "response", "translation"]
_TYPED = {key: mark for mark, keys in ((RIGHT, "○〇◯⚪⭕o2"), (PARTLY, "△▲∆δ1"), (WRONG, "×x✕✖✗✘☓❌0")) for key in keys}


def _mark(cell: str) -> str | None:
    return _TYPED.get(re.sub(r"\ufe0f|[.,]0+$", "", heading_key(cell)))


@dataclass
class Row:
    number: int  # As a spreadsheet counts.
    id: str
    cells: list[str]
    example: Example  # The answer, with the teacher's own marks.
    ours: dict[str, Mark] = field(default_factory=dict)
    invalid: str | None = None

    def mark(self, item: str) -> str:
        return self.example.marks.get(item) or self.ours[item].mark

    @property
    def doubtful(self) -> list[str]:
        return [
            item for item, ours in self.ours.items() if item not in self.example.marks and ours.confidence < DOUBTFUL
        ]

    def total(self, question: Question) -> str:
        return f"{sum(item.points[MARKS.index(self.mark(item.id))] for item in question.items if item.points):g}"


class Sheet:
    def __init__(self, path: Path, question: Question, id_column: str | None, answer_column: str | None) -> None:
        self._question = question
        answer_headings = [answer_column] if answer_column else _ANSWER_HEADINGS
        start, table = _with_header(path, answer_headings)
        self._header = table[start]
        self._columns = {heading_key(heading): at for at, heading in reversed([*enumerate(self._header)])}
        self._answer = self._find(*answer_headings) or 0
        self._id = self._find(*([id_column] if id_column else _ID_HEADINGS))
        if self._id is None:
            raise JeasError(
                f"row {start + 1} has no column called {id_column or 'id or 出席番号'}; name it with --id-column"
            )
        body = [(number, cells) for number, cells in enumerate(table[start + 1 :], start + 2) if "".join(cells).strip()]
        if len(body) > tables.MAX_ROWS:
            raise JeasError(f"it has more than {tables.MAX_ROWS:,} answers; split it")
        self._check_columns(start + 1, body)
        self.rows = [self._row(number, cells) for number, cells in body]
        first_rows: dict[str, int] = {}
        for row in self.rows:
            if row.id and first_rows.setdefault(row.id, row.number) != row.number:
                raise JeasError(f"row {row.number}: the id {row.id} is in row {first_rows[row.id]} too")

    def _find(self, *headings: str) -> int | None:
        return next((self._columns[key] for key in map(heading_key, headings) if key in self._columns), None)

    def _cell(self, cells: list[str], heading: str) -> str:
        at = self._find(heading)
        return cells[at].strip() if at is not None else ""

    def _check_columns(self, number: int, body: list[tuple[int, list[str]]]) -> None:
        items, keys = [heading_key(item.id) for item in self._question.items], [*map(heading_key, self._header)]
        if self._find(REVIEW) is not None and self._find(RECORD) is None:
            raise JeasError(f"the column “{RECORD}” is gone, so JEAS cannot tell its own marks from yours; restore it")
        missing = [item for item in items if item not in keys]
        for at, (heading, key) in enumerate(zip(self._header, keys, strict=True)):
            if key in keys[:at] and (
                key.removesuffix("evidence") in items or key in (keys[self._answer], keys[self._id or 0])
            ):
                raise JeasError(f"row {number}: two columns are called {heading}")
            values = [cells[at] for _, cells in body if at < len(cells) and cells[at].strip()]
            holds_marks = bool(values) and all(map(_mark, values)) and at != self._id and key != CHECKED
            stands_in = 0 < len(missing) < len(items) or difflib.get_close_matches(key, missing)
            if key.removesuffix("evidence") not in items and (key.endswith("evidence") or (holds_marks and stands_in)):
                known = ", ".join(item.id for item in self._question.items)
                raise JeasError(
                    f"row {number}: the question has no item for the column {heading}; its items are {known}"
                )

    def _row(self, number: int, cells: list[str]) -> Row:
        if "".join(cells[len(self._header) :]).strip():
            raise JeasError(
                f"row {number} has more cells than the header; an answer with a comma needs quotation marks"
            )
        cells = (cells + [""] * len(self._header))[: len(self._header)]
        is_checked = heading_key(self._cell(cells, CHECKED)) not in ("", "0", "no", "false", "☐", "-", "未")
        record = "" if is_checked else f"; {self._cell(cells, RECORD)};"
        text, marks, evidence = cells[self._answer], {}, {}
        for item in (item.id for item in self._question.items):
            if typed := self._cell(cells, item):
                if not (mark := _mark(typed)):
                    raise JeasError(f"row {number}: “{typed}” under {item} is no mark; use ○, △ and ×, or 2, 1 and 0")
                if f"; {item}={mark};" not in record:
                    marks[item], evidence[item] = mark, self._cell(cells, f"{item} evidence")
        # A blank means "left out of the answer" only beside a ×, in a row that gives evidence at all.
        gives_any, words = any(evidence.values()), words_of(text)
        evidence = {
            i: e for i, e in evidence.items() if locate(words, e) or (gives_any and not e and marks[i] == WRONG)
        }
        return Row(number, cells[self._id or 0].strip(), cells, Example(text, marks, evidence))

    def table(self) -> tables.Table:
        """The sheet as it came, with our marks in the empty places and our columns at the end."""
        ids = [item.id for item in self._question.items]
        ours = [
            *(f"{item}{part}" for item in ids for part in ("", " evidence")),
            NOTE,
            *[TOTAL] * self._question.has_points,
        ]
        ours += [REVIEW, CHECKED, *(f"{item} confidence" for item in ids), RECORD]
        added = [heading for heading in ours if self._find(heading) is None]
        columns = {h: len(self._header) + added.index(h) if h in added else self._find(h) or 0 for h in ours}
        table = [self._header + added]
        for row in self.rows:
            table.append(cells := row.cells + [""] * len(added))
            for heading, text in self._written(row).items():
                cells[columns[heading]] = text
        return table

    def _written(self, row: Row) -> dict[str, str]:
        hers, note = row.example.marks, self._cell(row.cells, NOTE).partition(_OUR_NOTE)[0].strip()
        given = {item: mark for item, mark in row.ours.items() if item not in hers}
        cells = hers | {f"{item} confidence": "" for item in hers}
        for item, mark in given.items():
            cells |= {item: mark.mark, f"{item} evidence": quote(row.example.text, mark.evidence)}
            cells[f"{item} confidence"] = f"{mark.confidence:.2f}"
        cells[NOTE] = f"{note} {_OUR_NOTE}{row.invalid}".strip() if row.invalid and given else note
        cells |= {
            REVIEW: ", ".join(row.doubtful),
            RECORD: "; ".join(f"{item}={mark.mark}" for item, mark in given.items()),
        }
        if given:
            cells[CHECKED] = ""  # A tick cannot vouch for marks that she has not seen.
        return cells | ({TOTAL: row.total(self._question)} if self._question.has_points else {})


def _with_header(path: Path, answer_headings: list[str]) -> tuple[int, tables.Table]:
    wanted = set(map(heading_key, answer_headings))
    for table in tables.readings(path):
        for at, cells in enumerate(table[:50]):
            if sum(map(bool, cells)) > 1 and not wanted.isdisjoint(map(heading_key, cells)):
                return at, table
    raise JeasError(
        f"found no header with an id and a column called {' or '.join(answer_headings[:2])};"
        " name it with --answer-column"
    )
