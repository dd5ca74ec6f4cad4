"""Chain the noisers, so that a pseudo-draft has several kinds of fault at once, as a real one does."""

from __future__ import annotations

import dataclasses
import random

from jeas.text.prose import GAP
from jeas_models.noisers.learned import Decoding, LearnedNoisers
from jeas_models.noisers.rules import spoil
from jeas_models.noisers.word_choice import Choices, with_other_words


@dataclasses.dataclass(frozen=True)
class Mix:
    entailment: float = 0.03
    """The share of sentences that lose content without a gap."""
    style: float = 0.95
    """The share that is reworded."""
    grammar: float = 0.05
    """The share that gets learned errors of grammar."""
    word_choice: float = 1.7
    """How readily a word gives way to one that real drafts use for it; at 1, as often as in those drafts."""
    masking: float = 0.05
    """The share of those still without a gap that gets one or two at random."""
    slips: float = 0.6
    """Rule-based errors of grammar per sentence."""
    typos: float = 0.7
    """Misspellings per sentence."""
    noise: float = 4.5
    """How much randomness, in nats, the learned noisers are decoded with."""


def _count(mean: float, rng: random.Random) -> int:
    """Geometric, since a writer who slips once tends to slip again."""
    count = 0
    while rng.random() < mean / (1 + mean):
        count += 1
    return count


def pseudo_drafts(
    sentences: list[str], mix: Mix, learned: LearnedNoisers | None, choices: Choices, rng: random.Random
) -> list[str]:
    drafts = sentences.copy()
    for noiser, share in {"entailment": mix.entailment, "style": mix.style, "grammar": mix.grammar}.items():
        chosen = [index for index in range(len(drafts)) if rng.random() < share]
        if learned and chosen:
            spoiled = learned.spoil(noiser, [drafts[index] for index in chosen], Decoding(noise=mix.noise), rng)
            for index, draft in zip(chosen, spoiled, strict=True):
                drafts[index] = draft
    for index, (draft, sentence) in enumerate(zip(drafts, sentences, strict=True)):
        if choices:
            draft = with_other_words(draft, sentence, choices, mix.word_choice, rng)
        gaps = rng.choice([1, 1, 2]) if GAP not in draft and rng.random() < mix.masking else 0
        slips, typos = _count(mix.slips, rng), _count(mix.typos, rng)
        drafts[index] = spoil(draft, sentence, rng, gaps=gaps, slips=slips, typos=typos)
    return drafts
