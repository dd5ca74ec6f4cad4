"""The English words that JEAS knows, and the likeliest ones behind a misspelling."""

from __future__ import annotations

import functools
import gzip
import math
import re
from collections.abc import Callable
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from jeas.text.prose import WORD

LEXICON_FOLDER = Path(__file__).parent.parent / "packs" / "lexicon"
PREFIX = re.compile("^(?:un|re|non|pre|post|sub|co|de|bi|multi|inter|intra|over|under|anti|mis)")
_LONGEST_WORD = 60  # A longer one is a gene sequence or the like.
_SOUNDS = str.maketrans("rvckqzeiouy", "lbssssaaaaa")  # What Japanese ears and English spelling confuse.


@functools.lru_cache(maxsize=20_000)
def _sound(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word.replace("ph", "f").replace("th", "s").translate(_SOUNDS))


class Lexicon:
    def __init__(self, counts: dict[str, int]) -> None:
        """`counts` says how often each word occurs in academic prose. Names keep their capitals."""
        self.counts = counts
        self._names = {word.lower(): word for word in counts if not word.islower() and word.lower() not in counts}
        self._by_length: dict[int, list[str]] = {}
        for word, count in counts.items():
            if count and word.islower():
                self._by_length.setdefault(len(word), []).append(word)

    def knows(self, word: str) -> bool:
        word = word.lower().removesuffix("'s")
        return word in self.counts or word in self._names

    def count(self, word: str) -> int:
        return self.counts.get(word.lower(), 0)

    def name_spelling(self, word: str) -> str | None:
        """How the word is written if it is only ever a name, such as "Japanese" or "LSTM"."""
        return self._names.get(word.lower())

    def corrections(self, word: str, most: int = 3) -> list[tuple[str, float]]:
        """Known words that may have been meant, each with its cost; the cheapest comes first."""
        return self._ranked(word.lower())[:most] if len(word) <= _LONGEST_WORD else []

    @functools.lru_cache(maxsize=4096)  # noqa: B019  There is one lexicon, and it lives as long as the process.
    def _ranked(self, word: str) -> list[tuple[str, float]]:
        reach = 1 if len(word) < 4 else 2 if len(word) < 8 else 3
        sound, costs = _sound(word), {}
        for length in range(len(word) - reach, len(word) + reach + 1):
            known = self._by_length.get(length, [])
            for other, edits, _ in process.extract(word, known, scorer=OSA.distance, score_cutoff=reach, limit=None):
                unlike = edits + 0.7 * OSA.distance(sound, _sound(other)) + 0.5 * (other[0] != word[0])
                costs[other] = unlike - 0.17 * math.log(self.counts[other])
        for cut in range(2, len(word) - 1):
            if (rarer := min(self.count(word[:cut]), self.count(word[cut:]))) > 200:
                costs[f"{word[:cut]} {word[cut:]}"] = 2.6 - 0.17 * math.log(rarer)
        costs.pop(word, None)
        return sorted(costs.items(), key=lambda entry: (entry[1], entry[0]))[:10]

    def is_near_miss(self, word: str) -> bool:
        """One slip from a word that sounds the same or is very common, and no mere plural of it."""
        return any(cost < 0.7 and word.lower() != f"{other}s" for other, cost in self.corrections(word, 1))

    def likely_meant(self, word: str) -> str | None:
        """The word behind what looks like a typo. Known words, acronyms and far-off words have none."""
        if len(word) < 3 or not word[1:].islower() or self.knows(word):
            return None
        return next((other for other, cost in self.corrections(word, 1) if cost < 3), None)


def read_table(name: str) -> list[str]:
    """The fields of one of the lexicon's tables, row after row."""
    return gzip.decompress((LEXICON_FOLDER / f"{name}.tsv.gz").read_bytes()).decode().split()


@functools.cache
def lexicon() -> Lexicon:
    fields = read_table("words")
    return Lexicon(dict(zip(fields[::2], map(int, fields[1::2]), strict=True)))


def without_typos(text: str, is_sure: Callable[[str], bool] = lambda word: True) -> str:
    def mended(found: re.Match[str]) -> str:
        meant = (is_sure(found[0]) and lexicon().likely_meant(found[0])) or found[0]
        return meant.capitalize() if found[0].istitle() else meant

    return WORD.sub(mended, text)
