"""How prose is spelled for the models, in training and in use."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection

from jeas.assist.lexicon import lexicon
from jeas.text.prose import CITATION, GAP, NOUN, PLACEHOLDER, WORD

_SPELLED = re.compile(r"(?<![A-Za-z0-9])X\d+(?![A-Za-z0-9])|\[\d+\]")

# T5's sentinel tokens.
ASKED_GAP, OTHER_GAP, HINT = "<extra_id_0>", "<extra_id_1>", "<extra_id_2>"


def spell_placeholder(placeholder: str, number: int) -> str:
    return f"X{number}" if placeholder == NOUN else f"[{number}]"


def spell(prose: str) -> str:
    """Number the placeholders, so that a model's output shows which is which."""
    numbers = itertools.count(1)
    return PLACEHOLDER.sub(lambda found: spell_placeholder(found[0], next(numbers)), prose)


def spell_unnumbered(prose: str) -> str:
    """For the completer, which only reads placeholders, and whose context must not change as they are counted."""
    return prose.replace(NOUN, "X").replace(CITATION, "[1]").replace(GAP, "...")


def unspell(output: str, draft: str) -> str | None:
    """A model's output as prose; None if it lost, repeated, invented or reordered a placeholder of the draft."""
    if _SPELLED.findall(output) != _SPELLED.findall(spell(draft)):
        return None
    return _SPELLED.sub(lambda found: NOUN if found[0][0] == "X" else CITATION, output)


def _with_hints(prose: str, terms: Collection[str]) -> str:
    """Put the speller's guess after each unknown word. The model decides whether it is a typo or a term."""

    def hinted(word: re.Match[str]) -> str:
        meant = lexicon().likely_meant(word[0])
        return f"{word[0]}{HINT}{meant}" if meant and word[0] not in terms else word[0]

    return WORD.sub(hinted, prose)


def revise_prompt(draft: str, terms: Collection[str] = ()) -> str:
    return "revise: " + spell(_with_hints(draft, terms)).replace(GAP, OTHER_GAP)


def fill_prompt(before: str, after: str) -> str:
    """Ask for the words between `before` and `after`."""
    asked = "\0".join(part.replace(GAP, OTHER_GAP) for part in (before, after))
    return "fill: " + spell(asked).replace("\0", ASKED_GAP)
