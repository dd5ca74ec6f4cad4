"""Cut LaTeX into blocks that can be scanned alone, so that half-typed markup harms only its own paragraph."""

from __future__ import annotations

import bisect
import functools
import re
from collections.abc import Iterator

from jeas.text.latex_commands import Macros
from jeas.text.lines import line_start
from jeas.text.plain import BLANK_LINE
from jeas.text.prose import Span

COMMENT = r"%[^\r\n]*"
VERBATIM_COMMAND = (
    r"\\(?:verb\*?|lstinline(?:\[[^\]\r\n]{0,200}\])?|mintinline\{\w+\})"
    r"(?:\{[^}\r\n]{0,999}\}|(?P<fence>[^\sA-Za-z{])[^\r\n]{0,999}?(?P=fence))"
    r"|\\(?:url|path|nolinkurl)\{[^}\r\n]{0,999}\}"
)
_LANDMARK = re.compile(
    rf"(?=[\\%\r\n])(?:(?P<blank>{BLANK_LINE})|{COMMENT}|{VERBATIM_COMMAND}|\\href\{{[^}}\r\n]{{0,999}}\}}|\\[\\%]"
    r"|\\(?P<side>begin|end) ?\{(?P<name>\w+)\*?\}"
    r"|\\let[ \t]*\\\w+[ \t=]*\\iffalse|(?P<disabled>\\iffalse\b|\\if0\b))"
)
_EDGE = re.compile(r"\\(begin|end) ?\{([^{}*\s]+)\*?\}")
_CONDITIONAL = re.compile(rf"{COMMENT}|\\[\\%]|\\newif[ \t]*\\\w+|\\(if(?!f\b|thenelse)[a-zA-Z@]*|fi\b|else\b)")


class Regions:
    """Finds where the environments and disabled stretches of one text end."""

    def __init__(self, source: str, macros: Macros) -> None:
        self._source, self._macros = source, macros
        self._edges: dict[str, list[tuple[int, int, bool]]] = {}
        self._disabled_ends: dict[int, int] | None = None

    @functools.cached_property
    def _mentions(self) -> dict[str, list[re.Match[str]]]:
        mentions: dict[str, list[re.Match[str]]] = {}
        for edge in _EDGE.finditer(self._source):
            mentions.setdefault(edge[2], []).append(edge)
        return mentions

    def environment_end(self, name: str, start: int) -> int | None:
        if name not in self._edges:
            found = self._mentions.get(name, [])
            self._edges[name] = [(*edge.span(), edge[1] == "end") for edge in found if self._counts(name, edge)]
        edges, depth = self._edges[name], 1
        first = bisect.bisect_left(edges, (start,))
        for _, end, closes in edges[first : first + 200]:
            depth += -1 if closes else 1
            if depth == 0:
                return end
        return None

    def _counts(self, name: str, edge: re.Match[str]) -> bool:
        if self._macros.is_verbatim(name):
            return edge[1] == "end"
        line = self._source[line_start(self._source, edge.start(), max(0, edge.start() - 200)) : edge.start()]
        return not re.search(r"(?<!\\)%", line)

    def disabled_end(self, start: int) -> int | None:
        """Where the `\\iffalse` that begins at `start` stops hiding text."""
        if self._disabled_ends is None:
            self._disabled_ends, opened = {}, list[int]()
            for word in _CONDITIONAL.finditer(self._source):
                if word[1] in ("fi", "else") and opened:
                    self._disabled_ends.setdefault(opened.pop() if word[1] == "fi" else opened[-1], word.end())
                elif (word[1] or "").startswith("if"):
                    opened.append(word.start())
        return self._disabled_ends.get(start)


def may_shape_blocks(line: str) -> bool:
    return not line.strip() or any(pattern.search(line) for pattern in (_LANDMARK, _EDGE, _CONDITIONAL))


def blocks(source: str, macros: Macros) -> Iterator[tuple[Span, bool]]:
    """Each block, and whether it lies in the preamble."""
    regions, found = Regions(source, macros), list[Span]()
    start = at = preamble_blocks = 0
    end = len(source)
    while landmark := _LANDMARK.search(source, at):
        at, name = landmark.end(), landmark["name"]
        if name == "document" and landmark["side"] == "end":
            if not source[max(0, landmark.start() - 1) : landmark.start()].endswith("{"):
                end = landmark.start()
                break
        elif landmark["blank"] or name == "document":
            found.append(Span(start, landmark.start()))
            start, preamble_blocks = at, len(found) if name else preamble_blocks
        elif landmark["side"] == "begin" and macros.is_opaque(name):
            at = regions.environment_end(name, at) or at
        elif landmark["disabled"]:
            at = regions.disabled_end(landmark.start()) or at
    return ((span, index < preamble_blocks) for index, span in enumerate([*found, Span(start, end)]))
