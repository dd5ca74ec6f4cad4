"""How likely a suspect word is wrong and its best fix right: a logistic regression on what examining it showed."""

from __future__ import annotations

import functools
import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from jeas.assist.checks.candidates import Candidate
from jeas.assist.liberties import root
from jeas.assist.repairs import Token

WEIGHTS_FILE = Path(__file__).with_name("confidence.toml")
LEAST_CONFIDENCE = 0.61
NON_WORD = "non-word"  # A misspelling that is no word at all.
_PLAIN, _NEAR_MISS = 0.9, 1.0

Weights = Mapping[str, float]


@dataclass
class Suspect:
    """What is yet to be examined stands at a hopeful value, so that a hopeless suspect can be let go early."""

    sentence: int
    tokens: list[Token]
    scores: Sequence[float]  # How sure the scoring model is that each token is wrong.
    at: int
    item: str
    repairs: dict[str, float]
    fixes: dict[Candidate, float] = field(default_factory=dict)  # Each with its chance of being the right one.
    fit: float = 0.0  # The best fix's log-probability in this place, if it puts one word for another.
    gain: float = 3.0  # How much more that is than the typed word's.
    unlikeness: float = 0.0  # Of a non-word and its best fix, as the speller sees it.
    remaining: Sequence[float] = ()  # The scores once the best fix is made.

    @property
    def word(self) -> str:
        return self.tokens[self.at].text

    @property
    def best(self) -> Candidate:
        return max(self.fixes, key=self.fixes.__getitem__)

    @property
    def share(self) -> float:
        """The best fix's chance. A misspelling is no less sure for the doubt over which form of a word was meant."""
        if self.item != NON_WORD:
            return max((self.fixes or self.repairs).values())
        return sum(chance for fix, chance in self.fixes.items() if root(fix.text) == root(self.best.text))

    @property
    def plainness(self) -> float:
        """How sure the scoring model itself is, whatever the speller and the rest of the sentence suggest."""
        return float(self.scores[self.at] * self.share**0.3)


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.03) / (1.03 - min(1, chance)))


def clues(suspect: Suspect) -> dict[str, float]:
    word, at, share = suspect.word, suspect.at, suspect.share
    if suspect.item == NON_WORD:
        found = {
            "score": _log_odds(suspect.scores[at]),
            "share": math.log(share),
            "fit": max(-20, suspect.fit),
            "unlikeness": suspect.unlikeness,
            "capital": at > 0 and word[0].isupper(),
            "letters": min(9, len(word)) - 7,
            "plural": word == f"{suspect.best.text}s",
        }
        return {NON_WORD: 3} | {f"{NON_WORD}-{name}": value for name, value in found.items()}
    remaining = suspect.remaining or [0.0] * len(suspect.scores)
    return {
        "grammar": 3,
        suspect.item: 1,
        "score": _log_odds(suspect.scores[at]),
        "share": _log_odds(share),
        "fit": max(-12, suspect.fit),
        "gain": min(7, max(-4, suspect.gain)),
        "doubt-left": _log_odds(remaining[at]),
        "doubt-left-nearby": _log_odds(max(remaining[max(0, at - 1) : at + 2])),
        "deletion": max(suspect.repairs, key=suspect.repairs.__getitem__) == "delete",
        "doubt-elsewhere": math.log(0.3 + sum(suspect.scores) - suspect.scores[at]),
        "length": math.log(len(suspect.tokens) / 20),
    }


@functools.cache
def shipped_weights() -> Weights:
    return tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def _is_plain(misspelled: Suspect) -> bool:
    """Writers expect such a misspelling to be flagged, even where the context does not call for its fix."""
    word, is_close = misspelled.word, misspelled.unlikeness < _NEAR_MISS and misspelled.share > _PLAIN
    is_near_miss = is_close and len(word) > 5 and word.islower() and word != f"{misspelled.best.text}s"
    return is_near_miss or misspelled.plainness >= _PLAIN


def confidence(suspect: Suspect, weights: Weights) -> float:
    chance = 1 / (1 + math.exp(-sum(weights.get(name, 0) * value for name, value in clues(suspect).items())))
    return max(chance, LEAST_CONFIDENCE) if suspect.item == NON_WORD and _is_plain(suspect) else chance
