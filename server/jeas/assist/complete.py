"""Suggest the next words: the completer's guess, drawn towards what the writer has used before."""

from __future__ import annotations

import heapq
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jeas.assist.cursor import Cursor
from jeas.assist.guard.numbers import states_a_number
from jeas.assist.lexicon import lexicon
from jeas.assist.memo import Memo
from jeas.assist.notation import spell_unnumbered
from jeas.inference.completer import Completer
from jeas.inference.decoding import Tokens, softmax
from jeas.inference.session import Array

MOST_WORDS = 8
ORDERS, _LONG_MATCH = 5, 3
# For a token that has followed the last 0, 1, ... tokens elsewhere: the weights of having done so at all,
# and of its share among the tokens that have. Then the weight of the model's own log-probability.
HABIT_WEIGHTS = np.array([[0.4, 0.21], [0.22, 0.43], [0.13, 0.45], [-0.11, 0.84], [0.49, 0.39]], np.float32)
MODEL_WEIGHT = 0.89
_PIECE = re.compile(r" ?[A-Za-z]+|[-,.]|'s")


class Piece(NamedTuple):
    """A word or mark, with the probability of the suggestion up to its end."""

    text: str
    probability: float


class Habits:
    """The project's own n-grams."""

    def __init__(self, tokens: Array, vocabulary_size: int) -> None:
        self._tokens, self._size = tokens, vocabulary_size

    def followers(self, sequence: Tokens) -> Iterator[tuple[Array, Array]]:
        """For ever longer ends of `sequence`, the tokens that have followed it, and their shares."""
        counts = np.bincount(self._tokens, minlength=self._size)
        spots = np.arange(len(self._tokens))
        for order in range(min(ORDERS, len(sequence) + 1)):
            if order:
                spots = spots[(self._tokens[spots - order] == sequence[-order]) & (spots >= order)]
                tokens, counts = np.unique(self._tokens[spots], return_counts=True)
                yield tokens, counts / (len(spots) + 1)
            else:
                yield (tokens := counts.nonzero()[0]), np.log(counts[tokens]) / 4


class Suggester:
    def __init__(self, completer: Completer) -> None:
        self.completer = completer
        self._sentences = Memo[str, list[int]](100_000)
        self._habits: tuple[list[str], Habits] | None = None

    def _tokens(self, sentence: str) -> list[int]:
        if sentence not in self._sentences:
            return self._sentences.keep(sentence, self.completer.tokens(" " + spell_unnumbered(sentence)))
        return self._sentences[sentence]

    def habits(self, sentences: list[str]) -> Habits:
        if not self._habits or self._habits[0] != sentences:
            tokens = np.fromiter(itertools.chain.from_iterable(map(self._tokens, sentences)), int)
            self._habits = sentences, Habits(tokens, len(self.completer.texts))
        return self._habits[1]

    def context(self, sentences: list[str]) -> Tokens:
        return self.completer.START, *itertools.chain.from_iterable(map(self._tokens, sentences))

    def prompt(self, cursor: Cursor) -> tuple[Tokens, str]:
        """The tokens before the word being typed, and that word so far, with its space."""
        text = " " + cursor.typed
        partial = found[0] if (found := re.search(r" ?[A-Za-z]*$", text)) else ""
        return (*self.context(cursor.context), *self.completer.tokens(text.removesuffix(partial))), partial

    def _next(self, sequence: Tokens, habits: Habits) -> Array:
        scores = MODEL_WEIGHT * self.completer.next_token(sequence)
        followers = list(habits.followers(sequence))
        for (seen, share), (tokens, shares) in zip(HABIT_WEIGHTS, followers, strict=False):
            scores[tokens] += seen + share * shares
        odds = softmax(scores)
        # No weight can lift a coined term that the model finds all but impossible, so a long match sets a floor.
        for tokens, shares in followers[_LONG_MATCH:]:
            odds[tokens] = np.maximum(odds[tokens], shares**2)
        odds /= odds.sum()
        return odds

    def _through_typed(self, prompt: Tokens, partial: str, habits: Habits) -> tuple[Tokens, str, float]:
        """The likeliest tokens that agree with a half-typed word, what they add to it, and how sure that is."""
        completer, total = self.completer, 1e-30
        best: tuple[float, Tokens, str] = 0.0, prompt, ""
        waiting = [(-1.0, prompt, partial)]
        for _ in range(5):
            # What follows a piece of a word is seldom the rest of what was typed, so most pieces need no look.
            if not waiting or -waiting[0][0] < 2 * best[0]:
                break
            chance, sequence, rest = heapq.heappop(waiting)
            chances = -chance * self._next(sequence, habits)
            for token in completer.shorter_than(rest):
                heapq.heappush(waiting, (-chances[token], (*sequence, token), rest[len(completer.texts[token]) :]))
            if len(agreeing := completer.starting_with(rest)):
                total += chances[agreeing].sum()
                token = int(agreeing[chances[agreeing].argmax()])
                best = max(best, (float(chances[token]), (*sequence, token), completer.texts[token][len(rest) :]))
        return best[1], best[2], float(best[0] / total)

    def pieces(self, cursor: Cursor, least: float) -> Iterator[Piece]:
        """The likeliest continuation, for as long as its probability is at least `least`."""
        completer, habits = self.completer, self.habits(cursor.elsewhere)
        sequence, text, probability = self._through_typed(*self.prompt(cursor), habits)
        for _ in range(4 * MOST_WORDS):
            if probability < least or (text and not _PIECE.fullmatch(text)):
                return
            chances = self._next(sequence, habits)
            token = int(chances.argmax())
            if text and not (completer.continues_word[token] and text[-1].isalpha()):
                goes_on = float(chances @ completer.continues_word) if text[-1].isalpha() else 0.0
                yield Piece(text, probability * (1 - goes_on))
                text = ""
            sequence, text, probability = (
                (*sequence, token),
                text + completer.texts[token],
                probability * float(chances[token]),
            )

    def suggest(self, cursor: Cursor) -> str:
        return suggestion_from(self.pieces(cursor, least_probability(12, cursor.typed.endswith(" "))), cursor)


def least_probability(length: int, opens_word: bool) -> float:
    """A long word saves more typing, and so does a whole one, so each is worth a greater risk."""
    return (3.3 if opens_word else 4.9) / (length + 12)


def suggestion_from(pieces: Iterator[Piece], cursor: Cursor) -> str:
    """Take pieces while they are likely enough, and neither invent anything nor repeat what follows."""
    upcoming, suggestion = re.findall(r"\w+|\S", cursor.following.lower())[:1], ""
    for text, probability in itertools.islice(pieces, MOST_WORDS):
        word = re.split(r"[^A-Za-z']", cursor.typed + suggestion + text)[-1]
        opens_word = not suggestion and cursor.typed.endswith(" ")
        if probability < least_probability(len(text), opens_word) or [text.strip().lower()] == upcoming:
            break
        if word and (word == "X" or states_a_number(word) or not _is_word(word, cursor)):
            break
        suggestion += text
        if text == ".":
            suggestion = suggestion[:-1] if upcoming else suggestion
            break
    suggestion = suggestion.removesuffix("-")
    return suggestion if re.search("[A-Za-z]", suggestion) else ""


def _is_word(word: str, cursor: Cursor) -> bool:
    """A name or a new term must be the writer's own: the model's would be an invented reference."""
    if word.lower() in lexicon().counts and (word.islower() or lexicon().count(word) > 100):
        return True
    return word in cursor.typed[: -len(word)] or any(word in sentence for sentence in cursor.elsewhere)
