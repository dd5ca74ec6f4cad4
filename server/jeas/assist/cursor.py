"""What stands around the cursor, if it is in English prose."""

from __future__ import annotations

import bisect
import re
from typing import NamedTuple

from jeas.assist.notation import spell_unnumbered
from jeas.assist.project import Project
from jeas.text.sentences import JAPANESE

_LEAST_CONTEXT, _CONTEXT_STEP = 3200, 1600  # characters
_JAPANESE_NEARBY = re.compile(rf"[{JAPANESE}][^A-Za-z]*[A-Za-z]*$")


class Cursor(NamedTuple):
    """Prose as the completer reads it."""

    context: list[str]  # The sentences just before.
    typed: str  # The current sentence, up to the cursor.
    following: str  # The rest of it.
    elsewhere: list[str]  # Every other sentence of the project.


def cursor_at(project: Project, offset: int) -> Cursor | None:
    document = project.document
    start, block = document.block_at(offset)
    at = offset - start
    if not 0 < at <= len(block.text) or block.in_preamble or document.is_fenced(offset):
        return None
    if block.text[at : at + 1].isalnum() or _JAPANESE_NEARBY.search(block.text, max(0, at - 40), at):
        return None
    # The cursor is in prose if a letter typed there would be.
    for prose in block._replace(text=f"{block.text[:at]}q{block.text[at:]}").scan():
        index = bisect.bisect_left(prose.starts, at)
        if at in prose.starts[index : index + 1] and prose.text[index] == "q" and " " in prose.text[:index]:
            break
    else:
        return None
    earlier = document.texts[: document.count_before(start + prose.starts[0])]
    later = document.texts[document.count_before(offset + 1) :]
    elsewhere = [text for other in project.others for text in other.texts] + earlier + later
    typed, following = prose.text[:index][-_LEAST_CONTEXT:], prose.text[index + 1 :]
    return Cursor(_window(earlier), spell_unnumbered(typed), following, elsewhere)


def _window(sentences: list[str]) -> list[str]:
    """The last sentences. The window's start moves in steps, since each move makes the model read it all again."""
    skipped = (sum(map(len, sentences)) - _LEAST_CONTEXT) // _CONTEXT_STEP * _CONTEXT_STEP
    for first, sentence in enumerate(sentences):
        if skipped <= 0:
            return sentences[first:]
        skipped -= len(sentence)
    return []
