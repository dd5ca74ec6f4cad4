"""The reviser: T5 from a prepared pack."""

from __future__ import annotations

import functools
import math
from pathlib import Path

import numpy as np

from jeas.inference.decoding import Tokens, TokenTree, beam_search
from jeas.inference.search import Search, Wishes
from jeas.inference.session import Session
from jeas.inference.t5_tokenizer import END, START, UNKNOWN, T5Tokenizer


class Reviser:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = T5Tokenizer(folder / "spiece.model")
        self._encoder, self._decoder = Session(folder / "encoder.onnx"), Session(folder / "decoder.onnx")

    def read(self, prompt: list[int]) -> TokenTree:
        """Encode a prompt. Each runs alone, so that its answer depends on nothing else."""
        memory = self._encoder.run(self._encoder.outputs, {"tokens": np.array([prompt])})
        return TokenTree(self._decoder, dict(zip(self._encoder.outputs, memory, strict=True)))

    def answers(self, prompt: str, search: Search, wishes: Wishes) -> list[tuple[str, float]]:
        """Answers with their scores, best first."""
        found = beam_search(
            self.read(self.tokenizer.encode(prompt)), START, END, search, _Judge(self.tokenizer, wishes)
        )
        return [(self.tokenizer.decode(list(tokens)), score) for score, tokens in found]

    def objections(self, prompt: str, answer: str, margin: float) -> int:
        """To how many tokens of `answer` the model prefers another by `margin` nats. It takes a single step."""
        tokens = self.tokenizer.encode(answer)[:-1]  # Not its end: an item or a display may well lack a full stop.
        prefixes = [(START, *tokens[:done]) for done in range(len(tokens))]
        scores, likeliest = self.read(self.tokenizer.encode(prompt)).extend(prefixes, ["top_scores", "top_tokens"])
        is_close = (likeliest == np.array(tokens)[:, None]) & (scores > scores[:, :1] - margin)  # (tokens, likeliest)
        return int((~is_close.any(axis=1)).sum())


class _Judge:
    def __init__(self, tokenizer: T5Tokenizer, wishes: Wishes) -> None:
        self._tokenizer, self._wishes = tokenizer, wishes
        self._is_new = functools.cache(lambda token: wishes.is_new(tokenizer.piece(token)))

    def cost(self, prefix: Tokens, token: int) -> float:
        if token != END and not UNKNOWN < token < self._tokenizer.size:
            return math.inf
        is_charged = self._is_new(token) and sum(map(self._is_new, prefix)) >= self._wishes.free_words
        return self._wishes.new_word_cost * is_charged

    def accepts(self, finished: Tokens) -> bool:
        return self._wishes.accepts(self._tokenizer.decode(list(finished)))
