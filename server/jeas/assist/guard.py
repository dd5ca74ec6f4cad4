"""The one guard between every model and every document: a rewrite may change the wording, never the claim."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from jeas.assist.lexicon import lexicon
from jeas.text.prose import GAP, PLACEHOLDERS, TOKEN, WORD

_CARDINALS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_ORDINALS = [
    "zeroth",
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
]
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
_NEGATION = re.compile(
    r"\b(?:no|not|never|none|neither|nothing|nobody|nowhere|without|cannot|hardly|rarely|unable|non|\w+n't"
    r"|dont|doesnt|didnt|cant|isnt)\b",
    re.IGNORECASE,
)
_SENTENCE_START = re.compile(r"(?:^|[.:;!?\"(] ?)$")
_FUNCTION_WORD_COUNT = 12_000


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def _placeholders(draft: str, candidate: str) -> bool:
    return [c for c in draft if c in PLACEHOLDERS] != [c for c in candidate if c in PLACEHOLDERS]


def _gap_left(draft: str, candidate: str) -> bool:
    return GAP in candidate or "__" in candidate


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


def _numbers(draft: str, candidate: str) -> bool:
    """Order counts too: it keeps a range the right way round, and each figure with its owner."""
    one = ("", "1", "")
    (old, old_ones), (new, new_ones) = _quantities(draft), _quantities(candidate)
    if old.count(one) != new.count(one) and -new_ones <= new.count(one) - old.count(one) <= old_ones:
        old, new = ([quantity for quantity in side if quantity != one] for side in (old, new))
    return old != new


def states_a_number(text: str) -> bool:
    return bool(_quantities(text)[0])


def _negation(draft: str, candidate: str) -> bool:
    return len(_NEGATION.findall(draft)) != len(_NEGATION.findall(candidate))


def _names(text: str) -> list[str]:
    """Acronyms and proper names, and capitalised labels such as the "Table" of "Table 2"."""
    names = []
    for found in re.finditer("[A-Za-z]{2,}", text):
        word = found[0]
        if word.islower() or lexicon().count(word) > _FUNCTION_WORD_COUNT:
            continue
        if word[1:].islower() and _SENTENCE_START.search(text, max(0, found.start() - 2), found.start()):
            is_ordinary = word.lower() in lexicon().counts or lexicon().likely_meant(word)
            if is_ordinary and not re.match(rf" (?:et al|[\d{PLACEHOLDERS}])", text[found.end() :]):
                continue
        names.append(word)
    return names


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall("[a-z]+", text.lower())}


def _name(draft: str, candidate: str) -> bool:
    old, new = _stems(draft), _stems(candidate)
    mended = {meant.removesuffix("s") for word in WORD.findall(draft) if (meant := lexicon().likely_meant(word))}
    for name in _names(draft):
        if name not in candidate and name[1:] != name[1:].lower() and not lexicon().count(name):
            return True
        if not _stems(name) <= new and not _is_mended_word(name, new):
            return True
    invented = (name for name in _names(candidate) if not _stems(name) <= old | mended)
    return any(name.lower() not in lexicon().counts or name.isupper() for name in invented)


def _is_mended_word(name: str, stems: set[str]) -> bool:
    """An unknown capitalised word may be a surname, so only a slip in a long, common word may be mended."""
    meant = lexicon().likely_meant(name)
    return bool(meant and len(name) > 6 and lexicon().count(meant) > 200 and meant.removesuffix("s") in stems)


def _repeats(text: str) -> Counter[tuple[str, ...]]:
    tokens = [token for token in TOKEN.findall(text.lower()) if token not in PLACEHOLDERS + GAP + "-"]
    repeats = Counter(zip(tokens, tokens[1:], tokens[2:], strict=False))
    repeats -= Counter(set(repeats))
    repeats.update((found[1],) for found in re.finditer(r"\b([a-z]+(?: [a-z]+)?),? (?:and |or )?\1\b", text.lower()))
    return repeats


def _stutter(draft: str, candidate: str) -> bool:
    return bool(_repeats(candidate) - _repeats(draft))


_CHECKS: dict[str, Callable[[str, str], bool]] = {
    "placeholder": _placeholders,
    "gap left": _gap_left,
    "number": _numbers,
    "negation": _negation,
    "name": _name,
    "stutter": _stutter,
}


def refusal(draft: str, candidate: str) -> str | None:
    """Why `candidate` may not replace `draft`, or None if it may."""
    return next((reason for reason, is_broken in _CHECKS.items() if is_broken(draft, candidate)), None)
