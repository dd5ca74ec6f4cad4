"""The words that each kind of repair may put in a sentence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from jeas.assist.lexicon import lexicon
from jeas.assist.morphology import article_for, confused_with, family, inflect, irregular_forms, like
from jeas.assist.repairs import Token, tokenise
from jeas.text.prose import PLACEHOLDERS

_SUBJECTS = ("we", "they", "it")


class Candidate(NamedTuple):
    """`text` in place of `width` tokens, from the suspect on."""

    text: str
    width: int = 1
    cost: float = 0.0  # How unlike the typed word it is.

    def applied(self, tokens: Sequence[Token], at: int) -> list[Token]:
        new, rest = tokenise(self.text), list(tokens[at + self.width :])
        if new:
            new[0] = new[0]._replace(is_spaced=tokens[at].is_spaced)
        return [*tokens[:at], *new, *rest]


def _may_be_imperative(tokens: Sequence[Token], at: int) -> bool:
    """Proofs and guides are full of commands, which need no subject."""
    return (at == 0 or tokens[at - 1].text in (",", ":", ";", "and", "then")) and not tokens[at].text.endswith("s")


def _article(tokens: Sequence[Token], at: int, word: str) -> str | None:
    """ "a" must suit the sound of the token at `at`."""
    return word if word != "a" else article_for(tokens[at].text) if at < len(tokens) else None


def _deleted(tokens: Sequence[Token], at: int) -> list[Candidate]:
    word, following = tokens[at].text, tokens[at + 1 : at + 2]
    if not following or not (word.isalpha() or word == ","):
        return []
    if word.lower() in ("the", "a") and following[0].text[0].isupper():
        return []  # Whether a name takes an article is its owner's choice.
    if word[0].isupper() and word != "I":
        return [Candidate(like(word, following[0].text), 2)] if following[0].text.isalpha() else []
    return [Candidate("")]


def _inserted(tokens: Sequence[Token], at: int, new: str | None) -> list[Candidate]:
    word = tokens[at].text
    if not new or not word[0].isalnum() or (at and not tokens[at].is_spaced):
        return []
    if at == 0 and word[0].isupper():
        is_ordinary = word.istitle() and word.lower() in lexicon().counts and word != "I"
        return [Candidate(f"{new.capitalize()} {word.lower() if is_ordinary else word}")]
    return [Candidate(f"{new} {word}")]


def _respellings(word: str) -> dict[str, float]:
    is_known = lexicon().knows(word)
    # Writers leave letters out far more often than they add ones that do not belong.
    costs = {
        other: cost / 2 + 0.5 * (Counter(word) - Counter(other)).total()
        for other, cost in lexicon().corrections(word, 5 if is_known else 8)
    }
    if not is_known:
        costs |= dict.fromkeys(irregular_forms(word), -1.0)
        if word[0] == "a" and lexicon().count(word[1:]) > 100:
            costs[f"a {word[1:]}"] = 0.0
        if word[-1] == "s" and lexicon().count(word[:-1]) > 100:
            costs[f"{word[:-1]}'s"] = -0.5
    return costs


def candidates(tokens: Sequence[Token], at: int, repair: str) -> list[Candidate]:
    word = tokens[at].text
    lower, following = word.lower(), tokens[at + 1].text if at + 1 < len(tokens) else ""
    kind, _, argument = repair.partition(" ")
    if word in PLACEHOLDERS:
        return []
    match kind:
        case "delete":
            return _deleted(tokens, at)
        case "insert" if argument in _SUBJECTS and _may_be_imperative(tokens, at):
            return []
        case "inflect" if argument == "VBG" and at == 0:
            return []  # The same goes for "Use a list", in a heading or an item.
        case "insert":
            return _inserted(tokens, at, _article(tokens, at, argument))
        case "append":
            return [Candidate(word + argument)] if following.isalnum() and word[-1].isalnum() else []
        case "lower":
            return [Candidate(lower)] if at and word.istitle() and lower in lexicon().counts else []
        case "join":
            return (
                [Candidate(word + following, 2)]
                if following.isalpha() and lexicon().count(word + following) > 3
                else []
            )
        case "possessive":
            return [Candidate(word.removesuffix("s") + "'s")] if word.isalpha() and word.endswith("s") else []
    if not (word[1:].islower() or len(word) == 1) or not word[0].isalpha():
        return []
    if kind == "respell":
        return [Candidate(like(word, other), cost=cost) for other, cost in _respellings(lower).items()]
    others: Sequence[str | None]
    if kind in ("inflect", "replace"):
        others = [inflect(lower, argument) if kind == "inflect" else _article(tokens, at + 1, argument)]
    else:
        others = family(lower)[:6] if kind == "family" else confused_with(lower)
    return [Candidate(like(word, other)) for other in others if other and other != lower]
