"""Pseudo-negatives: spoil a tagged sentence as learners do, and label each slip with its item and repair."""

from __future__ import annotations

import dataclasses
import functools
import random
from collections.abc import Callable

from jeas.assist.lexicon import lexicon
from jeas.assist.morphology import article_for, confused_with, family, inflect, like
from jeas.assist.repairs import BE, OMITTED, PREPOSITIONS
from jeas_models.noisers.typos import misspell


@dataclasses.dataclass
class Word:
    text: str
    is_spaced: bool = True
    tag: str = ""  # Penn Treebank
    fault: tuple[str, str] | None = None  # item, repair
    is_judged: bool = True  # False where a real draft leaves it unclear whether the word is right.

    @property
    def lower(self) -> str:
        return self.text.lower()


class Spot:
    """A word of a sentence. Each change reports whether it could be made."""

    def __init__(self, words: list[Word], at: int, rng: random.Random) -> None:
        self.words, self.at, self.rng, self.word = words, at, rng, words[at]
        self.before = words[at - 1] if at else Word("", tag="START")
        self.after = words[at + 1] if at + 1 < len(words) else Word("", tag="END")

    def replace(self, text: str | None, item: str, repair: str) -> bool:
        if not text or text == self.word.lower or not (self.word.text[1:].islower() or len(self.word.text) == 1):
            return False
        self.word.text, self.word.fault = like(self.word.text, text), (item, repair)
        return True

    def drop(self, item: str, repair: str) -> bool:
        if self.after.fault or not self.after.is_spaced or not self.after.text:
            return False
        self.after.fault, self.after.is_spaced = (item, repair), self.word.is_spaced
        self.after.text = like(self.word.text, self.after.text)
        del self.words[self.at]
        return True

    def add_before(self, text: str, item: str) -> bool:
        if self.before.fault or not (self.word.is_spaced or self.at == 0):
            return False
        if self.at == 0 and self.word.lower in lexicon().counts and self.word.text[1:].islower():
            text, self.word.text = like(self.word.text, text), self.word.lower
        self.word.is_spaced = True
        self.words.insert(self.at, Word(text, text != ",", fault=(item, "delete")))
        return True

    def starts_bare_phrase(self) -> bool:
        opens = self.before.tag in ("IN", "TO", "START", ",", "VB", "VBZ", "VBP", "VBD")
        return opens and (self.word.tag.startswith("NN") or (self.word.tag == "JJ" and self.after.tag[:2] in "NNJJ"))


def _repair(word: Word) -> str:
    return "a" if word.lower == "an" else word.lower


def missing_article(spot: Spot) -> bool:
    wanted = spot.word.lower in ("a", "an") or (spot.word.lower == "the" and spot.rng.random() < 0.6)
    return wanted and spot.drop("article", f"insert {_repair(spot.word)}")


def extra_article(spot: Spot) -> bool:
    article = "the" if spot.rng.random() < 0.7 else article_for(spot.word.text) or "a"
    return spot.starts_bare_phrase() and spot.add_before(article, "article")


def wrong_article(spot: Spot) -> bool:
    other = article_for(spot.after.text) if spot.word.lower == "the" else "the"
    return spot.word.lower in ("the", "a", "an") and spot.replace(other, "article", f"replace {_repair(spot.word)}")


def noun_number(wanted: str, spot: Spot) -> bool:
    if spot.word.tag != wanted or (spot.after.tag in ("NN", "NNS", "HYPH") and spot.rng.random() < 0.7):
        return False
    other = inflect(spot.word.lower, "NN" if wanted == "NNS" else "NNS")
    return spot.replace(other, "noun-number", f"inflect {wanted}")


_OTHER_NUMBER = {"is": "are", "was": "were", "this": "these", "that": "those"}
_OTHER_NUMBER |= {plural: singular for singular, plural in _OTHER_NUMBER.items()}


