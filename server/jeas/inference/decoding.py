"""All decoding: a tree of token sequences that share one key-value cache, and beam search over it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from jeas.inference.search import Search
from jeas.inference.session import Array, Session

Tokens = tuple[int, ...]
_ROOT = -1
_MOST_ROWS, _STEPS_PER_PRUNING = 200, 10
_ROWS_PER_RUN = 32  # Each holds a whole vocabulary's scores, and a session keeps the memory of its largest run.


def softmax(logits: Array) -> Array:
    odds: Array = np.exp(logits - logits.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


class Hypothesis(NamedTuple):
    score: float  # The log-probability, with rewards and costs.
    tokens: Tokens


class TokenTree:
    """Each sequence's last token is one row of the cache, and attends to its ancestors alone.

    So beams are never copied or reordered, and any set of sequences runs in one step.
    """

    def __init__(self, decoder: Session, context: dict[str, Array]) -> None:
        self._decoder, self._context = decoder, context
        self._cache = {
            name: np.zeros((1, shape[1], 0, shape[3]), np.float32)
            for name, shape in decoder.inputs.items()
            if name.startswith("past_")
        }
        self._rows: dict[tuple[int, int], int] = {}  # By the row of the parent, and the token.
        self.size = 0

    def path(self, sequence: Tokens) -> list[int]:
        """The rows of the longest start of `sequence` that has been run."""
        return _walk(self._rows, sequence)

    def extend(self, sequences: Sequence[Tokens], outputs: list[str]) -> list[Array]:
        """Outputs for the last token of each sequence. That token is run, and any before it that is new."""
        rows, tokens, paths, wanted = dict(self._rows), list[int](), [], []
        for sequence in sequences:
            path = _walk(rows, sequence[:-1])
            for token in sequence[len(path) :]:
                row = rows[path[-1] if path else _ROOT, token] = self.size + len(tokens)
                path = [*path, row]
                tokens.append(token)
                paths.append(path)
            wanted.append(len(tokens) - 1)
        distances = np.full((len(tokens), self.size + len(tokens)), -1)  # -1: not an ancestor
        for distance, path in zip(distances, paths, strict=True):
            distance[path] = np.arange(len(path) - 1, -1, -1)
        inputs = {"tokens": np.array([tokens]), "distances": distances, "wanted": np.array(wanted)}
        presents = [name.replace("past_", "present_") for name in self._cache]
        results = self._decoder.run(outputs + presents, inputs | self._context | self._cache)
        # Only now, so that a stopped run leaves the tree as it was.
        self._cache = dict(zip(self._cache, results[len(outputs) :], strict=True))
        self._rows, self.size = rows, self.size + len(tokens)
        return results[: len(outputs)]

    def log_probabilities(self, start: Tokens, continuations: Sequence[Tokens]) -> list[list[float]]:
        """Of each token of each continuation of `start`."""
        wanted: dict[Tokens, set[int]] = {}
        for tokens in continuations:
            for done, token in enumerate(tokens):
                wanted.setdefault(tokens[:done], set()).add(token)
        prefixes, found = list(wanted), dict[Tokens, float]()
        for first in range(0, len(prefixes), _ROWS_PER_RUN):
            batch = prefixes[first : first + _ROWS_PER_RUN]
            (rows,) = self.extend([(*start, *prefix) for prefix in batch], ["log_probabilities"])
            for prefix, row in zip(batch, rows, strict=True):
                found |= {(*prefix, token): float(row[token]) for token in wanted[prefix]}
        return [[found[tokens[: done + 1]] for done in range(len(tokens))] for tokens in continuations]

    def prune(self, *sequences: Tokens) -> None:
        """Forget all but the starts of `sequences` that have been run."""
        kept = sorted({row for sequence in sequences for row in self.path(sequence)})
        moved = {row: place for place, row in enumerate(kept)} | {_ROOT: _ROOT}
        self._cache = {name: np.take(rows, np.array(kept, int), axis=2) for name, rows in self._cache.items()}
        self._rows = {(moved[parent], token): moved[row] for (parent, token), row in self._rows.items() if row in moved}
        self.size = len(kept)


def _walk(rows: dict[tuple[int, int], int], sequence: Tokens) -> list[int]:
    path, row = [], _ROOT
    for token in sequence:
        if (row, token) not in rows:
            break
        path.append(row := rows[row, token])
    return path


class Judge(Protocol):
    def cost(self, prefix: Tokens, token: int) -> float: ...

    def accepts(self, finished: Tokens) -> bool: ...


def beam_search(tree: TokenTree, start: int, end: int, search: Search, judge: Judge) -> list[Hypothesis]:
    """Finished hypotheses, best first, without their start and end tokens."""
    beams, finished = [Hypothesis(0.0, ())], list[Hypothesis]()
    for step in range(search.max_tokens):
        sequences = [(start, *beam.tokens) for beam in beams]
        if tree.size > _MOST_ROWS and step % _STEPS_PER_PRUNING == 0:  # Every step copies the rows of dead beams too.
            tree.prune(*sequences)
        scores, tokens = tree.extend(sequences, ["top_scores", "top_tokens"])
        steps = [
            (beam.score + score + search.length_reward - judge.cost(beam.tokens, token), beam.tokens, token)
            for beam, beam_scores, beam_tokens in zip(beams, scores.tolist(), tokens.tolist(), strict=True)
            for score, token in zip(beam_scores, beam_tokens, strict=True)
        ]
        beams = []
        for total, prefix, token in sorted(steps, reverse=True):
            leader = max((hypothesis.score for hypothesis in beams[:1] + finished), default=-1e9)
            if len(beams) == search.width or total < leader - search.margin:
                break
            if token != end:
                beams.append(Hypothesis(total, (*prefix, token)))
            elif judge.accepts(prefix):  # One that is refused leaves its beam to another.
                finished.append(Hypothesis(total, prefix))
        finished.sort(reverse=True)
        if not beams or (len(finished) >= search.width and beams[0].score < finished[search.width // 2].score):
            break
    return finished
