"""What a sentence claims stays: whether, how surely, how much, which way, and of what against what."""

from __future__ import annotations

import functools
import re

from jeas.assist.guard.names import names
from jeas.assist.liberties import content_words, root
from jeas.text.edits import changes
from jeas.text.prose import GAP

_NEGATION = re.compile(
    r"\b(?:no|not|never|none|neither|nothing|nobody|nowhere|without|cannot|hardly|rarely|unable|non|\w+n't"
    r"|dont|doesnt|didnt|cant|isnt)\b",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(?:may|might|maybe|perhaps|possibl[ey]|probabl[ey]|likely|seems?|appears? to|suggests?|tends? to|approximately"
    r"|roughly|almost|nearly|often|usually|sometimes|typically|generally|at (?:least|most)"
    r"|partly|partially|slightly)\b",
    re.IGNORECASE,
)
_SOFT_WORD = re.compile(
    r"\b(?:can|could|would|about|around|most|mostly|potential\w*|indicates?|up to|part|somewhat)\b",
    re.IGNORECASE,
)
_NEARLY_NOT = re.compile(r"\b(?:hardly|rarely|seldom|barely|scarcely)\b", re.IGNORECASE)
_LITTLE = re.compile(r"\b(?:little|few|almost|rare|much|often)\b", re.IGNORECASE)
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
_CHANGE = re.compile(r"\b(?:increas|decreas|reduc|declin)", re.IGNORECASE)
_MORE_OR_LESS = re.compile(
    "|".join(side.pattern for sides in _OPPOSITES[:3] for side in sides)
    + r"|\b(?:rais|add|expan|enhanc|boost|up\b|down\b|cut|los[eit]|alleviat|mitigat|sav|shr[iau]nk|scal|exten)",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"\b(?:(?<!rather )(?<!other )than|outperform\w*|superior|inferior|surpass\w*)\b", re.IGNORECASE
)
_LOOSE_COMPARISON = re.compile(
    r"\b(?:compar\w+|(?:sup|inf)erior\w*|over|under|above|below|exceed\w*|beyond|beats?|more|less|improv\w+|excel\w*"
    r"|within|at (?:least|most)|worse|best|from|against"
    r"|(?:bett|high|low|larg|small|fast|slow|long|short|few|great|bigg|strong|weak)er)\b",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(
    r"\b(?:significant|substantial|dramatic|considerabl|consistently|remarkabl|always|prove[sd]?\b|guarantee)",
    re.IGNORECASE,
)
_PLAIN_EMPHASIS = re.compile(
    r"\b(?:very|much|far|great|big|larg|huge|high|lot|many|qui[ct]|drastic|important|mean|sure|ensur|all\b|every"
    r"|strong|clear|extrem|constant|proof|serious|wide|major|notabl|overwhelm)",
    re.IGNORECASE,
)
_CAUSE = re.compile(r"\b(?:because|since|due to|therefore|thus|hence|consequently|caus(?:es?|ed|ing))\b", re.IGNORECASE)
_LOOSE_CAUSE = re.compile(
    r"\b(?:(?:so|as|for|by|from|then|why)\b|reason|result|owing|thanks|according|lead|led|mak|made|bring|way|thereby)",
    re.IGNORECASE,
)
_MOST_WORDS_DROPPED = 2


def reverses_a_negation(draft: str, candidate: str) -> bool:
    return len(_NEGATION.findall(draft)) != len(_NEGATION.findall(candidate))


def _loses(strict: re.Pattern[str], loose: re.Pattern[str], old: str, new: str) -> bool:
    """Whether `old` says something in so many words, and `new` does not say it even loosely."""
    return bool(strict.search(old)) and not strict.search(new) and not loose.search(new)


def _adds(strict: re.Pattern[str], loose: re.Pattern[str], draft: str, candidate: str) -> bool:
    """A gap may stand for anything; and a misspelled word is read as what was meant."""
    return GAP not in draft and _loses(strict, loose, candidate, " ".join([draft, *content_words(draft)]))


def drops_a_hedge(draft: str, candidate: str) -> bool:
    return _loses(_HEDGE, _SOFT_WORD, draft, candidate) or _loses(_NEARLY_NOT, _LITTLE, draft, candidate)


def adds_emphasis(draft: str, candidate: str) -> bool:
    """A word such as "significantly" is a claim of its own, so only a gap at that very place may stand for one."""
    if not _EMPHASIS.search(candidate):
        return False
    outside = " ".join(text for start, end, text in changes(draft, candidate) if GAP not in draft[start:end])
    return _adds(_EMPHASIS, _PLAIN_EMPHASIS, draft.replace(GAP, ""), outside)


def adds_a_cause(draft: str, candidate: str) -> bool:
    return _adds(_CAUSE, _LOOSE_CAUSE, draft, candidate)


@functools.lru_cache(maxsize=16)
def _directions(text: str) -> list[list[int]]:
    return [[len(side.findall(text)) for side in sides] for sides in _OPPOSITES]


def changes_direction(draft: str, candidate: str) -> bool:
    for (one, other), (new_one, new_other) in zip(_directions(draft), _directions(candidate), strict=True):
        if (new_one - one) * (new_other - other) < 0:
            return True
    return _loses(_CHANGE, _MORE_OR_LESS, draft, candidate) or _adds(_CHANGE, _MORE_OR_LESS, draft, candidate)


def _compared(text: str) -> tuple[set[str], set[str]]:
    """What stands only before a sentence's one comparison, and what only after it."""
    sides = _COMPARISON.split(text)
    if len(sides) != 2:
        return set(), set()
    before, after = ({*names(side), *re.findall(r"\b(?:our|baseline)", side.lower())} for side in sides)
    return before - after, after - before


def changes_a_comparison(draft: str, candidate: str) -> bool:
    (old_before, old_after), (new_before, new_after) = _compared(draft), _compared(candidate)
    is_turned_round = bool(old_before & new_after and old_after & new_before)
    patterns = _COMPARISON, _LOOSE_COMPARISON
    return is_turned_round or _loses(*patterns, draft, candidate) or _adds(*patterns, draft, candidate)


def drops_content(draft: str, candidate: str) -> bool:
    """A clause left out, with no other words in its place."""
    old, new = ({*map(root, content_words(text))} for text in (draft, candidate))
    return len(old - new) - len(new - old) > _MOST_WORDS_DROPPED