def agreement(spot: Spot) -> bool:
    word = spot.word
    if word.lower in _OTHER_NUMBER and word.tag[0] in "VD":
        return spot.replace(_OTHER_NUMBER[word.lower], "agreement", f"replace {word.lower}")
    right, wrong = ("VBZ", "VB") if word.tag == "VBZ" else ("VB", "VBZ")
    return word.tag in ("VBZ", "VBP") and spot.replace(inflect(word.lower, wrong), "agreement", f"inflect {right}")


_WRONG_FORMS = {
    "VB": ["VBG", "VBG", "VBZ", "VBD", "VBD"],
    "VBN": ["VB", "VB", "VB", "VBG", "VBZ", "VBD"],
    "VBG": ["VB", "VB", "VB", "VBN"],
    "VBP": ["VBG", "", "", "VBN"],
    "VBZ": ["VBG", "", "", ""],
    "VBD": ["VB", "", "VBN", ""],
}


def verb_form(spot: Spot) -> bool:
    word = spot.word
    if word.lower in BE:
        form = spot.rng.choice(["be", "be", "being", "been"] if word.lower in BE[:4] else ["is", "are", "be", "been"])
        return spot.rng.random() < 0.3 and spot.replace(form, "verb-form", f"replace {word.lower}")
    if word.tag not in _WRONG_FORMS:
        return False
    other = inflect(word.lower, spot.rng.choice(_WRONG_FORMS[word.tag]))
    return spot.replace(other, "verb-form", f"inflect {word.tag.replace('VBP', 'VB')}")


def preposition(spot: Spot) -> bool:
    if spot.word.lower not in PREPOSITIONS or spot.word.tag != "IN" or not spot.after.is_spaced:
        return False
    if spot.rng.random() < 0.3:
        return spot.drop("preposition", f"insert {spot.word.lower}")
    other = spot.rng.choices(PREPOSITIONS, [16, 20, 12, 8, 14, 14, 7, 5, 4, 4, 1, 1, 0.3])[0]
    return spot.replace(other, "preposition", f"replace {spot.word.lower}")


def extra_preposition(spot: Spot) -> bool:
    is_object = spot.before.tag.startswith("VB") and spot.before.lower not in BE and spot.word.tag[:2] in "DTNNPRJJ"
    if spot.before.lower in ("most", "many", "some", "despite", "all", "both") and spot.word.tag[:2] in "NNJJ":
        return spot.add_before("of", "preposition")
    return is_object and spot.add_before(
        spot.rng.choice(["to", "to", "about", "about", "of", "for", "with", "on", "in"]), "preposition"
    )


def word_form(spot: Spot) -> bool:
    others = family(spot.word.lower)[:3] if spot.word.tag in ("JJ", "RB", "NN", "VB") else []
    return bool(others) and spot.replace(spot.rng.choice(others), "word-form", "family")


def word_choice(spot: Spot) -> bool:
    others = confused_with(spot.word.lower)
    is_due = bool(others) and (lexicon().count(spot.word.text) < 100_000 or spot.rng.random() < 0.15)
    return is_due and spot.replace(spot.rng.choice(others), "word-choice", "confused")


def typo(spot: Spot) -> bool:
    word = spot.word.lower
    is_due = word.isalpha() and len(word) > 2 + 2 * (spot.rng.random() < 0.6) and lexicon().count(word) > 30
    return is_due and spot.replace(misspell(word, spot.rng), "spelling", "respell")


def real_word_typo(spot: Spot) -> bool:
    word = spot.word.lower
    if not word.isalpha() or len(word) < 4 or lexicon().count(word) < 100:
        return False
    known = (other for _ in range(8) if (other := misspell(word, spot.rng)) in lexicon().counts)
    return spot.replace(next((other for other in known if other[:-1] not in word), None), "spelling", "respell")


