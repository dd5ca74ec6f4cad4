"""The corpus has no maths or citations, so put placeholders where real manuscripts have them."""

from __future__ import annotations

import random
import re

from jeas.text.prose import CITATION, NOUN

_SYMBOL_LIKE = re.compile(r"(?<![\w.-])(?:[A-Za-z]*[a-zA-Z][A-Z][A-Za-z0-9]*|\d+(?:\.\d+)?)(?![\w%']|[.,]\d)")
_NAMED_THING = re.compile(
    r"\b(?:the|a|an|each) (?:[a-z]+ )?(?:model|function|set|value|matrix|vector|parameter|variable|graph|rate|size"
    r"|number|distribution|sequence|score|space|time|level|group|method|system|sample|word|sentence|task)(?=[ ,.])"
)
_SHORT_PHRASE = re.compile(
    r"(?<= (?:of|to|on|in|by)) (?:the|this|these) [a-z]+(?=[,.]| (?:is|are|and|in|to|for|with)\b)"
    r"|^(?:It|This|(?:The|Our|This) [a-z]+)(?= (?:is|has|can|was|[a-z]+es)\b)"
)
_ENDINGS = [
    f" in Section {NOUN}",
    f" (see Figure {NOUN})",
    f" (Table {NOUN})",
    f", as shown in {NOUN}",
    f" for all {NOUN}",
    f" when {NOUN}",
    f", where {NOUN}",
    f" with {NOUN} and {NOUN}",
    f", as in {CITATION}",
    f": {NOUN}",
    f" {NOUN}",
]
_OPENINGS = [f"If {NOUN}, ", f"For {NOUN}, ", f"Following {CITATION}, ", f"In Section {NOUN}, ", f"{NOUN} show that "]


def _at_end(sentence: str, words: str) -> str:
    return sentence[:-1] + words + "." if sentence.endswith(".") else sentence


def add_placeholders(sentence: str, rng: random.Random) -> str:
    for _ in range(rng.choice([1, 1, 2, 3])):
        kind = rng.random()
        if kind < 0.3 and (spots := list(_SYMBOL_LIKE.finditer(sentence))):
            spot = rng.choice(spots)
            sentence = sentence[: spot.start()] + NOUN + sentence[spot.end() :]
        elif kind < 0.5 and (thing := _NAMED_THING.search(sentence)) and NOUN not in sentence[thing.end() :][:2]:
            sentence = f"{sentence[: thing.end()]} {NOUN}{sentence[thing.end() :]}"
        elif kind < 0.7:
            sentence = _SHORT_PHRASE.sub(lambda found: " " * (found.start() > 0) + NOUN, sentence, count=1)
        elif kind < 0.8 and sentence[-2:-1].isalpha():
            sentence = _at_end(sentence, rng.choice(_ENDINGS))
        elif kind < 0.85 and re.match("(?:The|We|This|These) ", sentence):
            sentence = rng.choice(_OPENINGS) + sentence[0].lower() + sentence[1:]
        elif spots := list(re.finditer(r"(?<=[a-z]{4})(?=, |\.$)|(?<=[a-z]{3}s)(?= (?:and|have|are)\b)", sentence)):
            at = rng.choice(spots).start()
            sentence = f"{sentence[:at]} {CITATION}{sentence[at:]}"
    return sentence


def add_shared_placeholders(draft: str, final: str, rng: random.Random) -> tuple[str, str]:
    """Hide a symbol that both sentences hold once, or cite something at the end of both."""
    shared = [s for s in _SYMBOL_LIKE.findall(final) if draft.count(s) == final.count(s) == 1]
    if shared and NOUN not in draft + final:
        symbol = re.compile(rf"(?<![\w.]){re.escape(rng.choice(shared))}(?!\w|[.,]\d)")
        if symbol.search(draft):
            return symbol.sub(NOUN, draft), symbol.sub(NOUN, final)
    if draft.endswith(".") and final.endswith(".") and rng.random() < 0.3:
        return _at_end(draft, f" {CITATION}"), _at_end(final, f" {CITATION}")
    return draft, final
