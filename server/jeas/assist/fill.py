"""Fill a gap: the encoder and the reviser each propose words and phrases, and the completer reads each in place."""

from __future__ import annotations

import math
import re
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from jeas.assist.checks.rules import with_right_articles
from jeas.assist.guard import refusal
from jeas.assist.lexicon import lexicon
from jeas.assist.notation import fill_prompt, spell, spell_unnumbered
from jeas.inference.search import Search, Wishes
from jeas.text.prose import GAP, WORD

if TYPE_CHECKING:
    from jeas.inference.completer import Completer
    from jeas.inference.encoder import Encoder
    from jeas.inference.reviser import Reviser

MOST_FILLS, LEAST_PHRASES = 5, 2
_WINDOW = 300  # Characters that a model sees on each side.
_SEARCH = Search(width=6, max_tokens=9, margin=5.0)
_MOST_CANDIDATES, _TOKENS_AFTER = 24, 4
# Of log-probabilities; fitted to words hidden in published papers.
_ENCODER_WEIGHT, _REVISER_WEIGHT, _FILL_WEIGHT, _AFTER_WEIGHT = 0.42, 0.08, 0.43, 0.54
_PLAIN_WORDS = re.compile(rf"{WORD.pattern}(?:[ -]{WORD.pattern})*")

Votes = dict[str, float]


class Gap(NamedTuple):
    before: str
    after: str
    context: str = ""  # The sentences before.

    @classmethod
    def at(cls, sentence: str, index: int, context: str = "") -> Gap:
        return cls(sentence[:index][-_WINDOW:], sentence[index + 1 :][:_WINDOW], context)

    @property
    def lead(self) -> str:
        return f"{self.context} {self.before}" if self.context else self.before

    def takes(self, fill: str) -> bool:
        if not _PLAIN_WORDS.fullmatch(fill) or (not self.before and fill[0].islower() and self.after.endswith(".")):
            return False
        known = (self.lead + self.after).lower()
        if not all(lexicon().knows(word) or word.lower() in known for word in WORD.findall(fill)):
            return False
        before, after = self.before.replace(GAP, "_"), self.after.replace(GAP, "_")
        seam = " ".join([*before.split()[-1:], fill, *after.split()[:1]])
        return with_right_articles(seam) == seam and refusal(before + GAP + after, before + fill + after) is None


def reviser_votes(gap: Gap, reviser: Reviser) -> Votes:
    answers = reviser.answers(fill_prompt(gap.lead[-_WINDOW:], gap.after), _SEARCH, Wishes(gap.takes))
    return {fill: math.exp(log_probability) for fill, log_probability in reversed(answers)}


def encoder_votes(gap: Gap, encoder: Encoder) -> tuple[Votes, Votes]:
    """Single words, and pairs. Learning to find errors has cost the tuned encoder some feel for the right word."""
    lead, after = spell(f"{gap.lead}\0{gap.after}").replace(GAP, encoder.MASK).split("\0")
    left, right = encoder.tokens(lead.rstrip())[:-1], encoder.tokens(after)[1:]
    at, mask, is_spaced = len(left), encoder.mask, lead.endswith(" ")
    one, two = encoder.masked_words([([*left, mask, *right], at), ([*left, mask, mask, *right], at)], is_tuned=False)
    words = {word.text.strip(): word.probability for word in encoder.likeliest(one, 20) if word.is_spaced == is_spaced}
    firsts = [w for w in encoder.likeliest(two, 12) if w.is_spaced == is_spaced and w.text.strip().isalpha()][:5]
    seconds = encoder.masked_words([([*left, first.token, mask, *right], at + 1) for first in firsts], is_tuned=False)
    pairs = {
        (first.text + second.text).strip(): first.probability * second.probability
        for first, scores in zip(firsts, seconds, strict=True)
        for second in encoder.likeliest(scores, 6)
    }
    return words, pairs


def _fluency(gap: Gap, candidates: list[str], completer: Completer) -> list[float]:
    """How well each fill reads on from the words before it, and how well the next words read on from it."""
    lead, after = spell_unnumbered(gap.lead), completer.tokens(spell_unnumbered(gap.after))[:_TOKENS_AFTER]
    fills = [completer.tokens(" " * lead.endswith(" ") + fill) for fill in candidates]
    scores = completer.log_probabilities(lead.rstrip(), [(*fill, *after) for fill in fills])
    return [
        _FILL_WEIGHT * sum(row[: len(fill)]) + _AFTER_WEIGHT * sum(row[len(fill) :])
        for fill, row in zip(fills, scores, strict=True)
    ]


def fills(gap: Gap, reviser: Reviser, encoder: Encoder, completer: Completer) -> list[str]:
    """Up to five fills, best first, with room kept for phrases."""
    (words, pairs), written = encoder_votes(gap, encoder), reviser_votes(gap, reviser)

    def support(fill: str) -> float:
        """A pair of tokens may be one word."""
        chance = pairs.get(fill, 0) + 3e-3 if " " in fill else words.get(fill, 0) + 0.3 * pairs.get(fill, 0) + 1e-3
        return _ENCODER_WEIGHT * math.log(chance) + _REVISER_WEIGHT * math.log(written.get(fill, 0) + 1e-3)

    votes = Counter[str]()
    for source in (words, pairs, written):
        votes.update(source)
    proposed = [fill for fill, _ in votes.most_common() if gap.takes(fill)]
    candidates = _with_phrases(proposed, _MOST_CANDIDATES, _MOST_CANDIDATES // 2)
    scores = {f: support(f) + fit for f, fit in zip(candidates, _fluency(gap, candidates, completer), strict=True)}
    distinct: dict[str, str] = {}
    for fill in sorted(scores, key=scores.__getitem__, reverse=True):
        distinct.setdefault(fill.lower(), fill)
    return _with_phrases(list(distinct.values()), MOST_FILLS, LEAST_PHRASES)


def _with_phrases(ranked: list[str], most: int, least_phrases: int) -> list[str]:
    phrases = [fill for fill in ranked if " " in fill][:least_phrases]
    others = [fill for fill in ranked if fill not in phrases][: most - len(phrases)]
    return [fill for fill in ranked if fill in phrases or fill in others]


def with_gaps_filled(draft: str, reviser: Reviser) -> str | None:
    while GAP in draft:
        at = draft.index(GAP)
        if not (votes := reviser_votes(Gap.at(draft, at), reviser)):
            return None
        draft = draft[:at] + max(votes, key=votes.__getitem__) + draft[at + 1 :]
    return draft
