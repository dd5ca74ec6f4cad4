"""Lines and columns as editors count them: only CR, LF and CRLF end a line."""

from __future__ import annotations

import bisect
import re
from typing import NamedTuple

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_REST_OF_LINE = re.compile(r"[^\r\n]*")


def line_start(text: str, offset: int, earliest: int = 0) -> int:
    start = text.rfind("\n", earliest, offset) + 1 or earliest
    return text.rfind("\r", start, offset) + 1 or start


class ChangedLine(NamedTuple):
    start: int
    before: str
    after: str


def changed_line(old: str, new: str) -> ChangedLine | None:
    """The line in which two texts differ, if there is only one."""
    same = bisect.bisect(range(len(old)), False, key=lambda last: not new.startswith(old[: last + 1]))
    start = line_start(old, same)
    before, after = (next(_REST_OF_LINE.finditer(text, start)) for text in (old, new))
    return ChangedLine(start, before[0], after[0]) if old[before.end() :] == new[after.end() :] else None


class LineIndex:
    def __init__(self, text: str, encoding: str = "utf-32") -> None:
        self._text = text
        self._codec, self._width = _CODECS[encoding]
        self._starts = [0, *map(re.Match.end, re.finditer(r"\r\n?|\n" if "\r" in text else "\n", text))]

    def line(self, number: int) -> str:
        end = self._starts[number + 1] if number + 1 < len(self._starts) else len(self._text)
        return self._text[self._starts[number] : end].rstrip("\r\n")

    def position(self, offset: int) -> tuple[int, int]:
        number = bisect.bisect_right(self._starts, offset) - 1
        return number, self._units(self._text[self._starts[number] : offset])

    def offset(self, number: int, column: int) -> int:
        """A column past the line's end means its end, and one inside a character means its start."""
        if number >= len(self._starts):
            return len(self._text)
        line = self.line(number)[:column]
        fitting = bisect.bisect_right(range(len(line) + 1), column, key=lambda length: self._units(line[:length]))
        return self._starts[number] + fitting - 1

    def _units(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._width
