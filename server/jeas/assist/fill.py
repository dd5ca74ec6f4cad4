"""Fill a gap: the encoder and the reviser each propose words and phrases, and the completer reads each in place.

The weights of the log-probabilities come from a logistic regression on words hidden in published papers.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from jeas.assist.checks.rules import with_right_articles
from jeas.assist.guard import refusal
from jeas.assist.lexicon import lexicon
from jeas.assist.notation import fill_prompt, spell, spell_unnumbered
from jeas.inference.search import Search, Wishes
from jeas.text.prose import GAP, WORD

if TYPE_CHECKING:
    from jeas.inference.completer import Completer
    from jeas.inference.encoder import Encoder, Word
    from jeas.inference.reviser import Reviser

MOST_FILLS, LEAST_PHRASES = 5, 2
_WINDOW = 300  # Characters that a model sees on each side.
_SEARCH = Search(width=6, max_tokens=9, margin=5.0)
_MOST_CANDIDATES, _CANDIDATE_PHRASES, _TOKENS_AFTER = 39, 29, 5
_PHRASE_HANDICAP = 1.3  # In the final order: of two fills that fit about as well, one word is the smaller guess.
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


def encoder_votes(gap: Gap, encoder: Encoder) -> tuple[Votes, Votes, Votes]:
    """Single words, pairs chosen from their first token, and pairs chosen from their second."""
    lead, after = spell(f"{gap.lead}\0{gap.after}").replace(GAP, encoder.MASK).split("\0")
    left, right = encoder.tokens(lead.rstrip())[:-1], encoder.tokens(after)[1:]
    mask, is_spaced = encoder.mask, lead.endswith(" ")

    def likeliest(*questions: tuple[list[int], int]) -> list[list[Word]]:
        """At one place of each filling. Learning to find errors has cost the tuned encoder some feel for words."""
        asked = [([*left, *filling, *right], len(left) + place) for filling, place in questions]
        answers = zip(questions, encoder.masked_words(asked, is_tuned=False), strict=True)
        return [
            [
                w
                for w in encoder.likeliest(scores, 20)
                if w.text.strip().isalpha() and (place or w.is_spaced == is_spaced)
            ]
            for (_, place), scores in answers
        ]

    def votes(fillings: Iterable[Sequence[Word]]) -> Votes:
        return {"".join(w.text for w in words).strip(): math.prod(w.probability for w in words) for words in fillings}

    words, firsts, seconds = likeliest(([mask], 0), ([mask, mask], 0), ([mask, mask], 1))
    firsts, seconds = firsts[:8], [word for word in seconds if word.is_spaced][:3]
    partners = likeliest(*(([w.token, mask], 1) for w in firsts), *(([mask, w.token], 0) for w in seconds))
    after_firsts, before_seconds = partners[: len(firsts)], partners[len(firsts) :]
    return (
        votes(zip(words)),
        votes((first, w) for first, found in zip(firsts, after_firsts, strict=True) for w in found[:6]),
        votes((w, second) for second, found in zip(seconds, before_seconds, strict=True) for w in found[:6]),
    )


def _fluency(gap: Gap, candidates: list[str], completer: Completer) -> list[float]:
    """How well each fill reads on from the words before it, and how well the next words read on from it."""
    lead, after = spell_unnumbered(gap.lead), completer.tokens(spell_unnumbered(gap.after))[:_TOKENS_AFTER]
    fills = [completer.tokens(" " * lead.endswith(" ") + fill) for fill in candidates]
    scores = completer.log_probabilities(lead.rstrip(), [(*fill, *after) for fill in fills])
    return [0.5 * sum(row[: len(fill)]) + 0.53 * sum(row[len(fill) :]) for fill, row in zip(fills, scores, strict=True)]


def fills(gap: Gap, reviser: Reviser, encoder: Encoder, completer: Completer) -> list[str]:
    """Up to five fills, best first, with room kept for phrases."""
    (words, forwards, backwards), written = encoder_votes(gap, encoder), reviser_votes(gap, reviser)

    def support(fill: str) -> float:
        word, forward, backward, own = (votes.get(fill, 0) for votes in (words, forwards, backwards, written))
        if " " in fill:
            score = 0.34 * math.log(forward + 3e-3) + 0.15 * math.log(backward + 3e-3) + 1.7
        else:
            score = 0.45 * math.log(word + 0.3 * forward + 3e-4)  # A pair of tokens may be one word.
        # Every model favours common words, so their sum would count that several times.
        commonness = sum(math.log(lexicon().count(each) + 1) for each in fill.split())
        return score + 0.1 * math.log(own + 1e-3) - 0.17 * commonness

    votes = Counter[str]()
    for source in (words, forwards, backwards, written):
        votes.update(source)
    candidates = _with_phrases(
        [fill for fill, _ in votes.most_common()], _MOST_CANDIDATES, _CANDIDATE_PHRASES, gap.takes
    )
    scores = {f: support(f) + fit for f, fit in zip(candidates, _fluency(gap, candidates, completer), strict=True)}
    distinct: dict[str, str] = {}
    for fill in sorted(scores, key=scores.__getitem__, reverse=True):
        distinct.setdefault(fill.lower(), fill)
    chosen = _with_phrases(list(distinct.values()), MOST_FILLS, LEAST_PHRASES)
    return sorted(chosen, key=lambda fill: _PHRASE_HANDICAP * (" " in fill) - scores[fill])


def _with_phrases(ranked: list[str], most: int, least_phrases: int, fits: Callable[[str], bool] = bool) -> list[str]:
    phrases = list(islice((fill for fill in ranked if " " in fill and fits(fill)), least_phrases))
    others = list(islice((fill for fill in ranked if fill not in phrases and fits(fill)), most - len(phrases)))
    return [fill for fill in ranked if fill in phrases or fill in others]


def with_gaps_filled(draft: str, reviser: Reviser) -> str | None:
    while GAP in draft:
        at = draft.index(GAP)
        if not (votes := reviser_votes(Gap.at(draft, at), reviser)):
            return None
        draft = draft[:at] + max(votes, key=votes.__getitem__) + draft[at + 1 :]
    return draft
