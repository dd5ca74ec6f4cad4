"""Misspellings of the kinds that Japanese writers make."""

from __future__ import annotations

import random
import re

_CONFUSED = [
    *[("l", "r"), ("r", "l"), ("v", "b"), ("b", "v"), ("c", "s"), ("s", "c"), ("th", "s"), ("m", "n"), ("n", "m")],
    *[("a", "e"), ("e", "a"), ("i", "e"), ("e", "i"), ("o", "a"), ("u", "a"), ("y", "i"), ("ie", "ei"), ("ph", "f")],
    *[("ti", "si"), ("er", "ar"), ("or", "er"), ("ou", "o"), ("ea", "e"), ("c", "k"), ("ur", "er"), ("o", "u")],
]


def misspell(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word))
    swaps = [(found.span(), new) for old, new in _CONFUSED for found in re.finditer(old, word) if found.start()]
    kind = rng.random()
    if kind < 0.45 and swaps:
        (start, end), new = rng.choice(swaps)
        return word[:start] + new + word[end:]
    if kind < 0.6 and (double := re.search(r"(.)\1", word)):
        return word[: double.start()] + word[double.start() + 1 :]
    if kind < 0.8:
        return word[:at] + word[at + 1 :]
    if kind < 0.9:
        return word[:at] + rng.choice([word[at - 1], "e", "u", "i"]) + word[at:]
    return word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
