"""How likely a suspect word is wrong and its best fix right: a logistic regression on what examining it showed."""

from __future__ import annotations

import functools
import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from jeas.assist.checks.candidates import Candidate
from jeas.assist.repairs import Token

WEIGHTS_FILE = Path(__file__).with_name("confidence.toml")
LEAST_CONFIDENCE = 0.6
NON_WORD = "non-word"  # A misspelling that is no word at all.
_PLAIN = 0.8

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


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.03) / (1.03 - min(1, chance)))


def clues(suspect: Suspect) -> dict[str, float]:
    word, at = suspect.word, suspect.at
    share = max((suspect.fixes or suspect.repairs).values())
    if suspect.item == NON_WORD:
        found = {
            "score": _log_odds(suspect.scores[at]),
            "share": math.log(share),
            "fit": max(-20, suspect.fit),
            "unlikeness": suspect.unlikeness,
            "capital": at > 0 and word[0].isupper(),
            "letters": min(9, len(word)) - 7,
            "plural": bool(suspect.fixes) and word == f"{suspect.best.text}s",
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
        # Faults come in crowds.
        "doubt-elsewhere": math.log(0.3 + sum(suspect.scores) - suspect.scores[at]),
        "length": math.log(len(suspect.tokens) / 20),
    }


@functools.cache
def shipped_weights() -> Weights:
    return tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def confidence(suspect: Suspect, weights: Weights) -> float:
    chance = 1 / (1 + math.exp(-sum(weights.get(name, 0) * value for name, value in clues(suspect).items())))
    # Writers expect a plain misspelling to be flagged, even where the context does not settle its fix.
    is_plain = suspect.item == NON_WORD and suspect.scores[suspect.at] * suspect.fixes[suspect.best] ** 0.3 >= _PLAIN
    return max(chance, LEAST_CONFIDENCE * is_plain)
