"""The English examples inside a rubric's wording, which may itself be English or Japanese."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from jeas.assist.grading.answers import Words, in_full, words_of
from jeas.assist.grading.question import Item
from jeas.text.sentences import JAPANESE

_MOST_VARIANTS = 24
_QUOTED = re.compile(r'"([^"]*)"|[“「『]([^”」』]*)[”」』]')
_BRACKETED = re.compile(r"[(（]([^()（）]*)[)）]")


def _variants(example: str) -> Iterator[Words]:
    """ "lent/loaned (it) to me" stands for four phrases."""
    choices = [
        [*token.strip("()").split("/"), *[""] * token.startswith("(")]
        for token in re.findall(r"\([^()]*\)|[^\s()]+", example)
    ]
    for words in itertools.islice(itertools.product(*choices), _MOST_VARIANTS):
        yield in_full(words_of(" ".join(words)))


def examples_in(wording: str) -> set[Words]:
    """What stands in quotation marks, in bracketed lists, in a bare list, or amid Japanese."""
    examples = ["".join(groups) for groups in _QUOTED.findall(wording)]
    rest = _QUOTED.sub('"', wording)
    lists = [*_BRACKETED.findall(rest), *re.findall(r"^(?:[a-z]+(?: [a-z]+)?(?:, | or ))+[a-z]+(?: [a-z]+)?", rest)]
    examples += [entry for found in lists for entry in re.split("[,;、]| or ", found) if '"' not in entry]
    if len(re.findall(f"[{JAPANESE}]", rest)) > len(re.findall("[A-Za-z]", rest)) / 4:
        examples += re.findall(r"[A-Za-z][A-Za-z'/ ]*", rest)
    return {words for example in examples if example.isascii() for words in _variants(example) if words}


class Criteria:
    def __init__(self, item: Item) -> None:
        self.examples = [examples_in(wording) for wording in item.criteria]  # For each mark.
        self.examples[0] |= examples_in(item.description)
        self.examples[2] -= self.examples[0]  # As in: no "one of".
        self.words = [set(words_of(wording)) for wording in item.criteria]
