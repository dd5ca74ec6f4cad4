"""Fill a gap: the encoder and the reviser each propose words and phrases, and their votes are added."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from jeas.assist.checks.rules import with_right_articles
from jeas.assist.guard import refusal
from jeas.assist.lexicon import lexicon
from jeas.assist.notation import fill_prompt, spell
from jeas.inference.search import Search, Wishes
from jeas.text.prose import GAP, WORD

if TYPE_CHECKING:
    from jeas.inference.encoder import Encoder
    from jeas.inference.reviser import Reviser

MOST_FILLS, LEAST_PHRASES = 5, 2
_WINDOW = 300  # Characters that a model sees on each side.
_SEARCH = Search(width=8, max_tokens=9, margin=7.0)
_WORD_VOTE, _PAIR_VOTE = 4.0, 1.0  # The encoder's weights, beside 1 for the reviser.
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
    firsts = [w for w in encoder.likeliest(two, 12) if w.is_spaced == is_spaced and w.text.strip().isalpha()][:4]
    seconds = encoder.masked_words([([*left, first.token, mask, *right], at + 1) for first in firsts], is_tuned=False)
    pairs = {
        (first.text + second.text).strip(): first.probability * second.probability
        for first, scores in zip(firsts, seconds, strict=True)
        for second in encoder.likeliest(scores, 5)
    }
    return words, pairs


def fills(gap: Gap, reviser: Reviser, encoder: Encoder) -> list[str]:
    """Up to five fills, best first, with room kept for phrases."""
    words, pairs = encoder_votes(gap, encoder)
    total = defaultdict[str, float](float)
    for weight, votes in ((1.0, reviser_votes(gap, reviser)), (_WORD_VOTE, words), (_PAIR_VOTE, pairs)):
        for fill, probability in votes.items():
            total[fill] += weight * probability
    distinct: dict[str, str] = {}
    for fill in filter(gap.takes, sorted(total, key=total.__getitem__, reverse=True)):
        distinct.setdefault(fill.lower(), fill)
    ranked = list(distinct.values())
    phrases = [fill for fill in ranked if " " in fill][:LEAST_PHRASES]
    others = [fill for fill in ranked if fill not in phrases][: MOST_FILLS - len(phrases)]
    return [fill for fill in ranked if fill in phrases or fill in others]


def with_gaps_filled(draft: str, reviser: Reviser) -> str | None:
    while GAP in draft:
        at = draft.index(GAP)
        if not (votes := reviser_votes(Gap.at(draft, at), reviser)):
            return None
        draft = draft[:at] + max(votes, key=votes.__getitem__) + draft[at + 1 :]
    return draft
