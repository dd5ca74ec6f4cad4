"""Errors that the scoring model finds: those of its suspects that are sure enough."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from jeas.assist.checks.confidence import LEAST_CONFIDENCE, NON_WORD, Suspect, Weights, confidence, shipped_weights
from jeas.assist.checks.fault import Fault
from jeas.assist.checks.suspects import examine
from jeas.text.prose import TOKEN, Edit

if TYPE_CHECKING:
    from jeas.inference.encoder import Encoder

MOST_FIXES = 3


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
    return Fault(item, start, end, tuple(fixes), suspect.plainness, NON_WORD if is_non_word else "")


def sure_faults(suspects: list[Suspect], text: str, weights: Weights) -> list[Fault]:
    """One fault may cast doubt on several words. Keep the surest, and drop those that its fix clears."""
    kept: list[Suspect] = []
    for chance, suspect in sorted(((confidence(s, weights), s) for s in suspects), key=lambda pair: -pair[0]):
        left = (other.remaining[suspect.at] for other in kept if other.remaining and suspect.item != NON_WORD)
        if chance >= LEAST_CONFIDENCE and all(score > suspect.scores[suspect.at] / 2 for score in left):
            kept.append(suspect)
    faults: dict[int, Fault] = {}
    respelled = {suspect.at for suspect in suspects if suspect.item == NON_WORD}
    for suspect in sorted(kept, key=lambda suspect: suspect.item != NON_WORD):
        fault = as_fault(suspect, text)
        if misspelled := faults.get(suspect.at):  # Once respelled, it may still want a plural or an article.
            fixes = [fix for fix in fault.fixes[:1] if fix.text]
            fault = misspelled._replace(fixes=(*fixes, *misspelled.fixes)[:MOST_FIXES])
        elif suspect.item != NON_WORD and suspect.at in respelled:
            continue  # Its fix builds on a respelling that was not sure enough.
        faults[suspect.at] = fault
    return list(faults.values())


def model_faults(texts: Sequence[str], encoder: Encoder) -> list[list[Fault]]:
    weights = shipped_weights()
    examined = examine(texts, encoder, lambda suspect: confidence(suspect, weights) >= LEAST_CONFIDENCE)
    return [sure_faults(suspects, text, weights) for text, suspects in zip(texts, examined, strict=True)]
