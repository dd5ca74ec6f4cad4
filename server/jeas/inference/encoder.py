"""The encoder: RoBERTa from a prepared pack."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tokenizers

from jeas.inference.session import Array, Session

MAX_TOKENS = 512
_TOKENS_PER_RUN, _MASKS_PER_RUN = 256, 16  # Larger runs are no faster, and their memory is kept.


def _batches(sequences: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Indices of sequences of one length: without padding, a result cannot depend on its batch mates."""
    by_length: dict[int, list[int]] = {}
    for index, sequence in enumerate(sequences):
        by_length.setdefault(len(sequence), []).append(index)
    for length, indices in by_length.items():
        size = max(1, _TOKENS_PER_RUN // length)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))


class Word(NamedTuple):
    token: int
    text: str
    probability: float

    @property
    def is_spaced(self) -> bool:
        return self.text.startswith(" ")


class Encoder:
    MASK = "<mask>"

    def __init__(self, folder: Path) -> None:
        self.tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.mask: int = self.tokens(self.MASK)[1]
        self._body, self._word_head = Session(folder / "encoder.onnx"), Session(folder / "words.onnx")
        self._rubric_head = Session(folder / "rubric.onnx")

    def tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text).ids)

    def states(self, sequences: Sequence[Sequence[int]], is_tuned: bool = True) -> list[Array]:
        """The last layer, (tokens, width), of each sequence. Only gaps need the body without its adapter."""
        found: dict[int, Array] = {}
        for batch in _batches(sequences):
            tokens = np.array([sequences[index] for index in batch])
            (states,) = self._body.run(["states"], {"tokens": tokens, "is_tuned": np.array(is_tuned)})
            found.update(zip(batch, states, strict=True))
        return [found[index] for index in range(len(sequences))]

    def masked_words(self, questions: Sequence[tuple[Sequence[int], int]], is_tuned: bool = True) -> Iterator[Array]:
        """The log-probability of every word at one position of each sequence."""
        starts = [max(0, min(at - MAX_TOKENS // 2, len(tokens) - MAX_TOKENS)) for tokens, at in questions]
        questions = [(tokens[s : s + MAX_TOKENS], at - s) for (tokens, at), s in zip(questions, starts, strict=True)]
        sequences = list(dict.fromkeys(tuple(tokens) for tokens, _ in questions))
        states = dict(zip(sequences, self.states(sequences, is_tuned), strict=True))
        at_masks = [states[tuple(tokens)][position] for tokens, position in questions]
        for first in range(0, len(at_masks), _MASKS_PER_RUN):
            inputs = {"states": np.stack(at_masks[first : first + _MASKS_PER_RUN])}
            yield from self._word_head.run(["log_probabilities"], inputs)[0]

    def word_states(self, texts: Sequence[tuple[str, list[int]]]) -> list[Array]:
        """The states, (words, width), of the words that start at these offsets of each text."""
        encodings = [self.tokenizer.encode(text) for text, _ in texts]
        states = self.states([encoding.ids for encoding in encodings])
        return [
            state[[encoding.char_to_token(at) or 0 for at in starts]]
            for state, encoding, (_, starts) in zip(states, encodings, texts, strict=True)
        ]

    def marks(self, states: Array) -> tuple[Array, Array]:
        """Probabilities: (words, rubric items) and (words, repairs)."""
        items, repairs = self._rubric_head.run(["items", "repairs"], {"states": states})
        return items, repairs

    def judge(self, texts: Sequence[tuple[str, list[int]]]) -> list[tuple[Array, Array]]:
        return [self.marks(states) for states in self.word_states(texts)]

    def likeliest(self, log_probabilities: Array, count: int) -> list[Word]:
        tokens = sorted(
            np.argpartition(log_probabilities, -count)[-count:].tolist(), key=lambda t: -log_probabilities[t]
        )
        return [
            Word(token, self.tokenizer.decode([token]), float(np.exp(log_probabilities[token]))) for token in tokens
        ]
