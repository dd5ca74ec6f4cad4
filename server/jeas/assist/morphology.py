"""The other forms of a word. Training spoils sentences with them, and the checker mends sentences with them."""

from __future__ import annotations

import functools
import re

from jeas.assist.lexicon import lexicon, read_table

NOUN_FORMS = ("NN", "NNS")  # Penn Treebank tags
VERB_FORMS = ("VB", "VBZ", "VBD", "VBN", "VBG")

_SUFFIXES = [
    group.split("/")
    for group in (
        "/ly/ness/ity /al/ally /ful/fully /ous/ously /ment /y /ance /ion e/ion/ive/ively e/al e/ation e/ity/ely"
        " ent/ence/ently/ency ant/ance/antly y/ily/iness le/ly/ility y/ic/ical/ically ic/ical/ically/ics"
        " ate/acy/ately y/ication de/sion sis/ze/tical ed/ing/ion er/ing t/ty ve/f"
    ).split()
]
_CONFUSED = [
    group.split("/")
    for group in (
        "then/than their/there/they its/it's to/too affect/effect affects/effects much/many less/fewer few/little"
        " who/which/what/whose which/where/that other/another/others good/well lose/loose were/where"
        " whether/weather your/you/you're our/us/we they/them/their it/its most/almost each/every/all make/do"
        " made/done say/tell rise/raise/arise life/live lives/lifes principal/principle accept/except"
        " advice/advise quite/quiet though/through/thought from/form while/during because/since/so as/like/than"
        " so/such/very and/or correct/collect right/light lead/read amount/number person/people no/not he/his/him"
        " me/my/I"
    ).split()
]


@functools.cache
def _inflections() -> str:
    return "".join(f" ,{forms}, " for forms in read_table("inflections")[1::2])


@functools.lru_cache(maxsize=20_000)
def _paradigms(word: str) -> list[dict[str, str]]:
    """Searched for, since few words are ever asked about and an index of all would take 12 MB."""
    table, paradigms = _inflections(), []
    for found in re.finditer(f",{word},", table) if word.isalpha() else ():
        forms = table[table.rfind(" ", 0, found.start()) : table.find(" ", found.end())].strip(" ,").split(",")
        tagged = zip(NOUN_FORMS if len(forms) == len(NOUN_FORMS) else VERB_FORMS, forms, strict=True)
        paradigms.append({tag: form for tag, form in tagged if form != "-"})
    return paradigms


def inflect(word: str, tag: str) -> str | None:
    """Another form of a lower-case word, such as its plural."""
    forms = {paradigm[tag] for paradigm in _paradigms(word) if tag in paradigm} - {word}
    return max(sorted(forms), key=lexicon().count, default=None)


def irregular_forms(word: str) -> list[str]:
    """What a wrongly regular form stands for: "taught" for "teached", "families" for "familys"."""
    endings = {"ed": ("VBD", "VBN"), "d": ("VBD", "VBN"), "es": ("NNS", "VBZ"), "s": ("NNS", "VBZ")}
    stems = [(word.removesuffix(ending), tags) for ending, tags in endings.items() if word.endswith(ending)]
    lemmas = [(stem, tags) for stem, tags in stems if any(stem in (p.get("VB"), p.get("NN")) for p in _paradigms(stem))]
    return [form for stem, tags in lemmas for tag in tags if (form := inflect(stem, tag))]


def family(word: str) -> list[str]:
    """Words of the same stem in other word classes: "significant", "significance", "significantly"."""
    found = {
        word.removesuffix(suffix) + other
        for group in _SUFFIXES
        for suffix in group
        if word.endswith(suffix) and len(word) - len(suffix) > 2
        for other in group
    }
    return sorted(
        (other for other in found - {word} if lexicon().count(other) > 15), key=lambda w: (-lexicon().count(w), w)
    )


def confused_with(word: str) -> list[str]:
    return [other for group in _CONFUSED if word in group for other in group if other != word]


@functools.cache
def _misleading_initials() -> frozenset[str]:
    return frozenset(read_table("sounds"))


def article_for(word: str) -> str | None:
    """ "a" or "an", by sound; None where readers differ, as on whether an acronym is spelled out."""
    if digits := re.match(r"\d+", word):
        teens = digits[0][:2] in ("11", "18")
        if teens and len(digits[0]) == 4:
            return None
        return "an" if word[0] == "8" or (teens and len(digits[0]) % 3 == 2) else "a"
    if not (letters := re.match("[A-Za-z]+", word)):
        return None
    lower = letters[0].lower()
    as_letter = "an" if lower[0] in "aefhilmnorsx" else "a"
    as_word = "an" if (lower[0] in "aeiou") != (lower in _misleading_initials()) else "a"
    if len(lower) == 1 or (letters[0].isupper() and not re.search("[aeiouy]|^sql$", lower)):
        return as_letter
    if not letters[0][1:].islower() or lower not in lexicon().counts or len(lower) == 2:
        return as_word if as_word == as_letter and lower[0] != "e" else None
    is_doubtful = re.match("un[ia]|u[bkrst][aeiou]|eu|hist|herb|ho[nu]", lower) and lower not in _misleading_initials()
    return None if is_doubtful else as_word


def like(model: str, word: str) -> str:
    """`word` with the capital of `model`."""
    return word[0].upper() + word[1:] if word and model[0].isupper() and model != "I" else word
