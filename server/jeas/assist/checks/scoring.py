"""Errors that the scoring model finds: it suspects a word, proposes repairs, and keeps those that prove better."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from jeas.assist.checks.candidates import Candidate, candidates
from jeas.assist.checks.fault import Fault
from jeas.assist.lexicon import lexicon
from jeas.assist.morphology import confused_with
from jeas.assist.repairs import ITEMS, REPAIRS, Token, render, tokenise
from jeas.text.prose import GAP, PLACEHOLDERS, TOKEN, Edit

if TYPE_CHECKING:
    from jeas.inference.encoder import Encoder
    from jeas.inference.session import Array

MOST_FIXES = 3
NON_WORD = "non-word"  # A misspelling that is no word at all has a threshold of its own.
_LEAST_SCORE, _LEAST_REPAIR_SHARE, _NEAR_MISS_SCORE = 0.4, 0.1, 0.88
_FIT_WEIGHT, _COST_WEIGHT = 0.4, 2.5
_SWAPS = ("respell", "family", "confused", "inflect", "replace")  # Repairs that put one word for another.


@dataclass
class Suspect:
    sentence: int
    tokens: list[Token]
    at: int
    item: str
    score: float
    repairs: dict[str, float]
    fixes: dict[Candidate, float] = field(default_factory=dict)  # Each with its chance of being the right one.
    gain: float = 0.0  # By how many nats the masked-word head prefers the best fix to the typed word.
    remaining: Sequence[float] = ()  # Each word's score once the best fix is made.

    @property
    def word(self) -> str:
        return self.tokens[self.at].text

    @property
    def best(self) -> Candidate:
        return max(self.fixes, key=self.fixes.__getitem__)


def _judge(encoder: Encoder, sentences: Sequence[Sequence[Token]]) -> list[tuple[Array, Array]]:
    return encoder.judge([render(tokens) for tokens in sentences])


def _fit(encoder: Encoder, suspects: Sequence[Suspect], options: Sequence[list[str]]) -> list[dict[str, float]]:
    """The log-probability of each option in its suspect's place, with as many masks as it has pieces."""
    questions, asked = [], []
    for index, (suspect, texts) in enumerate(zip(suspects, options, strict=True)):
        text, starts = render(suspect.tokens)
        start, word = starts[suspect.at], suspect.tokens[suspect.at]
        left, right = encoder.tokens(text[:start].rstrip())[:-1], encoder.tokens(text[start + len(word.text) :])[1:]
        pieces = {option: encoder.tokens(" " * (start > 0 and word.is_spaced) + option)[1:-1] for option in texts}
        for count in {len(tokens) for tokens in pieces.values()}:
            for offset in range(count):
                questions.append(((*left, *[encoder.mask] * count, *right), len(left) + offset))
                asked.append(
                    (index, {option: tokens[offset] for option, tokens in pieces.items() if len(tokens) == count})
                )
    fits = [dict.fromkeys(texts, 0.0) for texts in options]
    for (index, wanted), scores in zip(asked, encoder.masked_words(questions), strict=True):
        for option, token in wanted.items():
            fits[index][option] += float(scores[token])
    return fits


def _propose(encoder: Encoder, suspects: list[Suspect]) -> list[Suspect]:
    """Give each suspect its fixes. Within one kind of repair, the masked-word head and likeness decide."""
    proposals = [{repair: candidates(s.tokens, s.at, repair) for repair in s.repairs} for s in suspects]
    options = []
    for suspect, proposal in zip(suspects, proposals, strict=True):
        swaps = [c.text for repair, found in proposal.items() if repair.split()[0] in _SWAPS for c in found]
        options.append([*swaps, suspect.word] if swaps and suspect.item != NON_WORD else swaps)
    for suspect, proposal, fit in zip(suspects, proposals, _fit(encoder, suspects, options), strict=True):
        for repair, found in proposal.items():
            weights = [math.exp(_FIT_WEIGHT * fit.get(c.text, 0) - _COST_WEIGHT * c.cost) for c in found]
            for candidate, weight in zip(found, weights, strict=True):
                share = suspect.repairs[repair] * weight / sum(weights)
                fix = candidate._replace(cost=0.0)  # Two kinds of repair may arrive at the same words.
                suspect.fixes[fix] = suspect.fixes.get(fix, 0) + share
        if suspect.item == "spelling" and suspect.fixes and suspect.best.text in confused_with(suspect.word):
            suspect.item = "word-choice"
        if suspect.fixes and suspect.best.text in fit:
            suspect.gain = fit[suspect.best.text] - fit.get(suspect.word, 0)
    return [suspect for suspect in suspects if suspect.fixes]


def _misspellings(index: int, tokens: list[Token], items: Array) -> list[Suspect]:
    found = []
    for at, (word, _) in enumerate(tokens):
        if word.isalpha() and len(word) > 1 and word[1:].islower() and not lexicon().knows(word):
            # The commonest slips are so common in the encoder's own reading that it takes them for words.
            is_near_miss = len(word) > 5 and (word.islower() or at == 0) and lexicon().is_near_miss(word)
            if (score := min(1.0, max(float(items[at].sum()), _NEAR_MISS_SCORE * is_near_miss))) >= _LEAST_SCORE:
                found.append(Suspect(index, tokens, at, NON_WORD, score, {"respell": 1.0}))
    return found


