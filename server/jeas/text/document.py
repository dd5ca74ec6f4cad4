"""A source text as sentences. Blocks are scanned alone and cached, so a keystroke rescans only its own."""

from __future__ import annotations

import bisect
import functools
import re
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from jeas.errors import JeasError
from jeas.text import latex, latex_blocks, markdown, plain
from jeas.text.latex_commands import Macros
from jeas.text.lines import changed_line
from jeas.text.prose import GAP, MASK, PLACEHOLDER, Prose, Span

Language = Literal["latex", "markdown", "plaintext"]
MAX_CHARACTERS = 5_000_000
SUFFIXES: dict[str, Language] = {
    **dict.fromkeys((".tex", ".ltx", ".latex", ".rnw"), "latex"),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), "markdown"),
    ".txt": "plaintext",
}
_LANGUAGE_IDS: dict[str, Language] = {
    "latex": "latex",
    "tex": "latex",
    "markdown": "markdown",
    "plaintext": "plaintext",
}
_SWITCH = re.compile(r"jeas: ?(off|on)\b", re.IGNORECASE)


def language_of(name: str, language_id: str = "") -> Language:
    return _LANGUAGE_IDS.get(language_id) or SUFFIXES.get(PurePath(name).suffix.lower(), "plaintext")


class Block(NamedTuple):
    """A stretch of source, with all that its scanning depends on."""

    text: str
    language: Language
    macros: Macros
    in_preamble: bool = False

    def scan(self) -> list[Prose]:
        if self.language == "latex":
            return latex.scan(self.text, self.macros, self.in_preamble)
        return markdown.scan(self.text) if self.language == "markdown" else plain.scan(self.text)


class Sentence(NamedTuple):
    block: Block
    offset: int  # Of the block in the source.
    prose: Prose

    @property
    def text(self) -> str:
        return self.prose.text

    @property
    def span(self) -> Span:
        return self.source_span(0, len(self.text))

    def source_span(self, start: int, end: int) -> Span:
        return Span(self.offset + self.prose.starts[start], self.offset + self.prose.ends[end - 1])

    def readable(self, start: int, end: int) -> str:
        return self._with_sources(self.text[start:end], start)

    def shown(self, rewritten: str) -> str:
        """A rewrite of this sentence, with the source of each placeholder back in its place."""
        return self._with_sources(rewritten, 0)

    def _with_sources(self, text: str, first: int) -> str:
        spots = (found.start() for found in PLACEHOLDER.finditer(self.text, first))
        sources = (" ".join(self.block.text[self.prose.starts[at] : self.prose.ends[at]].split()) for at in spots)
        return PLACEHOLDER.sub(lambda _: next(sources), text).replace(GAP, MASK)

    def gaps(self) -> list[int]:
        return [found.start() for found in re.finditer(GAP, self.text)] if GAP in self.text else []


class Document:
    def __init__(self, source: str, language: Language, macros: Macros, previous: Document | None = None) -> None:
        """`previous` is an earlier version, whose unchanged blocks need no scanning."""
        if len(source) > MAX_CHARACTERS:
            raise JeasError(f"the text has over {MAX_CHARACTERS:,} characters; split it into chapters")
        self.source, self.language, self.macros = source, language, macros
        previous = previous if previous and (previous.language, previous.macros) == (language, macros) else None
        self.derived: dict[str, Any] = {}  # What features work out from this version, kept for as long as it lives.
        self.blocks: list[tuple[int, Block]] = (previous and self._moved_blocks(previous)) or self._cut_blocks()
        known = previous._scanned if previous else {}
        self._scanned: dict[tuple[str, bool], list[Prose]] = {}
        self.sentences: list[Sentence] = []
        for start, block in self.blocks:
            key = block.text, block.in_preamble
            self._scanned[key] = scanned = known[key] if key in known else block.scan()
            for prose in scanned:
                self.sentences.append(Sentence(block, start, prose))
        if self._switches:
            self.sentences = [sentence for sentence in self.sentences if not self.is_fenced(sentence.span.start)]

    def _cut_blocks(self) -> list[tuple[int, Block]]:
        source, language, macros = self.source, self.language, self.macros
        if language == "latex":
            spans = latex_blocks.blocks(source, macros)
        else:
            spans = ((span, False) for span in (markdown if language == "markdown" else plain).blocks(source))
        return [(start, Block(source[start:end], language, macros, in_preamble)) for (start, end), in_preamble in spans]

    def _moved_blocks(self, previous: Document) -> list[tuple[int, Block]] | None:
        """Most keystrokes only move the later blocks along, which saves a search of the whole LaTeX file."""
        line = changed_line(previous.source, self.source) if self.language == "latex" else None
        if not line or any(map(latex_blocks.may_shape_blocks, (line.before, line.after))):
            return None
        start, block = previous.block_at(line.start)
        if line.start > start + len(block.text):  # After the document's end.
            return previous.blocks
        growth = len(line.after) - len(line.before)
        edited = block._replace(text=self.source[start : start + len(block.text) + growth])
        return [(at + growth * (at > start), edited if at == start else each) for at, each in previous.blocks]

    @functools.cached_property
    def _switches(self) -> list[tuple[int, bool]]:
        if "jeas:" not in self.source and "JEAS:" not in self.source:
            return []
        opener = "<!--" if self.language == "markdown" else "%"
        return [
            (switch.start(), switch[1].lower() == "off")
            for switch in _SWITCH.finditer(self.source)
            if self.source[max(0, switch.start() - 20) : switch.start()].rstrip(" \t").endswith(opener)
        ]

    def is_fenced(self, offset: int) -> bool:
        """Whether `jeas: off` holds at this offset."""
        before = bisect.bisect(self._switches, (offset,))
        return bool(before) and self._switches[before - 1][1]

    def block_at(self, offset: int) -> tuple[int, Block]:
        return self.blocks[max(0, bisect.bisect(self.blocks, offset, key=lambda entry: entry[0]) - 1)]

    def sentences_in(self, selection: Span) -> list[Sentence]:
        """What a selection overlaps, or the one sentence at a cursor: a footnote's rather than its host's."""
        block = self.block_at(selection.start)[0]
        near = self.sentences[self.count_before(block) : self.count_before(selection.end + 1)]
        touched = [sentence for sentence in near if sentence.span.touches(selection)]
        inside = [s for s in touched if s.span.start < selection.end and selection.start < s.span.end] or touched
        around = [s for s in inside if s.span.start <= selection.start and selection.end <= s.span.end]
        if len(around) == len(inside):
            return around[-1:]
        return inside

    @functools.cached_property
    def texts(self) -> list[str]:
        return [sentence.prose.text for sentence in self.sentences]

    def count_before(self, offset: int) -> int:
        """How many sentences start before this offset."""
        return bisect.bisect_left(self.sentences, offset, key=lambda sentence: sentence.span.start)

    def context_of(self, sentence: Sentence) -> str:
        """The few sentences before this one in its paragraph."""
        index = self.count_before(sentence.span.start)
        before = [s.text for s in self.sentences[max(0, index - 3) : index] if s.offset == sentence.offset]
        return " ".join(text for text in before if text[-1] in ".?!" and len(text) < 300)
