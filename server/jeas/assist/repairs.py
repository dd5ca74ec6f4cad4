"""What the scoring model predicts for each word: the rubric items that it fails, and the kind of repair."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from jeas.assist.morphology import NOUN_FORMS, VERB_FORMS
from jeas.assist.notation import spell_placeholder
from jeas.text.prose import GAP, PLACEHOLDERS, TOKEN

if TYPE_CHECKING:
    from jeas.inference.session import Array

# The model's outputs follow these two lists, so a change to either needs a newly trained encoder.
ITEMS = (
    "spelling article noun-number agreement verb-form preposition word-form word-choice missing-word"
    " extra-word punctuation capitalisation"
).split()
ARTICLES = ["the", "a", "an"]
PREPOSITIONS = ["of", "in", "on", "at", "for", "to", "with", "by", "from", "about", "as", "into", "between"]
BE = ["is", "are", "was", "were", "be", "been", "being", "am"]
OMITTED = [*BE[:6], *["it", "they", "we", "that", "which", "who", "and", "have", "has", "do", "there", "their"]]
REPAIRS = [
    *("delete", "respell", "family", "confused", "lower", "join", "append ,", "possessive"),
    *(f"inflect {tag}" for tag in NOUN_FORMS + VERB_FORMS),
    *(f"insert {word}" for word in ["the", "a", *PREPOSITIONS, *OMITTED]),
    *(f"replace {word}" for word in ["the", "a", "this", "these", "that", "those", *PREPOSITIONS, *BE]),
]


def error_scores(items: Array) -> list[float]:
    """How sure the model is that each word is wrong, from its (words, items) probabilities."""
    return list(items.sum(axis=1).clip(max=1).tolist())


class Token(NamedTuple):
    text: str
    is_spaced: bool = True  # Whether a space comes before it.


def tokenise(prose: str) -> list[Token]:
    return [Token(found[0], prose[found.start() - 1 : found.start()] == " ") for found in TOKEN.finditer(prose)]


def render(tokens: Sequence[Token]) -> tuple[str, list[int]]:
    """The text that the encoder reads, and where each token starts in it."""
    text, starts, placeholders = "", [], 0
    for word, is_spaced in tokens:
        text += " " * (is_spaced and bool(text))
        starts.append(len(text))
        placeholders += word in PLACEHOLDERS
        text += spell_placeholder(word, placeholders) if word in PLACEHOLDERS else word.replace(GAP, "<mask>")
    return text, starts
