"""An answer as the grader sees it: its words, and what the encoder makes of each."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from jeas.assist.memo import Memo
from jeas.assist.repairs import Token, error_scores, render

if TYPE_CHECKING:
    from jeas.inference.encoder import Encoder
    from jeas.inference.session import Array

MAX_WORDS = 150
BREAK = " ... "
_WORD = re.compile(r"\w+(?:['’]\w+)*|[,.]")
_IN_FULL = {
    "'ve": " have",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ll": " will",
    "it's": "it is",
    "cannot": "can not",
}
_NUMBERS = dict(enumerate("zero one two three four five six seven eight nine ten".split()))

Words = tuple[str, ...]


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).replace("’", "'")


def _normal(word: str) -> str:
    word = _plain(word).lower()
    return _NUMBERS.get(int(word), word) if word.isdecimal() and len(word) < 3 else word


def words_of(text: str) -> Words:
    return tuple(_normal(word) for word in _WORD.findall(text) if word not in ",.")


def in_full(words: Iterable[str]) -> Words:
    """With contractions spelled out, so that either form matches."""
    return tuple(re.sub("|".join(_IN_FULL), lambda found: _IN_FULL[found[0]], " ".join(words)).split())


def locate(words: Words, evidence: str) -> list[int]:
    """The indices of the evidence's words. Its pieces come in order, as close together as they can."""
    chosen: list[int] = []
    for piece in filter(None, map(words_of, reversed(re.split(r"\.{3}|…", evidence)))):
        if starts := [at for at in range(len(words)) if words[at : at + len(piece)] == piece]:
            start = max((at for at in starts if chosen and at < chosen[0]), default=starts[0])
            chosen = sorted({*chosen, *range(start, start + len(piece))})
    return chosen


@dataclass(frozen=True)
class Answer:
    text: str
    spans: list[tuple[int, int]]
    words: Words
    states: Array  # (words, width), of unit length
    errors: Array  # (words,): how sure the checker is that the word is wrong

    def locate(self, evidence: str) -> list[int]:
        return locate(self.words, evidence)

    def runs(self, indices: Sequence[int]) -> list[tuple[int, int]]:
        """Character spans of the stretches of adjacent words."""
        runs: list[tuple[int, int]] = []
        for at in indices:
            start = runs.pop()[0] if at - 1 in indices else self.spans[at][0]
            runs.append((start, self.spans[at][1]))
        return runs


def quote(text: str, spans: Sequence[tuple[int, int]]) -> str:
    return BREAK.join(text[start:end] for start, end in spans)


class Reader:
    """Turns texts into answers, each once."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._known = encoder, Memo[str, Answer](6000)

    def __call__(self, texts: Sequence[str]) -> list[Answer]:
        known = {text: self._known.get(text) for text in texts}
        new = {text: list(_WORD.finditer(text))[: 2 * MAX_WORDS] for text, answer in known.items() if not answer}
        tokens = ([Token(_plain(word[0]), word[0] not in ",.") for word in row] for row in new.values())
        states = dict(zip(new, self._encoder.word_states([render(row) for row in tokens]), strict=True))
        answers = {
            text: known[text] or self._known.keep(text, self._answer(text, new[text], states[text])) for text in known
        }
        return [answers[text] for text in texts]

    def _answer(self, text: str, tokens: list[re.Match[str]], states: Array) -> Answer:
        kept = [at for at, token in enumerate(tokens) if token[0] not in ",."]
        errors = np.array(error_scores(self._encoder.marks(states)[0][kept]), np.float32)
        states = np.clip(states[kept], -1, 1)  # A few huge dimensions would otherwise decide every likeness.
        states /= np.linalg.norm(states, axis=1, keepdims=True)
        return Answer(text, [tokens[at].span() for at in kept], words_of(text)[: len(kept)], states, errors)
