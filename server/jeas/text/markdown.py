"""Markdown: markdown-it finds the structure of a block, and we find the prose within its lines."""

from __future__ import annotations

import bisect
import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from jeas.text.plain import BLANK_LINE, LINE_END
from jeas.text.prose import CITATION, GAP, GAP_SOURCE, NOUN, Prose, Span
from jeas.text.unit import URL, Unit

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LINE_START = r"(?<![^\r\n\ufeff])"
_FRONT_MATTER = re.compile(
    rf"\ufeff?(?:(---|\+\+\+)[ \t]*{LINE_END}(?=\S).*?{_LINE_START}(?:\1|\.\.\.)(?!\S))?", re.DOTALL
)
_LANDMARK = re.compile(
    rf"(?P<blank>{BLANK_LINE})|{_LINE_START} {{0,3}}(?P<fence>`{{3,}}(?![^\r\n]*`)|~{{3,}})"
    rf"|`[^`\r\n]+`|(?P<comment><!--)|{_LINE_START}<(?P<tag>pre|script|style)\b"
)
_KEY = r"-?@\w(?:[\w:.#/-]*\w)?"
_TARGET = r"\((?:[^()\r\n]|\([^()\r\n]{0,200}\)){0,2000}\)|\[[^\[\]]{0,200}\]"
_INLINE = re.compile(
    rf"(?P<gap>{GAP_SOURCE})|(?P<space>(?:[ \t]{{0,8}}|\\){LINE_END}[ \t>]*|&nbsp;)"
    r"|(?P<code>(?<!`)(?P<ticks>`+)(?!`).{1,2000}?(?<!`)(?P=ticks)(?!`)|<(?P<tag>code|kbd|sub|sup)>.{0,500}?</(?P=tag)>"
    r"|\$\$.*?(?:\$\$|\Z)|\$(?![\s$])(?:[^$\\]|\\.){1,2000}?(?<!\s)\$(?!\d)|\\\(.{1,2000}?\\\)|\\\[(?=\s).{1,4000}?\\\]"
    r"|\\begin\{(?P<environment>[\w*]+)\}.*?(?:\\end\{(?P=environment)\}|\Z)|\{\{.{1,200}?\}\}|\[\[[^\]]{1,200}\]\]"
    rf"|<[a-z]+:[^\s<>]+>|{URL}|&#?\w+;|(?<![\w\[]){_KEY})"
    rf"|(?P<citation>\[[^\[\]@]{{0,200}}(?<!\w)@[^\[\]]{{1,500}}\](?![(\[])|\\cite\w*(?:\[[^\]]{{0,200}}\])*\{{[^{{}}]*\}}"
    r"|\[\d+(?:[,–-] ?\d+)*\](?![(\[]))"
    r"|(?P<tex>\\[A-Za-z]+(?:\{[^{}]*\})*)|(?P<escape>\\[!-/:-@\[-`{-~])|(?P<cut><br ?/?>|</?(?:td|th|li|p)>)"
    rf"|(?P<link>(?:\^|!?)\[(?!\^)(?P<label>(?:[^\[\]]|\[[^\[\]]{{0,200}}\]){{0,1000}})\](?P<target>{_TARGET})?)"
    r"|(?P<markup><!--.*?(?:-->|\Z)|</?[A-Za-z][^<>]{0,1000}>|\[\^[^\]\s]+\]:?|\{[#.][^{}]*\}|~~"
    r"|\*+(?=\S)|(?<=\S)\*+|(?<![^\W_])_(?=\S)|(?<=\S)_(?![^\W_]))|(?P<dash>---?)",
    re.DOTALL,
)
_NOT_PROSE = re.compile(r"\[[ xX]\] |\[![A-Z]+\]|:::.*")


def blocks(source: str) -> Iterator[Span]:
    """A line that starts at the margin after a blank one begins afresh, unless a fence or comment is open."""
    start = at = front.end() if (front := _FRONT_MATTER.match(source)) else 0
    has_comment_ends = True
    while landmark := _LANDMARK.search(source, at):
        at = landmark.end()
        if landmark["blank"] and source[at : at + 1].strip():
            yield Span(start, landmark.start())
            start = at
        elif fence := landmark["fence"]:
            closer = re.compile(rf"{_LINE_START}[ \t]*{fence}{fence[0]}*[ \t]*(?![^\r\n])").search(source, at)
            at = closer.end() if closer else len(source)
        elif landmark["tag"]:
            at = source.find(f"</{landmark['tag']}>", at) + 1 or len(source)
        elif landmark["comment"] and has_comment_ends:
            has_comment_ends = (close := source.find("-->", at)) >= 0
            at = max(at, close)
    yield Span(start, len(source))


@functools.cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable("inline")


def _inline_spans(block: str) -> Iterator[Span]:
    """Where each paragraph, heading and cell lies. markdown-it gives their lines and text, but no columns."""
    lines, done = [0, *(found.end() for found in re.finditer(LINE_END, block)), len(block)], 0
    # A comment may span blank lines, and markdown-it would drop a footnote's definition as a link's.
    structure = re.sub(r"(?m)^\[\^[^\]\s]+\]:", lambda found: "\0" * len(found[0]), block)
    comments = [found.span() for found in re.finditer(r"`[^`\r\n]+`|<!--.*?(?:-->|\Z)", block, re.DOTALL)]
    for token in _parser().parse(structure):
        if token.type != "inline" or not token.map or not (rows := token.content.lstrip("\ufffd ").split("\n"))[0]:
            continue
        start = block.find(rows[0], max(done, lines[token.map[0]]), lines[token.map[0] + 1])
        last = block.rfind(rows[-1].strip(), start, lines[token.map[0] + len(rows)]) if len(rows) > 1 else start
        if min(start, last) >= 0:
            done = last + len(rows[-1].strip() if len(rows) > 1 else rows[0])
            before = bisect.bisect_left(comments, (start,))
            start = max(start, comments[before - 1][1]) if before else start
            yield Span(found.end() if (found := _NOT_PROSE.match(block, start)) else start, done)


def scan(block: str) -> list[Prose]:
    units: list[Unit] = []
    for span in _inline_spans(block):
        if span.start < span.end:
            units.append(Unit(block))
            _scan_inline(block, span, units)
    return sorted((sentence for unit in units for sentence in unit.sentences()), key=lambda s: s.starts[0])


def _scan_inline(block: str, span: Span, units: list[Unit]) -> None:
    at = span.start
    for token in _INLINE.finditer(block, *span):
        unit = units[-1]
        unit.write(at, token.start())
        at = token.end()
        match token.lastgroup:
            case "escape":
                unit.put(token[0][1], *token.span())
            case "dash":
                unit.put("–" if token[0] == "--" else "—", *token.span())
            case "cut":
                units.append(Unit(block))
            case "link":
                _scan_link(block, token, units)
            case "markup":
                pass
            case kind:
                unit.put({"gap": GAP, "space": " ", "citation": CITATION}.get(kind or "", NOUN), *token.span())
    units[-1].write(at, span.end)


def _scan_link(block: str, link: re.Match[str], units: list[Unit]) -> None:
    label = Span(*link.span("label"))
    if link[0][0] in "!^":  # A caption or a footnote is a unit of its own.
        aside = [Unit(block)]
        _scan_inline(block, label, aside)
        units[:0] = aside
    elif link["target"]:
        _scan_inline(block, label, units)
    else:
        units[-1].write(link.start(), label.start)
        _scan_inline(block, label, units)
        units[-1].write(label.end, link.end())
