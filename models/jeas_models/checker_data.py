"""What the scoring model learns from: pseudo-negatives, clean prose, and the local faults of real drafts."""

from __future__ import annotations

import difflib
import itertools
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy

from jeas.assist.lexicon import lexicon
from jeas.assist.morphology import VERB_FORMS, confused_with, family, inflect
from jeas.assist.notation import spell_placeholder
from jeas.assist.repairs import ARTICLES, BE, PREPOSITIONS, REPAIRS, tokenise
from jeas.text.prose import GAP, PLACEHOLDERS
from jeas_models.corpus import passages, smith_pairs
from jeas_models.noisers.placeholders import add_placeholders
from jeas_models.noisers.slips import Word, add_slips

TAGGER = "en_core_web_sm"
_DEBRIS = re.compile(r" [,.;)]|\(\)|\( |,[A-Za-z]|^[a-z]")  # Left where extraction dropped a formula or citation.


def tagged(sentences: Iterable[str], tagger: str) -> Iterator[list[Word]]:
    pipeline = spacy.load(tagger, enable=["tok2vec", "tagger"])
    tokens, again = itertools.tee(map(tokenise, sentences))
    spelled = ([spell_placeholder(t, 1) if t in PLACEHOLDERS else t for t, _ in sentence] for sentence in again)
    documents = pipeline.pipe(spacy.tokens.Doc(pipeline.vocab, words) for words in spelled)
    for sentence, document in zip(tokens, documents, strict=True):
        yield [Word(*token, word.tag_) for token, word in zip(sentence, document, strict=True)]


def _fragment(words: list[Word], rng: random.Random) -> list[Word]:
    """A noun phrase, as headings, captions, items and cells hold. They need no article, capital or stop."""
    start = next((at for at, word in enumerate(words) if word.tag in ("JJ", "NN", "NNS")), 0)
    phrase = [*itertools.takewhile(lambda word: word.tag[:2] in ("JJ", "NN", "IN", "DT", "HY", "CC"), words[start:])]
    while phrase and not phrase[-1].tag.startswith("NN"):
        phrase.pop()
    style = rng.random()
    for at, word in enumerate(phrase):
        if style < 0.75 and (at == 0 or (style < 0.25 and len(word.text) > 3)):
            word.text = word.text[0].upper() + word.text[1:]
    return phrase or words


def pseudo_negatives(data: Path, count: int, tagger: str, rng: random.Random) -> Iterator[list[Word]]:
    whole = (sentence for _, sentence in passages(data, rng, max_words=32) if not _DEBRIS.search(sentence))
    published = itertools.islice(whole, count)
    for words in tagged((add_placeholders(s, rng) if rng.random() < 0.3 else s for s in published), tagger):
        if rng.random() < 0.04:
            yield _fragment(words, rng)
            continue
        if rng.random() < 0.05 and words[0].text[1:].islower():
            words[0].text = words[0].lower  # An item or a clause after a display; a rule judges capitals here.
        # Faults come in crowds, so one of them is a reason to suspect its neighbours.
        add_slips(words, rng.choices([0, 1, 2, 3, 4, 6], [24, 20, 18, 16, 13, 9])[0], rng)
        yield words


def _replacement(wrong: str, right: Word) -> tuple[str, str] | None:
    meant = "a" if right.lower == "an" else right.lower
    if wrong in PREPOSITIONS and meant in PREPOSITIONS:
        return "preposition", f"replace {meant}"
    if {wrong, meant} in ({"is", "are"}, {"was", "were"}, {"this", "these"}):
        return "agreement", f"replace {meant}"
    if right.tag in ("NN", "NNS") and inflect(wrong, right.tag) == meant:
        return "noun-number", f"inflect {right.tag}"
    if (tag := right.tag.replace("VBP", "VB")) in VERB_FORMS and inflect(wrong, tag) == meant:
        is_tense = right.tag == "VBD" or (right.tag in ("VBZ", "VBP") and inflect(meant, "VBD") == wrong)
        agrees = right.tag in ("VBZ", "VBP") and wrong in (inflect(meant, "VB"), inflect(meant, "VBZ"))
        return None if is_tense else ("agreement" if agrees else "verb-form", f"inflect {tag}")
    if meant in family(wrong):
        return "word-form", "family"
    return ("word-choice", "confused") if meant in confused_with(wrong) else None


def _item_of(word: str) -> str | None:
    kinds = {"article": ARTICLES, "preposition": PREPOSITIONS, "missing-word": BE}
    return next((item for item, words in kinds.items() if word in words), None)


def _label(draft: list[Word], start: int, end: int, final: list[Word]) -> bool:
    """Label one difference between a draft and its final form, if it is a fault that a single repair mends."""
    old, fault = draft[start:end], None
    if len(old) == len(final):
        faults = [_replacement(wrong.lower, right) for wrong, right in zip(old, final, strict=True)]
        for wrong, found in zip(old, faults, strict=True):
            wrong.fault, wrong.is_judged = found, bool(found)
        return True
    if not old and len(final) == 1 and final[0].text == "," and start:
        draft[start - 1].fault = fault = ("punctuation", "append ,")
    elif not old and len(final) == 1 and start < len(draft) and (item := _item_of(final[0].lower)):
        if (repair := "insert " + ("a" if final[0].lower == "an" else final[0].lower)) in REPAIRS:
            draft[start].fault = fault = (item, repair)
    elif len(old) == 1 and not final and (item := _item_of(old[0].lower)):
        old[0].fault = fault = (item.replace("missing", "extra"), "delete")
    return bool(fault)


def _unjudge_free_choices(draft: list[Word]) -> None:
    """A final sentence may drop a sound article, or turn a noun plural and its verb with it."""
    items = {word.fault[0] for word in draft if word.fault}
    for word in draft:
        is_number = (
            word.fault and word.fault[0] in ("noun-number", "agreement") and {"noun-number", "agreement"} <= items
        )
        if is_number or word.fault in (("article", "delete"), ("noun-number", "inflect NN")):
            word.fault, word.is_judged = None, False


def real_drafts(data: Path, tagger: str) -> Iterator[list[Word]]:
    """Words that the final sentence keeps are right; what it rewrites freely is left unjudged."""
    pairs = [pair for pair in smith_pairs(data / "smith" / "train.jsonl") if all(pair)]
    for pair, final in zip(pairs, tagged((final for _, final in pairs), tagger), strict=True):
        draft, kept = [Word(*token) for token in tokenise(pair.draft)], {word.lower for word in final}
        meant = [lexicon().likely_meant(word.text) if word.lower not in kept else None for word in draft]
        mended = [guess if guess in kept else word.lower for word, guess in zip(draft, meant, strict=True)]
        matcher = difflib.SequenceMatcher(None, mended, [word.lower for word in final], autojunk=False)
        for kind, start, end, final_start, final_end in matcher.get_opcodes():
            if kind != "equal" and not _label(draft, start, end, final[final_start:final_end]):
                for word in draft[max(0, start - 1) : end + 1]:
                    word.is_judged = bool(word.fault)
        for word, guess in zip(draft, meant, strict=True):
            if guess in kept:
                word.fault, word.is_judged = ("spelling", "respell"), True
        _unjudge_free_choices(draft)
        if matcher.ratio() > 0.45 and pair.draft.count(GAP) < 2:
            yield draft
