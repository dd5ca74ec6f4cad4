"""T5's tokens: SentencePiece, plus the sentinels that its model file lacks."""

from __future__ import annotations

import re
from pathlib import Path

import sentencepiece

START, END, UNKNOWN = 0, 1, 2
_FIRST_SENTINEL = 32099
_SENTINEL = re.compile(r"<extra_id_(\d+)>")


class T5Tokenizer:
    def __init__(self, model_file: Path) -> None:
        self._pieces = sentencepiece.SentencePieceProcessor(model_proto=model_file.read_bytes())
        self.size: int = self._pieces.vocab_size()

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = []
        for index, part in enumerate(_SENTINEL.split(text)):
            tokens += [_FIRST_SENTINEL - int(part)] if index % 2 else self._pieces.encode(part)
        return [*tokens, END]

    def decode(self, tokens: list[int]) -> str:
        return str(self._pieces.decode(tokens))

    def piece(self, token: int) -> str:
        return str(self._pieces.id_to_piece(token)).replace("▁", " ")
