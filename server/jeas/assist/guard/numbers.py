"""Numbers stay, with their signs and units, spelled out or not."""

from __future__ import annotations

import functools
import re

from jeas.text.prose import PLACEHOLDERS

_CARDINALS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_SMALL_NUMBERS = {word: str(value) for words in (_CARDINALS, _ORDINALS) for value, word in enumerate(words)}
_LARGE_NUMBERS = "(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|half|twice"
_SCALES = "hundred|thousand|million|billion|trillion"
_UNITS = (
    r"%|per ?cent|(?:milli)?second|minute|hour|day|week|month|year|degree|fold|byte|bit"
    r"|(?-i:[kKMGT]i?[Bb]|[kMG]?Hz|[kcmn]m|[kmn]g|m[lLMs]|min|[kKMG])"
)
_NUMBER = re.compile(
    r"(?P<sign>(?<![\w)%" + PLACEHOLDERS + r"])[-+–](?=\d)|(?:minus|plus) (?=\d)|\$ ?|(?<![\w.)])\.(?=\d))?"
    rf"(?P<value>\d+(?:[.,]\d+)*|\b(?:{'|'.join(_SMALL_NUMBERS)}|{_LARGE_NUMBERS}|{_SCALES})(?=s?\b))"
    rf"(?:[ -]?(?P<unit>{_UNITS})s?(?![A-Za-z]))?",
    re.IGNORECASE,
)


@functools.lru_cache(maxsize=16)
def _quantities(text: str) -> tuple[list[tuple[str, str, str]], int]:
    """Sign, value and unit of each number in order, and how often "one" or "first" occurs, as mere words may."""
    found, spelled_ones = [], 0
    for number in _NUMBER.finditer(text):
        value, unit = number["value"].lower(), re.sub("per ?cent", "%", (number["unit"] or "").lower())
        if value in ("one", "first") and not unit:
            spelled_ones += 1
        else:
            found.append(((number["sign"] or "").strip(), _SMALL_NUMBERS.get(value, value), unit))
    return found, spelled_ones


def changes_a_number(draft: str, candidate: str) -> bool:
    """Order counts too: it keeps a range the right way round, and each figure with its owner."""
    one = ("", "1", "")
    (old, old_ones), (new, new_ones) = _quantities(draft), _quantities(candidate)
    if old.count(one) != new.count(one) and -new_ones <= new.count(one) - old.count(one) <= old_ones:
        old, new = ([quantity for quantity in side if quantity != one] for side in (old, new))
    return old != new


def states_a_number(text: str) -> bool:
    return bool(_quantities(text)[0])
