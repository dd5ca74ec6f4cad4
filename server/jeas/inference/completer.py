"""The completer: a small language model whose cache carries over from one keystroke to the next."""

from __future__ import annotations

import bisect
from pathlib import Path

import numpy as np
import tokenizers

from jeas.inference.decoding import Tokens, TokenTree
from jeas.inference.session import Array, Session

_TOKENS_PER_RUN = 96  # A keystroke that cancels the reading of a long context loses no more than this.
_MOST_STALE_ROWS = 48


class Completer:
    START = 0  # The token that parts two documents.

    def __init__(self, folder: Path) -> None:
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._decoder = Session(folder / "decoder.onnx")
        self._tree = TokenTree(self._decoder, {})
        self._answers: dict[Tokens, Array] = {}
        self._tokens = {text.replace("Ġ", " "): token for text, token in self._tokenizer.get_vocab().items()}
        self.texts = sorted(self._tokens, key=self._tokens.__getitem__)
        self._sorted_texts = sorted(self._tokens)
        self._sorted_tokens = np.array([self._tokens[text] for text in self._sorted_texts])
        self.continues_word = np.array([text[0].isascii() and text[0].isalnum() for text in self.texts])

    def tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def starting_with(self, text: str) -> Array:
        first, last = (bisect.bisect_left(self._sorted_texts, bound) for bound in (text, text + "\U0010ffff"))
        return self._sorted_tokens[first:last]

    def shorter_than(self, text: str) -> list[int]:
        """The tokens that spell a start of `text`, but not all of it."""
        return [self._tokens[text[:end]] for end in range(1, len(text)) if text[:end] in self._tokens]

    def log_probabilities(self, before: str, continuations: list[Tokens]) -> list[list[float]]:
        """Of each token of each continuation. The cache of the writer's place is left as it is."""
        return TokenTree(self._decoder, {}).log_probabilities((self.START, *self.tokens(before)), continuations)

    def next_token(self, sequence: Tokens) -> Array:
        """Log-probabilities. Only the tokens that earlier calls have not seen are run."""
        if sequence not in self._answers:
            known = len(self._tree.path(sequence))
            if self._tree.size - known > _MOST_STALE_ROWS:
                self._tree.prune(sequence)
            for end in range(known + _TOKENS_PER_RUN, len(sequence), _TOKENS_PER_RUN):
                self._tree.extend([sequence[:end]], [])
            self._answers[sequence] = self._tree.extend([sequence], ["log_probabilities"])[0][0]
            if len(self._answers) > _MOST_STALE_ROWS:
                del self._answers[next(iter(self._answers))]
        return self._answers[sequence]
