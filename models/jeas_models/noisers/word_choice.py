"""The words that writers use in place of the published ones, such as "use" for "employ".

The small model behind the style noiser reorders and drops words, but seldom finds another word.
"""

from __future__ import annotations

import json
import random
from collections import Counter, defaultdict
from pathlib import Path

from jeas.assist.guard import refusal
from jeas.assist.liberties import content_words, root
from jeas.text.prose import WORD
from jeas_models.corpus import Pair

Choices = dict[str, dict[str, float]]  # For a published word, the chance of each stand-in.
_FILE = "word-choices.json"
_ROUNDS, _LEAST_USES = 8, 1.2


def _unmatched(words: list[str], others: list[str]) -> list[str]:
    return [word for word in words if root(word) not in map(root, others)]


def learn(pairs: list[Pair]) -> Choices:
    """IBM model 1, between the words that only the final has and those that only the draft has."""
    sides = [[content_words(side) for side in pair] for pair in pairs]
    swaps = [(_unmatched(draft, final), ["", *_unmatched(final, draft)]) for draft, final in sides]
    occurrences = Counter(word for _, final in sides for word in final) + Counter({"": len(pairs)})
    uses = defaultdict[tuple[str, str], float](lambda: 1.0)
    for _ in range(_ROUNDS):
        before, uses = uses, defaultdict(float)
        for added, lost in swaps:
            for other in added:
                weights = [before[word, other] / (occurrences[word] + 5) for word in lost]
                for word, weight in zip(lost, weights, strict=True):
                    uses[word, other] += weight / sum(weights)
    choices: Choices = {}
    for (word, other), count in sorted(uses.items()):
        if word and count >= _LEAST_USES:
            choices.setdefault(word, {})[other] = round(count / occurrences[word], 3)
    return choices


def save(choices: Choices, run: Path) -> None:
    (run / _FILE).write_text(json.dumps(choices, separators=(",", ":")) + "\n", encoding="utf-8")


def load(run: Path) -> Choices:
    return dict(json.loads((run / _FILE).read_bytes()))


def with_other_words(draft: str, final: str, choices: Choices, readiness: float, rng: random.Random) -> str:
    for found in reversed([*WORD.finditer(draft)]):
        others = choices.get(found[0].lower(), {}) if found[0] in final else {}
        if rng.random() < readiness * sum(others.values()):
            (other,) = rng.choices(list(others), list(others.values()))
            changed = draft[: found.start()] + (other.title() if found[0].istitle() else other) + draft[found.end() :]
            draft = changed if refusal(changed, final) is None else draft
    return draft
