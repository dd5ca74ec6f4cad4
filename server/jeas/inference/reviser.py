"""The reviser: T5 from a prepared pack."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np

from jeas.inference.decoding import Tokens, TokenTree, beam_search
from jeas.inference.search import Search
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

    def answers(
        self, prompt: str, search: Search, accepts: Callable[[str], bool] = lambda answer: True
    ) -> list[tuple[str, float]]:
        """Answers with their log-probabilities, best first. One that is not accepted leaves its beam to another."""

        def allows(prefix: Tokens, token: int) -> bool:
            if token == END:
                return accepts(self.tokenizer.decode(list(prefix)))
            return UNKNOWN < token < self.tokenizer.size

        found = beam_search(self.read(self.tokenizer.encode(prompt)), START, END, search, allows)
        return [(self.tokenizer.decode(list(tokens)), log_probability) for log_probability, tokens in found]
