"""The one guard between every model and every document: a rewrite may change the wording, never the claim."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Callable

from jeas.assist.checks.style import wording_faults
from jeas.assist.guard import claims, names, numbers
from jeas.text.prose import GAP, PLACEHOLDERS, TOKEN, quotations


def _placeholders(draft: str, candidate: str) -> bool:
    return [c for c in draft if c in PLACEHOLDERS] != [c for c in candidate if c in PLACEHOLDERS]


def _gap_left(draft: str, candidate: str) -> bool:
    return GAP in candidate or "__" in candidate


def _quotation(draft: str, candidate: str) -> bool:
    """A quotation is another author's wording."""
    quoted = (draft[start:end].strip(' ,."') for start, end in quotations(draft))
    return draft.count('"') % 2 == 0 and any(words not in candidate for words in quoted if GAP not in words)


def _trails_off(draft: str, candidate: str) -> bool:
    """Refused at its full stop, a beam may ramble on until it has said what the guard missed."""
    old, new = (len(re.findall(r"[a-z]{3}[.?!] ", text)) for text in (draft, candidate))
    return new > old


@functools.lru_cache(maxsize=16)
def _repeats(text: str) -> Counter[tuple[str, ...]]:
    tokens = [token for token in TOKEN.findall(text.lower()) if token not in PLACEHOLDERS + GAP + "-"]
    repeats = Counter[tuple[str, ...]](zip(tokens, tokens[1:], tokens[2:], strict=False))
    repeats -= Counter(set(repeats))
    repeats.update(
        (found[1],) for found in re.finditer(r"\b([a-z]+(?: [a-z]+)?),? (?:and |or |of (?:the )?)?\1s?\b", text.lower())
    )
    return repeats


def stutters(draft: str, candidate: str) -> bool:
    return bool(_repeats(candidate) - _repeats(draft))


def _lowers_the_style(draft: str, candidate: str) -> bool:
    """We must not write what our own rubric would flag."""
    faults = wording_faults(candidate)
    return bool(faults) and len(faults) > len(wording_faults(draft))


_CHECKS: dict[str, Callable[[str, str], bool]] = {
    "placeholder": _placeholders,
    "gap left": _gap_left,
    "number": numbers.changes_a_number,
    "negation": claims.reverses_a_negation,
    "name": names.alters_a_name,
    "term": names.alters_a_term,
    "invention": names.invents_a_term,
    "hedge": claims.drops_a_hedge,
    "emphasis": claims.adds_emphasis,
    "cause": claims.adds_a_cause,
    "direction": claims.changes_direction,
    "comparison": claims.changes_a_comparison,
    "omission": claims.drops_content,
    "quotation": _quotation,
    "afterthought": _trails_off,
    "stutter": stutters,
    "style": _lowers_the_style,
}


def refusal(draft: str, candidate: str) -> str | None:
    """Why `candidate` may not replace `draft`, or None if it may."""
    return next((reason for reason, is_broken in _CHECKS.items() if is_broken(draft, candidate)), None)
