"""How freely a rewrite treats the draft's content. Of two fluent rewrites, the more faithful one is better."""

from __future__ import annotations

import functools
import math
import re
from collections import Counter
from collections.abc import Callable

from jeas.assist.lexicon import lexicon
from jeas.text.edits import changes
from jeas.text.prose import GAP, WORD

_FUNCTION_WORDS = frozenset(
    "the and for are was were been being has have had does did this that these those with from into onto than then"
    " which who whom whose where when while there their they them its our ours also such about can will use used uses"
    " using but each both one".split()
)
_CONTRACTED, _CONTRACTED_NOT = re.compile(r"(?<=\w)'(?:s|re|ve|ll|m)\b"), re.compile(r"\b(?:\w+n't|cannot)\b")
WORDS_PER_GAP = 2
_PASSED_GAP = 3.0


def root(word: str) -> str:
    """Roughly what the forms of one word share."""
    return re.sub("(?:ing|ed|ies|es|ly|e|y|s)$", "", word.removesuffix("'s"))[:6] if len(word) > 3 else word


@functools.lru_cache(maxsize=64)  # A draft is asked about again for each of its candidates.
def content_words(text: str) -> list[str]:
    """In lower case, with typos read as what was probably meant."""
    text = _CONTRACTED.sub("", _CONTRACTED_NOT.sub("not", text))
    words = ((lexicon().likely_meant(word) or word).lower() for word in WORD.findall(text))
    return [word for word in words if len(word) > 2 and word not in _FUNCTION_WORDS]


def newness_test(draft: str) -> Callable[[str], bool]:
    """Whether the first piece of a word shows it to be a content word that the draft lacks."""
    known = " " + " ".join([*content_words(draft), *WORD.findall(draft.lower())])

    def is_new(piece: str) -> bool:
        word = piece.strip().lower()
        return piece[0] == " " and len(word) > 2 and word not in _FUNCTION_WORDS and f" {root(word)}" not in known

    return is_new


def _rarity(word: str) -> float:
    """From about 0.3 for everyday words of papers to 1 for technical terms."""
    return min(1.0, max(0.3, 1.6 - 0.14 * math.log(lexicon().count(word) + 1)))


def _missing(words: list[str], others: list[str]) -> list[float]:
    left, joined, missing = Counter(map(root, others)), "".join(others), []
    for word in words:
        left[root(word)] -= 1
        if left[root(word)] < 0 and (word in others or word not in joined):
            missing.append(_rarity(word))
    return sorted(missing)


def _passed_gaps(draft: str, candidate: str, added: int) -> int:
    """Gaps that were merely deleted, with no new word there or elsewhere to stand for them."""
    deleted = [change for change in changes(draft, candidate) if not change.text.strip()]
    return max(0, sum(GAP in draft[start:end] for start, end, _ in deleted) - added)


def liberties(draft: str, candidate: str) -> float:
    """Content words lost, those added beyond what the gaps call for, and gaps passed over."""
    old, new, gaps = content_words(draft), content_words(candidate), draft.count(GAP)
    lost, added = _missing(old, new), _missing(new, old)
    unasked = added[: max(0, len(added) - WORDS_PER_GAP * gaps)]
    return sum(lost) + sum(unasked) + _PASSED_GAP * _passed_gaps(draft, candidate, len(added))
