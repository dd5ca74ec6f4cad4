"""Clues to an item's mark that hold for any question, and what each suggests before a teacher has marked anything."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Sequence

from rapidfuzz.distance import OSA

from jeas.assist.grading.answers import Answer, Words, in_full
from jeas.assist.grading.criteria import Criteria
from jeas.assist.lexicon import lexicon
from jeas.assist.morphology import NOUN_FORMS, VERB_FORMS, family, inflect
from jeas.assist.repairs import ARTICLES, BE, PREPOSITIONS

_SMALL_WORDS = {*PREPOSITIONS, *BE, *"do does did have has had will that which who what where when it not".split()}

# Log-odds for ○, △ and ×.
PRIOR = {
    "always": (0.8, -0.8, 0.0),
    "omitted": (-2.0, 0.0, 2.0),
    "same as a correct one": (1.5, 0.0, 0.0),
    "holds a correct one": (1.0, 0.0, 0.0),
    "example of correct": (1.0, 0.0, 0.0),
    "example of partial": (0.0, 3.0, 0.0),
    "example of incorrect": (0.0, 0.0, 3.0),
    "misspelled": (-1.0, 3.0, 0.0),
    "other form": (0.0, 0.0, 2.0),
    "word of correct": (0.5, 0.0, 0.0),
    "word of partial": (0.0, 2.0, 0.0),
    "word of incorrect": (0.0, 0.0, 1.5),
    "other word": (0.0, 0.3, 0.8),
    "other small word": (0.0, 0.0, 1.2),
    "article": (0.0, 1.5, 1.0),
    "lacks a word": (0.0, 0.3, 1.0),
    "other order": (0.0, 0.0, 2.0),
    "checker": (-1.0, 0.0, 1.0),
    "checker nearby": (0.0, 0.0, 0.5),
}


def nearest(words: Words, others: Collection[Words]) -> Words:
    return min(
        others,
        key=lambda other: (OSA.distance(words, other), OSA.distance(" ".join(words), " ".join(other)), other),
        default=(),
    )


def _holds(words: Words, part: Words) -> bool:
    return any(words[at : at + len(part)] == part for at in range(len(words)))


def _forms(word: str) -> set[str | None]:
    return {*(inflect(word, tag) for tag in NOUN_FORMS + VERB_FORMS), *family(word)}


def _stranger(word: str, meant: Words, criteria: Criteria, accepted: set[str]) -> str:
    """What to make of a word that the nearest correct wording lacks."""
    if word in ARTICLES:
        return "article"
    if word in accepted:
        return "word of correct"
    if not _forms(word).isdisjoint(meant):
        return "other form"
    if word in _SMALL_WORDS:
        return "other small word"
    for mark, name in enumerate(("correct", "partial", "incorrect")):
        if word in criteria.words[mark]:
            return f"word of {name}"
    return "other word"


def clues(answer: Answer, evidence: Sequence[int], criteria: Criteria, correct: Collection[Words]) -> dict[str, float]:
    """`correct` holds the evidence of the answers that are known to meet the item."""
    if not evidence:
        return {"always": 1, "omitted": 1}
    around = range(max(0, evidence[0] - 1), min(len(answer.words), evidence[-1] + 2))
    found = {"always": 1.0, "checker": answer.errors[evidence].max(), "checker nearby": answer.errors[around].max()}
    accepted = {word for wording in (*correct, *criteria.examples[0]) for word in wording}
    vocabulary = accepted | criteria.words[1]

    def mended(word: str) -> str:
        if word in accepted or not word.isalpha() or lexicon().count(word) or lexicon().name_spelling(word):
            return word
        distance, meant = min(((OSA.distance(word, other), other) for other in vocabulary), default=(9, word))
        if not 0 < distance <= 2 or (word,) in criteria.examples[2] or (lexicon().knows(word) and distance > 1):
            return word
        found["misspelled"] = 1
        return meant

    words = in_full(mended(answer.words[at]) for at in evidence)
    stretch = in_full(answer.words[at] for at in around)
    longest = [
        max((len(e) for e in examples if _holds(stretch, e) and set(e) & set(words)), default=0)
        for examples in criteria.examples
    ]
    found["example of correct"] = longest[0] > 0 and longest[0] >= max(longest)
    for mark, name in ((1, "partial"), (2, "incorrect")):
        # An example that a correct wording holds too, such as "to" or "most moving", proves nothing by itself.
        held = [e for e in criteria.examples[mark] if _holds(stretch, e) and set(e) & set(words)]
        telling = [e for e in held if not any(_holds(right, e) for right in correct) or (len(e) > 1 and e == words)]
        found[f"example of {name}"] = any(len(e) > 1 or e[0] in words for e in telling) and words not in correct
    wordings = {*correct, *(example for example in criteria.examples[0] if len(example) > 1 or not correct)}
    found["same as a correct one"] = words in wordings
    found["holds a correct one"] = any(_holds(stretch, wording) for wording in correct)
    meant = nearest(words, wordings)
    for kind, i, j, k, m in difflib.SequenceMatcher(None, words, meant, autojunk=False).get_opcodes() if meant else []:
        for word in words[i:j] if kind != "equal" else ():
            found["other order" if word in meant else _stranger(word, meant, criteria, accepted)] = 1
        if kind != "equal" and m - k > j - i and (lacking := set(meant[k:m]) - set(stretch)):
            found["article" if lacking.issubset(ARTICLES) else "lacks a word"] = 1
    return found