def _suspects(index: int, tokens: list[Token], judged: tuple[Array, Array]) -> list[Suspect]:
    items, repairs = judged
    found = []
    for at, score in enumerate(items.sum(axis=1).clip(max=1).tolist()):
        item, word = ITEMS[items[at].argmax()], tokens[at].text
        if score < _LEAST_SCORE or (word.isalpha() and not lexicon().knows(word)):
            continue
        # What a placeholder or a gap stands for is unknown, and so is the grammar next to it.
        if not any(token.text in PLACEHOLDERS + GAP for token in tokens[max(0, at - 1) : at + 2]):
            likely = {name: p for name, p in zip(REPAIRS, repairs[at].tolist(), strict=True) if p > _LEAST_REPAIR_SHARE}
            found.append(Suspect(index, tokens, at, item, score, likely))
    return found


def _try_best_fixes(encoder: Encoder, suspects: list[Suspect]) -> None:
    fixed = [suspect.best.applied(suspect.tokens, suspect.at) for suspect in suspects]
    for suspect, tokens, (items, _) in zip(suspects, fixed, _judge(encoder, fixed), strict=True):
        scores, at = items.sum(axis=1).clip(max=1).tolist(), suspect.at
        rest = len(tokens) - len(suspect.tokens) + at + suspect.best.width
        suspect.remaining = [*scores[:at], *[max(scores[at:rest], default=0)] * suspect.best.width, *scores[rest:]]


def examine(texts: Sequence[str], encoder: Encoder) -> list[Suspect]:
    """Spelling comes first, since grammar can only be judged among real words."""
    sentences = [tokenise(text) for text in texts]
    judged = _judge(encoder, sentences)
    unknown = [s for i, tokens in enumerate(sentences) for s in _misspellings(i, tokens, judged[i][0])]
    misspelled = _propose(encoder, unknown)
    for suspect in misspelled:
        sentences[suspect.sentence] = tokens = sentences[suspect.sentence].copy()
        tokens[suspect.at] = tokens[suspect.at]._replace(text=suspect.best.text)
    mended = sorted({suspect.sentence for suspect in misspelled})
    for index, again in zip(mended, _judge(encoder, [sentences[index] for index in mended]), strict=True):
        judged[index] = again
    taken = {(suspect.sentence, suspect.at) for suspect in misspelled}
    suspects = [s for i, tokens in enumerate(sentences) for s in _suspects(i, tokens, judged[i])]
    suspects = _propose(encoder, [suspect for suspect in suspects if (suspect.sentence, suspect.at) not in taken])
    _try_best_fixes(encoder, suspects)
    return misspelled + suspects


def confidence(suspect: Suspect) -> float:
    """The chance that the word is wrong and the best fix right. A fix that leaves doubt nearby counts for less."""
    share, at = suspect.fixes[suspect.best], suspect.at
    if suspect.item == NON_WORD:
        return float(suspect.score * share**0.3)
    nearby = max(suspect.remaining[max(0, at - 1) : at + 2])
    chance = suspect.score * share * (1 - suspect.remaining[at]) * (1 - 0.7 * nearby)
    odds = math.exp(0.2 * (min(8, max(-4, suspect.gain)) - 3)) if suspect.gain else 1
    return chance * odds / (chance * odds + 1 - chance)


def as_fault(suspect: Suspect, text: str) -> Fault:
    spans = [found.span() for found in TOKEN.finditer(text)]
    start, end = spans[suspect.at]
    ranked = sorted(suspect.fixes, key=suspect.fixes.__getitem__, reverse=True)[:MOST_FIXES]
    fixes = []
    for fix in (fix for fix in ranked if suspect.fixes[fix] > 0.03 * suspect.fixes[suspect.best]):
        if fix.text:
            fixes.append(Edit(start, spans[suspect.at + fix.width - 1][1], fix.text))
        elif suspect.tokens[suspect.at].is_spaced:
            fixes.append(Edit(start - 1, end, ""))
        else:
            fixes.append(Edit(start, end + (text[start].isalpha() and text[end : end + 1] == " "), ""))
    is_non_word = suspect.item == NON_WORD
    item = "spelling" if is_non_word else suspect.item
    return Fault(item, start, end, tuple(fixes), confidence(suspect), NON_WORD if is_non_word else "")


def distinct(suspects: list[Suspect]) -> list[Suspect]:
    """One fault may cast doubt on several words. Keep the surest, and drop those that its fix clears."""
    kept: dict[int, list[Suspect]] = {}
    for suspect in sorted(suspects, key=confidence, reverse=True):
        others = kept.setdefault(suspect.sentence, [])
        if suspect.item == NON_WORD or all(o.remaining[suspect.at] > suspect.score / 2 for o in others if o.remaining):
            others.append(suspect)
    return [suspect for others in kept.values() for suspect in others]


def model_faults(texts: Sequence[str], encoder: Encoder, thresholds: Mapping[str, float]) -> list[list[Fault]]:
    faults: list[list[Fault]] = [[] for _ in texts]
    for suspect in distinct([s for s in examine(texts, encoder) if confidence(s) >= thresholds[s.item]]):
        faults[suspect.sentence].append(as_fault(suspect, texts[suspect.sentence]))
    return faults
