"""The settings of a search, apart from the decoder so that naming them loads no NumPy."""

from __future__ import annotations

from typing import NamedTuple


class Search(NamedTuple):
    width: int
    max_tokens: int
    margin: float  # A beam this far below the best, in nats, is given up.
    length_power: float = 0.0  # Hypotheses are ranked by log-probability / length ** power.
