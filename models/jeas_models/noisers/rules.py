"""Rule-based noisers. Each spoils one spot of a list of words, in place."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable

import lemminflect

from jeas.assist.guard import refusal
from jeas.assist.repairs import ARTICLES, PREPOSITIONS
from jeas.text.prose import GAP
from jeas_models.noisers.typos import misspell

Noiser = Callable[[list[str], random.Random], None]

_AUXILIARIES = ["is", "are", "was", "were", "be", "been", "has", "have", "that", "which"]


def _pick(words: list[str], rng: random.Random, wanted: Callable[[str], object]) -> int | None:
    spots = [at for at, word in enumerate(words) if wanted(word)]
    return rng.choice(spots) if spots else None


def _confuse(group: list[str], dropped: float, words: list[str], rng: random.Random) -> None:
    if (at := _pick(words, rng, group.__contains__)) is not None:
        words[at : at + 1] = [] if rng.random() < dropped else [rng.choice(group)]


@functools.cache
def _other_forms(word: str) -> list[str]:
    lemmas = [(lemma, tag) for tag, found in lemminflect.getAllLemmas(word).items() for lemma in found]
    forms = {f for lemma, tag in lemmas for found in lemminflect.getAllInflections(lemma, tag).values() for f in found}
    return sorted(form for form in forms - {word} if form.isalpha() and not form.endswith("est"))


def inflection(words: list[str], rng: random.Random) -> None:
    if (at := _pick(words, rng, lambda word: word.isalpha() and word.islower() and _other_forms(word))) is not None:
        forms = _other_forms(words[at])
        words[at] = min(forms, key=len) if rng.random() < 0.5 else rng.choice(forms)


def typo(words: list[str], rng: random.Random) -> None:
    if (at := _pick(words, rng, lambda word: len(word) > 4 and word.isalpha() and word[1:].islower())) is not None:
        words[at] = misspell(words[at], rng)


def extra_word(words: list[str], rng: random.Random) -> None:
    at = rng.randrange(1, len(words))
    words.insert(at, rng.choice(["the", "the", "a", "is", "to", "of", words[at].strip(",.")]))


def word_order(words: list[str], rng: random.Random) -> None:
    at = rng.randrange(1, max(2, len(words) - 1))
    if "".join(words[at : at + 2]).isalpha():
        words[at : at + 2] = reversed(words[at : at + 2])


def punctuation(words: list[str], rng: random.Random) -> None:
    if rng.random() < 0.3 and words[0][1:].islower():
        words[0] = words[0].lower()
    elif (at := _pick(words, rng, lambda word: word.endswith(","))) is not None:
        words[at] = words[at][:-1]


def hidden_span(words: list[str], rng: random.Random) -> slice | None:
    """One to four plain words that a writer might not find. Punctuation may follow the last."""
    length = rng.choices([1, 2, 3, 4], [50, 33, 12, 5])[0]
    spans = [
        slice(at, at + length)
        for at in range(len(words) - length + 1)
        if "".join(words[at : at + length]).rstrip(",.").replace("-", "").isalpha()
        and (len(words[at]) > 3 or at == 0 or (length > 1 and rng.random() < 0.3))
    ]
    return rng.choice(spans) if spans else None


def gap(words: list[str], rng: random.Random) -> None:
    if span := hidden_span(words, rng):
        last = words[span.stop - 1]
        words[span] = [GAP + last[len(last.rstrip(",.")) :]]


SLIPS: dict[Noiser, int] = {
    functools.partial(_confuse, ARTICLES, 0.8): 22,
    functools.partial(_confuse, PREPOSITIONS[:10], 0.25): 13,
    functools.partial(_confuse, _AUXILIARIES, 0.6): 7,
    inflection: 27,
    extra_word: 5,
    word_order: 3,
    punctuation: 5,
}


def spoil(draft: str, final: str, rng: random.Random, *, gaps: int = 0, slips: int = 0, typos: int = 0) -> str:
    """A worse `draft`, which the guard would still let the reviser turn into `final`."""
    words = draft.split()
    for noiser in [gap] * gaps + rng.choices(list(SLIPS), list(SLIPS.values()), k=slips) + [typo] * typos:
        spoiled = words.copy()
        if len(words) > 2:
            noiser(spoiled, rng)
        if refusal(" ".join(spoiled), final) in (None, "stutter"):
            words = spoiled
    return " ".join(words)
