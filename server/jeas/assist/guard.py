"""The one guard between every model and every document: a rewrite may change the wording, never the claim."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from jeas.assist.lexicon import lexicon
from jeas.text.prose import GAP, PLACEHOLDERS, TOKEN, WORD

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
_NEGATION = re.compile(
    r"\b(?:no|not|never|none|neither|nothing|nobody|nowhere|without|cannot|hardly|rarely|unable|non|\w+n't"
    r"|dont|doesnt|didnt|cant|isnt)\b",
    re.IGNORECASE,
)
_SENTENCE_START = re.compile(r"(?:^|[.:;!?\"(] ?)$")
_FUNCTION_WORD_COUNT = 12_000
_LABELS = ("table", "figure")
_HEDGE = re.compile(
    r"\b(?:may|might|maybe|perhaps|possibl[ey]|probabl[ey]|likely|seems?|appears? to|suggests?|tends? to|approximately"
    r"|roughly|almost|nearly|often|usually|sometimes|typically|generally|at (?:least|most))\b",
    re.IGNORECASE,
)
_SOFT_WORD = re.compile(
    r"\b(?:can|could|would|about|around|most|mostly|potential\w*|indicates?|up to)\b", re.IGNORECASE
)
_OPPOSITES = [
    [re.compile(rf"\b(?:{side})", re.IGNORECASE) for side in pair.split(" / ")]
    for pair in (
        r"increas|ris(?:e|ing)|rose|grow|gain / decreas|reduc|f[ae]ll|drop|declin",
        r"high|larg|great|big|long(?:er|est)|more\b|above|upper / low(?:er|est|\b)|small|short|less\b|fewer|below",
        r"better|best|improv|outperform|superior / wors|degrad|underperform|inferior",
        r"maxim|at most / minim|at least",
        r"before|earlier|previous / after|later|next",
        r"positive / negative",
        r"fast|quick / slow",
        r"includ / exclud",
        r"input / output",
        r"left\b / right\b",
        r"all\b|every|always / some\b|sometimes",
        r"same|similar / differ",
    )
]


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
    is_common = meant and lexicon().count(meant) > 200 and (len(name) > 6 or meant in _LABELS)
    return bool(meant and is_common and meant.removesuffix("s") in stems)


def _hedge(draft: str, candidate: str) -> bool:
    return bool(_HEDGE.search(draft)) and not _HEDGE.search(candidate) and not _SOFT_WORD.search(candidate)


def _direction(draft: str, candidate: str) -> bool:
    for sides in _OPPOSITES:
        one, other = (len(side.findall(candidate)) - len(side.findall(draft)) for side in sides)
        if one * other < 0:
            return True
    return False


def _quotation(draft: str, candidate: str) -> bool:
    """A quotation is another author's wording."""
    return draft.count('"') % 2 == 0 and any(quoted not in candidate for quoted in _quotations(draft))


def _quotations(text: str) -> list[str]:
    return [quoted.strip(" ,.") for quoted in text.split('"')[1::2] if GAP not in quoted]


def _repeats(text: str) -> Counter[tuple[str, ...]]:
    tokens = [token for token in TOKEN.findall(text.lower()) if token not in PLACEHOLDERS + GAP + "-"]
    repeats = Counter[tuple[str, ...]](zip(tokens, tokens[1:], tokens[2:], strict=False))
    repeats -= Counter(set(repeats))
    repeats.update(
        (found[1],) for found in re.finditer(r"\b([a-z]+(?: [a-z]+)?),? (?:and |or |of (?:the )?)?\1\b", text.lower())
    )
    return repeats


def _stutter(draft: str, candidate: str) -> bool:
    return bool(_repeats(candidate) - _repeats(draft))


_CHECKS: dict[str, Callable[[str, str], bool]] = {
    "placeholder": _placeholders,
    "gap left": _gap_left,
    "number": _numbers,
    "negation": _negation,
    "name": _name,
    "hedge": _hedge,
    "direction": _direction,
    "quotation": _quotation,
    "stutter": _stutter,
}


def refusal(draft: str, candidate: str) -> str | None:
    """Why `candidate` may not replace `draft`, or None if it may."""
    return next((reason for reason, is_broken in _CHECKS.items() if is_broken(draft, candidate)), None)
