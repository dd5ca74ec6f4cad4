"""Advice on academic style that one sentence is enough for."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator

from jeas.assist.checks.fault import Fault, replacing
from jeas.assist.morphology import like
from jeas.text.document import Sentence
from jeas.text.prose import GAP, WORD
from jeas.text.unit import HALF_WIDTH

LONG_SENTENCE_WORDS = 60

# Wording: its replacements, best first.
_INFORMAL = {
    "a lot of": "many/much/a great deal of",
    "lots of": "many/much",
    "tons of": "many/much",
    "a bunch of": "several/a set of",
    "a little bit": "slightly/somewhat",
    "pretty much": "almost/largely",
    "pretty good": "fairly good",
    "pretty well": "fairly well",
    "figure out": "determine/understand",
    "figured out": "determined/found",
    "get rid of": "remove/eliminate",
    "got rid of": "removed/eliminated",
    "gonna": "going to",
    "wanna": "want to",
    "kinda": "somewhat",
    "awesome": "excellent/remarkable",
    "stuff": "material/things",
    "kids": "children",
    "and so on and so forth": "and so on",
    "by the way": "incidentally",
    "anyways": "in any case",
}
_WORDY = {
    "due to the fact that": "because",
    "owing to the fact that": "because",
    "in view of the fact that": "because/since",
    "in spite of the fact that": "although",
    "despite the fact that": "although",
    "for the reason that": "because",
    "at this point in time": "now/at present",
    "at the present time": "now/at present",
    "in the event that": "if",
    "has the ability to": "can",
    "have the ability to": "can",
    "it is possible for us to": "we can",
    "in close proximity to": "near/close to",
    "each and every": "every/each",
    "until such time as": "until",
    "during the course of": "during",
    "in a similar manner to": "like",
    "make an attempt to": "try to",
    "give consideration to": "consider",
}
_PHRASES = {"informal": _INFORMAL, "wordiness": _WORDY}
_PATTERNS = {
    item: re.compile(rf"(?<![\w-])(?:{'|'.join(phrases)})(?![\w-])", re.IGNORECASE)
    for item, phrases in _PHRASES.items()
}
_CONTRACTION = re.compile(r"\b(?:(\w+)(n't|'re|'ve|'ll|'m)|(it|that|there|here|let)('s))\b", re.IGNORECASE)
_IN_FULL = {"n't": " not", "'re": " are", "'ve": " have", "'ll": " will", "'m": " am", "'s": " is"}
_IRREGULAR = {"can't": "cannot", "won't": "will not", "shan't": "shall not", "let's": "let us", "ain't": "is not"}
_FULL_WIDTH = re.compile("[！-～、。\u3000]+")
_TO_ASCII = HALF_WIDTH | {ord("、"): ord(","), ord("。"): ord("."), 0x3000: ord(" ")}


def _contractions(text: str) -> Iterator[Fault]:
    for found in _CONTRACTION.finditer(text):
        stem, ending = filter(None, found.groups())
        full = _IRREGULAR.get(found[0].lower()) or stem + _IN_FULL[ending.lower()]
        if full.endswith(" is") and re.match(" (?:been|got|had)", text[found.end() :]):
            full = f"{stem} has"
        is_inverted = ending == "n't" and re.match(" (?:we|it|they|you|there|I)\\b", text[found.end() :])
        yield replacing("contraction", found.span(), *([] if is_inverted else [like(stem, full)]))


def wording_faults(text: str) -> list[Fault]:
    faults = [*_contractions(text)]
    for item, pattern in _PATTERNS.items():
        for found in pattern.finditer(text):
            others = _PHRASES[item][found[0].lower()].split("/")
            faults.append(replacing(item, found.span(), *(like(found[0], other) for other in others)))
    return faults


def style_faults(text: str) -> list[Fault]:
    faults, words = wording_faults(text), list(WORD.finditer(text))
    if len(words) > LONG_SENTENCE_WORDS and text[-1] == "." and ";" not in text:
        faults.append(Fault("long-sentence", 0, words[2].end(), rule="long-sentence"))
    return faults


def full_width(sentence: Sentence) -> Iterator[Fault]:
    """These are found in the source, since the prose view reads most of them as their ASCII twins."""
    source, prose = sentence.block.text, sentence.prose
    if source.isascii():
        return
    for found in _FULL_WIDTH.finditer(source, prose.starts[0], prose.ends[-1]):
        start, end = bisect.bisect(prose.ends, found.start()), bisect.bisect_left(prose.starts, found.end())
        if start >= end or GAP in prose.text[start:end]:
            continue
        text = source[prose.starts[start] : prose.ends[end - 1]].translate(_TO_ASCII)
        if text.strip() and text != found[0].translate(_TO_ASCII):
            continue  # It lies inside maths, code or Japanese.
        if text[-1] in ",.;:)" and prose.text[end : end + 1].isalpha():
            text += " "
        if text[0] == "(" and prose.text[start - 1 : start].isalnum():
            text = " " + text
        yield replacing("full-width", (start, end), text)
