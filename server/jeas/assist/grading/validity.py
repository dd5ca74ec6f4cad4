"""Answers that are no attempt at the question, after appendix A.2 of Kikuchi et al. (2021)."""

from __future__ import annotations

import re
from collections.abc import Sequence

from jeas.assist.grading.answers import MAX_WORDS, locate, words_of
from jeas.assist.grading.question import WRONG, Example, Question
from jeas.assist.lexicon import lexicon
from jeas.assist.liberties import content_words, root
from jeas.assist.rubric import phrase

LEAST_WORDS, LEAST_KNOWN_SHARE, LEAST_SHARED_WORDS = 3, 0.5, 1


class Validity:
    def __init__(self, question: Question, marked: Sequence[Example], language: str) -> None:
        self._question, self._language = question, language
        sound = [example for example in marked if 2 * [*example.marks.values()].count(WRONG) < len(example.marks)]
        # A few students' answers are too narrow a picture of what is right.
        correct = [*question.references, *sound] if question.references or len(sound) >= 5 else []
        self._topic = {root(word) for example in correct for word in content_words(example.text)}
        self._copied = {*map(words_of, question.machine_translations)} - {words_of(r.text) for r in question.references}

    def fault(self, text: str) -> str | None:
        """Why the answer is invalid; None for an honest attempt, however weak."""
        key, words = self._fault(text)
        return phrase(key, self._language, words=words) if key else None

    def _fault(self, text: str) -> tuple[str, str]:
        words, question = words_of(text), self._question
        if not words:
            return "invalid_blank", ""
        if len(words) > MAX_WORDS:
            return "invalid_long", str(MAX_WORDS)
        known = sum(
            len(word) for word in words if word.isascii() and (lexicon().knows(word) or re.search(r"[\d']", word))
        )
        if known < LEAST_KNOWN_SHARE * sum(map(len, words)) and not self._is_on_topic(text, 3):
            return "invalid_language", ""
        if len(words) < LEAST_WORDS:
            return "invalid_short", ""
        if words in self._copied:
            return "invalid_copied", ""
        if words[: len(start := words_of(question.starts_with))] != start:
            return "invalid_start", question.starts_with
        if missing := [wanted for wanted in question.must_use if not locate(words, wanted)]:
            return "invalid_unused", missing[0]
        return ("invalid_far", "") if self._topic and not self._is_on_topic(text, LEAST_SHARED_WORDS) else ("", "")

    def _is_on_topic(self, text: str, least: int) -> bool:
        return len(self._topic.intersection(map(root, content_words(" ".join(words_of(text)))))) >= least
