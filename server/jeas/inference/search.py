"""The settings of a search, apart from the decoder so that naming them loads no NumPy."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class Search(NamedTuple):
    width: int
    max_tokens: int
    margin: float  # A beam this far below the best, in nats, is given up.
    length_reward: float = 0.0  # Added for each token, since a model left to itself prefers short answers.


class Wishes(NamedTuple):
    """What a caller wants of an answer's text."""

    accepts: Callable[[str], bool] = lambda answer: True
    is_new: Callable[[str], bool] = lambda piece: False  # Whether a token's text begins a word that the prompt lacks.
    new_word_cost: float = 0.0
    free_words: int = 0
