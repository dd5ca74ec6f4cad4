"""Find the English sentences in a run of prose."""

from __future__ import annotations

import re
from collections.abc import Iterator

from jeas.text.prose import CITATION, GAP, NOUN, WORD, Span

JAPANESE = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff61-\uff9f\U00020000-\U0003ffff"
_JAPANESE = re.compile(f"[{JAPANESE}]")
_END = re.compile(
    rf"(?<![.!?])[.!?]++[\"')\]]*{CITATION}*(?= [\"'(\[]*[A-Z0-9{NOUN}{CITATION}{GAP}]| ?[{JAPANESE}])"
    rf"|[。！？]+[」』）]*|(?<=[{JAPANESE}{NOUN}{CITATION}）)])．|(?<=[{JAPANESE}])\."
    rf"|(?<={NOUN})(?= (?:The|This|These|We|Our|Let) [a-z{NOUN}])"  # An unknown macro or a display came before.
)
_ABBREVIATION = re.compile(
    r"(?<![A-Za-z])(?:(?i:al|approx|ca|cf|ch|chap|def|e\.g|eqn?s?|figs?|i\.e|pp?|prop|refs?|resp|secs?|sect|thm|viz"
    r"|vol|vs|w\.r\.t)|Alg|App|Cor|Dr|Lem|Mrs?|Ms|Nos?|Prof|St|Tab|[A-Z]|Ph\.D)\.$"
)
# These follow an initial or "et al." only where a new sentence begins.
_OPENER = re.compile(r" (?:The|This|These|We|It|In|Our|However|They|For|Then|Thus)\b")


def split_sentences(text: str) -> Iterator[Span]:
    start = 0
    for end in [*_ends(text), len(text)]:
        sentence = text[start:end]
        if _is_english(sentence):
            yield Span(end - len(sentence.lstrip(" ")), start + len(sentence.rstrip(" ")))
        start = end


def _ends(text: str) -> Iterator[int]:
    for stop in _END.finditer(text):
        end = stop.end()
        if not _ABBREVIATION.search(text, max(0, end - 8), end) or _OPENER.match(text, end):
            yield end


def _is_english(sentence: str) -> bool:
    words = len(WORD.findall(sentence)) + sentence.count(GAP)
    if not _JAPANESE.search(sentence):
        return words > 0
    # Japanese grammar shows at the end of its sentence, however many English terms come before.
    if re.search(r"[ぁ-ん][。．.！？]*\s*$", sentence) and len(re.findall("[ぁ-ん]+", sentence)) > 1:
        return False
    return words >= 3 and 2 * words > len(_JAPANESE.findall(sentence))