def split_word(spot: Spot) -> bool:
    word = spot.word.text
    cuts = [cut for cut in range(2, len(word) - 2) if min(map(lexicon().count, (word[:cut], word[cut:]))) > 300]
    if not cuts or not word[1:].islower():
        return False
    cut = spot.rng.choice(cuts)
    spot.words.insert(spot.at + 1, Word(word[cut:], is_judged=False))
    return spot.replace(word[:cut].lower(), "spelling", "join")


def missing_word(spot: Spot) -> bool:
    word = spot.word
    if word.lower == "to":
        return word.tag == "TO" and spot.drop("missing-word", "insert to")
    is_due = word.lower in OMITTED and spot.rng.random() < {"and": 0.15, "that": 0.4, "we": 0.4}.get(word.lower, 1)
    return is_due and word.tag not in ("IN", "DT") and spot.drop("missing-word", f"insert {word.lower}")


def extra_word(spot: Spot) -> bool:
    word, before, choice = spot.word, spot.before, spot.rng.choice
    if word.tag in ("VBZ", "VBP", "VBD") and before.tag[:2] in ("NN", "PR", "WD", "WP"):
        is_plural = word.tag == "VBP" or before.tag == "NNS"
        options = ["are", "are", "they"] if is_plural else ["is", "is", "it"]
        return spot.add_before(options[2] if word.lower in BE else choice(options), "extra-word")
    if word.tag == "VB" and before.tag == "MD":
        return spot.add_before(choice(["to", "be"]), "extra-word")
    if word.tag in ("JJR", "RBR") and word.lower.endswith("er"):
        return spot.add_before("more", "extra-word")
    if word.text.isalpha() and spot.at and spot.rng.random() < 0.06:
        return spot.add_before(choice([word.text, "that", "the", "to", "is", "it", "and", "of"]), "extra-word")
    return False


def missing_comma(spot: Spot) -> bool:
    if spot.after.text != "," or spot.at + 2 >= len(spot.words) or not spot.word.text.isalpha():
        return False
    del spot.words[spot.at + 1]
    spot.word.fault = ("punctuation", "append ,")
    return True


def extra_comma(spot: Spot) -> bool:
    opens = spot.word.tag in ("VBZ", "VBP", "VBD", "MD", "TO") or "that" in (spot.word.lower, spot.before.lower)
    opens = opens or spot.before.lower in ("but", "because", "although", "as", "is", "are")
    return opens and spot.before.text.isalpha() and spot.add_before(",", "punctuation")


def apostrophe(spot: Spot) -> bool:
    bare = spot.word.lower.replace("'s", spot.rng.choice(["s", "s", ""]))
    return spot.word.lower.endswith("'s") and spot.replace(bare, "punctuation", "possessive")


def capital(spot: Spot) -> bool:
    if not spot.word.text.islower() or spot.before.tag in ("START", ":", ".", "``", "-LRB-") or spot.word.tag == "NNP":
        return False
    spot.word.text, spot.word.fault = spot.word.text.capitalize(), ("capitalisation", "lower")
    return True


SLIPS: dict[Callable[[Spot], bool], float] = {
    missing_article: 10,
    extra_article: 6,
    wrong_article: 1.5,
    functools.partial(noun_number, "NNS"): 8,
    functools.partial(noun_number, "NN"): 4,
    agreement: 10,
    verb_form: 10,
    preposition: 8,
    extra_preposition: 2.5,
    word_form: 5,
    word_choice: 4,
    typo: 6,
    real_word_typo: 3,
    split_word: 0.8,
    missing_word: 5,
    extra_word: 4,
    missing_comma: 8,
    extra_comma: 2,
    apostrophe: 2,
    capital: 1,
}


def add_slips(words: list[Word], count: int, rng: random.Random) -> None:
    for slip in rng.choices(list(SLIPS), list(SLIPS.values()), k=count):
        for at in rng.sample(range(len(words)), len(words)):
            if not words[at].fault and words[at].is_judged and slip(Spot(words, at, rng)):
                break
