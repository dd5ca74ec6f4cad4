"""The view of a document that models see: sentences of plain prose that remember their source."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

# Each stands for one whole piece of source. In a source they are opaque, like any unspellable character.
NOUN = "\ue000"  # maths, code, a reference, an unknown macro, Japanese
CITATION = "\ue001"  # may be a noun ("as in [1]") or an aside ("earlier work [1]")
GAP = "\ue002"
PLACEHOLDERS = NOUN + CITATION
PLACEHOLDER = re.compile(f"[{PLACEHOLDERS}]")

MASK = "__mask__"
GAP_SOURCE = r"(?i:__mask__|\\_\\_mask\\_\\_|＿＿(?:mask|ｍａｓｋ)＿＿)"

WORD = re.compile(r"[A-Za-z]+(?:'[A-Za-z]+)*")
TOKEN = re.compile(r"\d+(?:[.,]\d+)+|[A-Za-z0-9]+(?:'[A-Za-z]+)*|\S")


class Span(NamedTuple):
    start: int
    end: int

    def touches(self, other: Span) -> bool:
        return self.start <= other.end and other.start <= self.end


def quotations(text: str) -> list[Span]:
    return [Span(*found.span()) for found in re.finditer('"[^"]*"', text)]


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply_edits(text: str, edits: list[Edit]) -> str:
    """Apply edits that do not overlap; insertions at one place keep their order."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*pieces, text[done:]])


@dataclass(frozen=True, slots=True)
class Prose:
    """Text whose character `i` was written as `starts[i]:ends[i]` of its block. What lies between is markup."""

    text: str
    starts: array[int]  # Tuples would take ten times the memory, which a book would feel.
    ends: array[int]

    @classmethod
    def of(cls, text: str, starts: Iterable[int], ends: Iterable[int]) -> Prose:
        return cls(text, array("i", starts), array("i", ends))

    def __getitem__(self, part: slice) -> Prose:
        return Prose(self.text[part], self.starts[part], self.ends[part])
