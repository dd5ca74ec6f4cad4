"""Plain text: paragraphs between blank lines, and list items."""

from __future__ import annotations

import re
from collections.abc import Iterator

from jeas.text.prose import Prose, Span
from jeas.text.unit import Unit

LINE_END = r"(?:\r\n|\r(?!\n)|\n)"
BLANK_LINE = rf"{LINE_END}(?:[ \t\f\u3000]*{LINE_END})+"
_ITEM = re.compile(rf"(?:^|{LINE_END})[ \t]*(?:[-*•・]|\d{{1,2}}[.)])[ \t]+")
# A short line that the next one does not continue is a title, not a hard wrap.
_TITLE = re.compile(rf"[^\r\n]{{0,39}}[^\s,;]{LINE_END}(?=(?:The|This|These|We|It|In|Our|An?) [a-z])")


def blocks(source: str) -> Iterator[Span]:
    start = 0
    for blank in re.finditer(BLANK_LINE, source):
        yield Span(start, blank.start())
        start = blank.end()
    yield Span(start, len(source))


def scan(block: str) -> list[Prose]:
    title = _TITLE.match(block)
    breaks = [(title.end(), title.end())] if title else []
    breaks = sorted(breaks + [item.span() for item in _ITEM.finditer(block)])
    sentences, start = [], 0
    for end, resume in [*breaks, (len(block), len(block))]:
        unit = Unit(block)
        unit.write(start, end)
        sentences += unit.sentences()
        start = resume
    return sentences
