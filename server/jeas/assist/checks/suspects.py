"""Examine sentences with the scoring model: suspect a word, propose repairs, and see whether the best one helps."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from jeas.assist.checks.candidates import candidates
from jeas.assist.checks.confidence import NON_WORD, Suspect
from jeas.assist.lexicon import PREFIX, lexicon
from jeas.assist.morphology import confused_with
from jeas.assist.repairs import ITEMS, REPAIRS, Token, error_scores, render, tokenise
from jeas.text.prose import GAP, PLACEHOLDERS

if TYPE_CHECKING:
    from jeas.inference.encoder import Encoder
    from jeas.inference.session import Array

_LEAST_SCORE, _LEAST_REPAIR_SHARE = 0.3, 0.1
# Another tense or number is often just as good English, and says something else. So these take a surer model.
_SCORE_FOR_CHOICES = {"inflect VBD": 0.8, "inflect NN": 0.65, "inflect NNS": 0.65}
_PLAIN_SLIP, _LEAST_FIT = 1.5, -7.0  # The speller's cost; nats.
_FIT_WEIGHT, _COST_WEIGHT = 0.4, 2.5
_FIT_CONTEXT = 12  # Tokens on each side.
_SWAPS = ("respell", "family", "confused", "inflect", "replace")  # Repairs that put one word for another.


def _judge(encoder: Encoder, sentences: Sequence[Sequence[Token]]) -> list[tuple[Array, Array]]:
    return encoder.judge([render(tokens) for tokens in sentences])


def doubts(text: str, encoder: Encoder) -> list[tuple[str, float]]:
    """Each token, and how sure the scoring model is that it is wrong."""
    ((items, _),) = _judge(encoder, [tokens := tokenise(text)])
    return [(token.text, score) for token, score in zip(tokens, error_scores(items), strict=True)]


def _fit(encoder: Encoder, suspects: Sequence[Suspect], options: Sequence[list[str]]) -> list[dict[str, float]]:
    """The log-probability of each option in its suspect's place, with as many masks as it has pieces."""
    questions, asked = [], []
    for index, (suspect, texts) in enumerate(zip(suspects, options, strict=True)):
        text, starts = render(suspect.tokens)
        start, word = starts[suspect.at], suspect.tokens[suspect.at]
        first, *left = encoder.tokens(text[:start].rstrip())[:-1]
        *right, last = encoder.tokens(text[start + len(word.text) :])[1:]
        left, right = [first, *left[-_FIT_CONTEXT:]], [*right[:_FIT_CONTEXT], last]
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
        if not suspect.fixes:
            continue
        best = suspect.best.text
        suspect.fit, suspect.gain = fit.get(best, 0), fit[best] - fit.get(suspect.word, 0) if best in fit else 0
        if suspect.item == NON_WORD:
            suspect.unlikeness = dict(lexicon().corrections(suspect.word, 10)).get(best.lower(), 0)
        elif suspect.item == "spelling" and best in confused_with(suspect.word):
            suspect.item = "word-choice"
    return [suspect for suspect in suspects if suspect.fixes]


def _is_plain_slip(word: str) -> bool:
    """The commonest slips are so common in the encoder's own reading that it takes them for words."""
    is_coined = (stem := PREFIX.sub("", word.lower())) != word.lower() and len(stem) > 3 and lexicon().knows(stem)
    return len(word) > 3 and not is_coined and any(cost < _PLAIN_SLIP for _, cost in lexicon().corrections(word, 1))


def _non_words(index: int, tokens: list[Token], items: Array) -> Iterator[Suspect]:
    scores = error_scores(items)
    for at, (word, _) in enumerate(tokens):
        is_unknown = word.isalpha() and len(word) > 1 and word[1:].islower() and not lexicon().knows(word)
        if is_unknown and (scores[at] >= _LEAST_SCORE or ((word.islower() or at == 0) and _is_plain_slip(word))):
            yield Suspect(index, tokens, scores, at, NON_WORD, {"respell": 1.0})


def _known_words(index: int, tokens: list[Token], items: Array, repairs: Array) -> Iterator[Suspect]:
    for at, score in enumerate(scores := error_scores(items)):
        word = tokens[at].text
        if score < _LEAST_SCORE or (word.replace(" ", "").isalpha() and not lexicon().knows(word)):
            continue
        likely = {
            name: share
            for name, share in zip(REPAIRS, repairs[at].tolist(), strict=True)
            if share > _LEAST_REPAIR_SHARE and score >= _SCORE_FOR_CHOICES.get(name, 0)
        }
        # What a placeholder or a gap stands for is unknown, and so is the grammar next to it.
        if likely and not any(token.text in PLACEHOLDERS + GAP for token in tokens[max(0, at - 1) : at + 2]):
            suspect = Suspect(index, tokens, scores, at, ITEMS[items[at].argmax()], likely)
            suspect.gain *= any(repair.split()[0] in _SWAPS for repair in likely)
            yield suspect


def _try_best_fixes(encoder: Encoder, suspects: list[Suspect]) -> None:
    fixed = [suspect.best.applied(suspect.tokens, suspect.at) for suspect in suspects]
    for suspect, tokens, (items, _) in zip(suspects, fixed, _judge(encoder, fixed), strict=True):
        scores, at = error_scores(items), suspect.at
        rest = len(tokens) - len(suspect.tokens) + at + suspect.best.width
        suspect.remaining = [*scores[:at], *[max(scores[at:rest], default=0)] * suspect.best.width, *scores[rest:]]


def examine(texts: Sequence[str], encoder: Encoder, has_a_chance: Callable[[Suspect], bool]) -> list[list[Suspect]]:
    """The suspects of each text. Spelling comes first, since grammar can only be judged among real words."""
    sentences = [tokenise(text) for text in texts]
    judged = _judge(encoder, sentences)
    misspelled = _propose(
        encoder, [s for i, (items, _) in enumerate(judged) for s in _non_words(i, sentences[i], items)]
    )
    mended = [s for s in misspelled if s.scores[s.at] >= _LEAST_SCORE or s.fit > _LEAST_FIT]
    for suspect in mended:
        sentences[suspect.sentence] = tokens = sentences[suspect.sentence].copy()
        tokens[suspect.at] = tokens[suspect.at]._replace(text=suspect.best.text)
    changed = sorted({suspect.sentence for suspect in mended})
    for index, again in zip(changed, _judge(encoder, [sentences[index] for index in changed]), strict=True):
        judged[index] = again
    suspects = [s for i, both in enumerate(judged) for s in _known_words(i, sentences[i], *both)]
    suspects = list(filter(has_a_chance, _propose(encoder, list(filter(has_a_chance, suspects)))))
    _try_best_fixes(encoder, suspects)
    found: list[list[Suspect]] = [[] for _ in texts]
    for suspect in misspelled + suspects:
        found[suspect.sentence].append(suspect)
    return found
