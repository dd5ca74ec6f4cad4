"""Names, acronyms and technical terms stay."""

from __future__ import annotations

import functools
import re

from rapidfuzz.distance import OSA

from jeas.assist.checks.usage import stem
from jeas.assist.lexicon import lexicon, without_typos
from jeas.assist.liberties import content_words, root
from jeas.text.prose import GAP, PLACEHOLDERS, WORD

_SENTENCE_START = re.compile(r"(?:^|[.:;!?\"(] ?)$")
_EVERYDAY_COUNT = 12_000  # A word this common is no name, whatever its capitals.
_LABELS = ("table", "figure")
_RARE_COUNT = 60
_COMPOUND = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)+")


@functools.lru_cache(maxsize=16)
def names(text: str) -> list[str]:
    """Acronyms and proper names, and capitalised labels such as the "Table" of "Table 2"."""
    found_names = []
    for found in re.finditer("[A-Za-z]{2,}", text):
        word = found[0]
        if word.islower() or lexicon().count(word) > _EVERYDAY_COUNT:
            continue
        if word[1:].islower() and _SENTENCE_START.search(text, max(0, found.start() - 2), found.start()):
            is_ordinary = word.lower() in lexicon().counts or lexicon().likely_meant(word)
            if is_ordinary and not re.match(rf" (?:et al|[\d{PLACEHOLDERS}])", text[found.end() :]):
                continue
        found_names.append(word)
    return found_names


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall("[a-z]+", text.lower())}


def alters_a_name(draft: str, candidate: str) -> bool:
    old, new = _stems(draft), _stems(candidate)
    mended = {meant.removesuffix("s") for word in WORD.findall(draft) if (meant := lexicon().likely_meant(word))}
    for name in names(draft):
        if name not in candidate and name[1:] != name[1:].lower() and not lexicon().count(name):
            return True
        if not _stems(name) <= new and not _is_mended_word(name, new):
            return True
    invented = (name for name in names(candidate) if not _stems(name) <= old | mended)
    return any(name.lower() not in lexicon().counts or name.isupper() for name in invented)


def _is_mended_word(name: str, stems: set[str]) -> bool:
    """An unknown capitalised word may be a surname, so only a slip in a long, common word may be mended."""
    meant = lexicon().likely_meant(name)
    is_common = meant and lexicon().count(meant) > 200 and (len(name) > 6 or meant in _LABELS)
    return bool(meant and is_common and meant.removesuffix("s") in stems)


def alters_a_term(draft: str, candidate: str) -> bool:
    """A word that no dictionary has is a term or a typo, so it stays or is mended. A compound's parts stay too."""
    new = WORD.findall(candidate.lower())
    joined = "".join(new)
    for word in WORD.findall(draft.lower()):
        is_unknown = len(word) > 3 and not (lexicon().knows(word) or lexicon().likely_meant(word))
        if is_unknown and not _is_like_one(word, new):
            return True
    roots = {*map(root, content_words(candidate))}
    return any(
        compound.replace("-", "") not in joined and not roots.issuperset(map(root, content_words(compound)))
        for compound in _COMPOUND.findall(draft.lower())
    )


def invents_a_term(draft: str, candidate: str) -> bool:
    """A word that nobody knows or, without a gap to stand for, a rare one that is like none of the draft's."""
    old = WORD.findall(f"{draft} {without_typos(draft)}".lower())
    for word in set(WORD.findall(candidate.lower())).difference(old):
        if not lexicon().knows(word):
            if stem(word) not in " ".join(old):
                return True
        elif GAP not in draft and len(word) > 3 and lexicon().count(word) < _RARE_COUNT and not _is_like_one(word, old):
            return True
    return False


def _is_like_one(word: str, others: list[str]) -> bool:
    return word in "".join(others) or any(OSA.normalized_distance(word[:7], other[:7]) < 0.5 for other in others)
