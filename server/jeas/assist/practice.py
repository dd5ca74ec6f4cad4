"""Find the exercises of a worksheet. This is apart from the grader so that other documents need not load it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from jeas.text.document import Document, Sentence
from jeas.text.prose import Span

_MARKER = re.compile(r"(?m)^\ufeff?(?:<!--|%)?[ \t]*jeas: question[ \t]+([^\r\n\0]{1,500}?)[ \t]*(?:-->[ \t]*)?\r?$")


class Exercise(NamedTuple):
    marker: Span
    question: Path
    answer: list[Sentence]


def exercises(document: Document, folder: Path) -> list[Exercise]:
    """An answer is the first paragraph of English after its marker."""
    markers = list(_MARKER.finditer(document.source)) if "jeas: question" in document.source else []
    found = []
    for marker, end in zip(markers, [*(m.start() for m in markers[1:]), len(document.source)], strict=False):
        after = [s for s in document.sentences_in(Span(marker.end(), end)) if marker.end() <= s.span.start < end]
        answer = [s for s in after if s.offset == after[0].offset and not s.block.text.startswith(("#", "\\section"))]
        found.append(Exercise(Span(*marker.span(1)), folder / marker[1], answer))
    return found
