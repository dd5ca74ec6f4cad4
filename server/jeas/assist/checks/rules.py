"""Errors that a rule finds exactly."""

from __future__ import annotations

import re
from collections.abc import Iterator

from jeas.assist.checks.fault import Fault, replacing
from jeas.assist.lexicon import lexicon
from jeas.assist.morphology import article_for, like
from jeas.text.prose import WORD, apply_edits

_ARTICLE = re.compile(r"(?:(?<![^ (\"])an?|^An?) (?=([A-Za-z0-9][\w,]*))")
_AFTER_A_LETTER = re.compile("and|or|is|are|in|of|on|as|at|if")  # Then "a" names something.
_DOUBLED = re.compile(r"(?<![\w'/.-])([A-Za-z][a-z]*) \1(?![\w'/-]|\.\w)", re.IGNORECASE)
_MAY_BE_DOUBLED = {"that", "had", "very", "in", "on", "do", "so", "many", "long", "log", "et"}
_NEVER_TWICE = {"the", "a", "an", "of", "and", "with", "from", "be", "are", "we", "this", "these"}
_SPACE_BEFORE = re.compile(r"(?<![\w-])([A-Za-z]{2,}) ([,;.])(?= [A-Za-z]|$)")
_NO_SPACE_AFTER = re.compile(r"(?<![\w.,/-])([A-Za-z]{2,})(?:(,)([A-Za-z]{2,})|(\.)([A-Z][a-z]+))(?![\w,/-]|\.\w)")
_NO_APOSTROPHE = re.compile(
    r"\b(?:(?:do|does|did|is|are|was|were|has|have|could|would|should)nt|cant|thats|Im)\b", re.I
)
_LOWER_AFTER_STOP = re.compile(r"(?<![\w.])([a-z]{4,})\. ([a-z]+)(?= )")
_LONE_I = re.compile(
    r"(?<![^ ])i(?= (?:am|was|have|had|think|thought|believe|agree|do|don't|did|will|would|can|want"
    r"|like|know|feel)\b|'[mv])"
)


def _is_common(word: str) -> bool:
    return lexicon().count(word) > 5


def _a_or_an(text: str) -> Iterator[Fault]:
    for found in _ARTICLE.finditer(text):
        typed, wanted = found[0].strip(), article_for(found[1])
        if wanted and wanted != typed.lower() and not _AFTER_A_LETTER.fullmatch(found[1]):
            fix = replacing("article", (found.start(), found.end() - 1), like(typed, wanted), rule="a-an")
            yield fix._replace(end=found.end() + len(found[1].rstrip(",")))


def with_right_articles(text: str) -> str:
    return apply_edits(text, [fault.fixes[0] for fault in _a_or_an(text)])


def _doubled(text: str) -> Iterator[Fault]:
    for found in _DOUBLED.finditer(text):
        second = found[0].split()[1]
        is_name = found[1] != second and (found.start() or found[1].isupper())  # "Meles meles", "IS is"
        if (
            second.islower()
            and not is_name
            and second not in _MAY_BE_DOUBLED
            and (len(second) > 1 or found[0] == "a a")
        ):
            yield replacing(
                "extra-word", found.span(), found[1], rule="doubled" if second in _NEVER_TWICE else "doubled-other"
            )


def _spacing(text: str) -> Iterator[Fault]:
    for found in _SPACE_BEFORE.finditer(text):
        yield replacing("punctuation", found.span(), found[1] + found[2], rule="spacing")
    for found in _NO_SPACE_AFTER.finditer(text):
        before, mark, after = filter(None, found.groups())
        if _is_common(before) and _is_common(after) and not found[0].isupper():
            yield replacing("punctuation", found.span(), f"{before}{mark} {after}", rule="spacing")


def _apostrophes(text: str) -> Iterator[Fault]:
    for found in _NO_APOSTROPHE.finditer(text):
        if not found[0].isupper() and found[0] != "im":
            yield replacing("punctuation", found.span(), f"{found[0][:-1]}'{found[0][-1]}", rule="apostrophe")


def _capitals(text: str) -> Iterator[Fault]:
    for found in _LONE_I.finditer(text):
        yield replacing("capitalisation", found.span(), "I", rule="pronoun")
    for found in _LOWER_AFTER_STOP.finditer(text):
        if lexicon().count(found[1]) > 100 and _is_common(found[2]):
            yield replacing("capitalisation", found.span(2), found[2].capitalize(), rule="sentence-start")
    for found in WORD.finditer(text):
        name = lexicon().name_spelling(found[0]) if found[0].islower() and len(found[0]) > 4 else None
        if name and name.istitle() and lexicon().counts[name] > 40 and text[found.end() :][:1] not in ("-", "/"):
            yield replacing("capitalisation", found.span(), name, rule="name")


def lower_case_start(text: str) -> Iterator[Fault]:
    """For a sentence known to start here: items, cells and clauses after a display may begin in lower case."""
    first = re.match(r"[a-z]+(?=[ ,'])", text)
    if (
        first
        and (_is_common(first[0]) or lexicon().likely_meant(first[0]))
        and text.count(" ") > 2
        and text[-1] in ".?!"
    ):
        yield replacing("capitalisation", first.span(), first[0].capitalize(), rule="sentence-start")


def rule_faults(text: str) -> list[Fault]:
    return [fault for rule in (_doubled, _a_or_an, _spacing, _apostrophes, _capitals) for fault in rule(text)]
