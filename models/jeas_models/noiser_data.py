"""What the three learned noisers learn from: real drafts run backwards, and entailed sentences."""

from __future__ import annotations

import random
from collections.abc import Iterator
from pathlib import Path

from jeas.assist.lexicon import without_typos
from jeas.assist.liberties import content_words, root
from jeas.assist.notation import spell
from jeas.text.edits import changes
from jeas.text.prose import GAP, apply_edits
from jeas_models.corpus import as_prose, read_pairs, real_drafts
from jeas_models.seq2seq import Example

SPELLED_GAP = "_"


def noiser_prompt(noiser: str, sentence: str) -> str:
    return f"{noiser}: {spell(sentence).replace(GAP, SPELLED_GAP)}"


def _example(noiser: str, sentence: str, spoiled: str) -> Example:
    return Example(noiser_prompt(noiser, sentence), spell(spoiled).replace(GAP, SPELLED_GAP))


def is_slip(right: str, wrong: str) -> bool:
    """Whether a change is one of grammar: a few words, and the same content in another form."""
    roots = [[root(word) for word in content_words(side)] for side in (right, wrong)]
    return GAP not in wrong and roots[0] == roots[1] and max(len(side.split()) for side in (right, wrong)) <= 2


def examples(data: Path, rng: random.Random) -> Iterator[Example]:
    """One pass. Grammar learns from a draft's slips alone, and style from the whole draft."""
    for draft, final in real_drafts(data / "smith" / "train.jsonl"):
        draft = without_typos(draft)  # A model of subwords misspells unlike a person, so that is left to rules.
        yield _example("style", final, draft)
        edits = list(changes(final, draft))
        slips = [edit for edit in edits if is_slip(final[edit.start : edit.end], edit.text)]
        if len(slips) * 2 >= len(edits) > 0:  # Among many other changes, the alignment is a guess.
            yield _example("grammar", final, apply_edits(final, slips))
    for premise, hypothesis in read_pairs(data / "pairs" / "snli-entailment.jsonl", ("premise", "hypothesis")):
        kept, given = ({root(word) for word in content_words(side)} for side in (hypothesis, premise))
        if kept < given or (len(kept - given) == 1 and rng.random() < 0.3):  # Content dropped, not "people outdoors".
            yield _example("entailment", as_prose(premise), as_prose(hypothesis))
