"""The pseudo-negatives of Kikuchi et al. (2021): spoil one word of an item's evidence, and mark that item ×."""

from __future__ import annotations

import functools
import random
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler, Levenshtein

from jeas.assist.grading.answers import BREAK, locate, words_of
from jeas.assist.grading.question import RIGHT, WRONG, Example
from jeas.assist.lexicon import lexicon
from jeas.assist.morphology import VERB_FORMS, family, inflect
from jeas.assist.repairs import BE, PREPOSITIONS

SCHOOL_WORDS = 4463  # The size of the paper's vocabulary.
_CLASSES = [
    "a an the".split(),
    PREPOSITIONS,
    "that which who whose what where when".split(),
    "my your his her its our their".split(),
    BE,
]


@functools.cache
def _commonest() -> list[str]:
    return sorted(filter(str.islower, lexicon().counts), key=lexicon().count, reverse=True)[:SCHOOL_WORDS]


@functools.cache
def replacements(word: str) -> list[list[str]]:
    """By kind: closed classes, person and tense, adjective and adverb, similar spelling."""
    near = process.extract(word, _commonest(), scorer=JaroWinkler.similarity, score_cutoff=0.801, limit=None)
    kinds = [
        *(group for group in _CLASSES if word in group),
        [form for tag in VERB_FORMS if (form := inflect(word, tag))],
        [other for other in family(word) if word.endswith("ly") != other.endswith("ly")],
        [other for other, _, _ in near if Levenshtein.distance(word, other) <= 4],
    ]
    return [others for kind in kinds if (others := [other for other in kind if other != word])]


def pseudo_negatives(models: Sequence[Example], count: int, rng: random.Random) -> list[Example]:
    spots = [
        (model, at)
        for model in models
        for item, evidence in model.evidence.items()
        for at in locate(words_of(model.text), evidence)
        if model.marks[item] == RIGHT and replacements(words_of(model.text)[at])
    ]
    return [_spoiled(*spot, rng) for spot in rng.choices(spots, k=count)] if spots else []


def _spoiled(model: Example, at: int, rng: random.Random) -> Example:
    old = words_of(model.text)
    new = [*old[:at], rng.choice(rng.choice(replacements(old[at]))), *old[at + 1 :]]
    spots = {name: locate(old, evidence) for name, evidence in model.evidence.items()}
    evidence = {
        name: "".join((" " if i - 1 in found else BREAK) + new[i] for i in found) for name, found in spots.items()
    }
    return Example(" ".join(new), model.marks | {name: WRONG for name, found in spots.items() if at in found}, evidence)
