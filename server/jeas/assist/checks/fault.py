from __future__ import annotations

from typing import NamedTuple

from jeas.text.prose import Edit


class Fault(NamedTuple):
    """A failed rubric item. Its evidence and fixes count in the characters of one sentence's prose."""

    item: str
    start: int
    end: int
    fixes: tuple[Edit, ...] = ()
    plainness: float = 1.0  # How sure the scoring model is.
    rule: str = ""  # Which exact rule found it; empty for the model's findings.


def replacing(item: str, span: tuple[int, int], *texts: str, rule: str = "") -> Fault:
    return Fault(item, *span, tuple(Edit(*span, text) for text in texts), rule=rule or item)
