"""What takes a whole project to judge: its own terms, its acronyms and its dialect."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from jeas.assist.checks.fault import Fault, replacing
from jeas.assist.lexicon import lexicon, read_table
from jeas.assist.morphology import like
from jeas.text.document import Document
from jeas.text.prose import WORD

_ACRONYM = re.compile(r"(?<![\w/.-])([A-Z]{3,6})s?(?![\w/]|-\d)")
_ROMAN = re.compile("[IVXLC]+")
_COMMON_ACRONYMS = set(
    (
        "AIDS API ASCII CERN CPU CSV DNA DOI FAQ GDP GPS GPU HIV HTML HTTP IBM IEEE ISO JSON LED MIT MRI NASA NSF"
        " NIH OECD PCR PDF RAM RGB RNA SQL UNESCO UNIX URL USA USB USD WHO XML"
    ).split()
)
_DECLARED = re.compile(r"\\(?:newacronym(?:\[[^\]]*\])?\{[^{}]*\}|acro(?:def)?|DeclareAcronym|item)[{\[](\w+)[}\]]")


@functools.cache
def _dialects() -> dict[str, tuple[str, str]]:
    """A spelling's dialect, and its twin in the other. Oxford's "-ize" is British too, so it marks neither."""
    fields = read_table("dialects")
    pairs = list(zip(fields[::2], fields[1::2], strict=True))
    american = {us: ("us", uk) for us, uk in pairs if us.replace("iz", "is") != uk}
    return american | {uk: ("uk", us) for us, uk in pairs}


class _Words(NamedTuple):
    unknown: list[str]
    acronyms: list[tuple[str, tuple[int, int]]]
    spelled_out: list[str]
    dialect_words: list[tuple[str, tuple[int, int]]]
    initials: str


def stem(word: str) -> str:
    return word.lower().removesuffix("'s").removesuffix("s")


def is_listed(word: str, dictionary: Collection[str]) -> bool:
    return word.lower() in dictionary or stem(word) in dictionary


@functools.lru_cache(maxsize=50_000)
def _words_of(text: str) -> _Words:
    words = list(WORD.finditer(text))
    acronyms = [found for found in _ACRONYM.finditer(text) if not text.isupper() and not _ROMAN.fullmatch(found[1])]
    # "a long name (LN)", "(long name, LN)", "LN (long name)", "LN: long name", "or LN for short"
    defines = (
        found[1]
        for found in acronyms
        if re.match(r"['\"]?(?:[);]| ?\([A-Za-z\"]|: | stands| for short| means)", text[found.end() :])
        or re.search(
            r"(?:\(|called |known as |termed |named )['\"]?$", text[max(0, found.start() - 12) : found.start()]
        )
    )
    return _Words(
        unknown=[stem(word[0]) for word in words if not lexicon().knows(word[0])],
        acronyms=[(found[1], found.span()) for found in acronyms],
        spelled_out=list(defines),
        # A capital inside a sentence marks a name, which keeps its own spelling.
        dialect_words=[(w[0], w.span()) for w in words if (w[0] if w.start() else w[0].lower()) in _dialects()],
        initials="".join(word[0][0] for word in words if word[0].istitle()),
    )


@dataclass
class Usage:
    """How often a project uses what."""

    unknown: Counter[str] = field(default_factory=Counter)
    acronyms: Counter[str] = field(default_factory=Counter)
    spelled_out: set[str] = field(default_factory=set)
    dialects: Counter[str] = field(default_factory=Counter)
    initials: str = ""

    def __iadd__(self, other: Usage) -> Usage:
        self.unknown.update(other.unknown)
        self.acronyms.update(other.acronyms)
        self.dialects.update(other.dialects)
        self.spelled_out |= other.spelled_out
        self.initials += other.initials
        return self

    def lacks_definition(self, acronym: str) -> bool:
        is_word = acronym.lower() in lexicon().counts or acronym in _COMMON_ACRONYMS
        is_defined = acronym in self.spelled_out or acronym in self.initials
        return self.acronyms[acronym] > 1 and not is_word and not is_defined


def usage_of(document: Document) -> Usage:
    if "usage" not in document.derived:
        sentences = list(map(_words_of, document.texts))
        document.derived["usage"] = Usage(
            unknown=Counter(word for words in sentences for word in words.unknown),
            acronyms=Counter(acronym for words in sentences for acronym, _ in words.acronyms),
            spelled_out={name for words in sentences for name in words.spelled_out}
            | {*_DECLARED.findall(document.source)},
            dialects=Counter(_dialects()[word.lower()][0] for words in sentences for word, _ in words.dialect_words),
            initials=" ".join(words.initials for words in sentences),
        )
    usage: Usage = document.derived["usage"]
    return usage


def total_usage(documents: Iterable[Document]) -> Usage:
    total = Usage()
    for document in documents:
        total += usage_of(document)
    return total


def acronym_faults(text: str, usage: Usage, seen: set[str]) -> Iterator[Fault]:
    """Only a first use is flagged, so this adds to `seen`."""
    for acronym, span in _words_of(text).acronyms:
        if acronym not in seen and usage.lacks_definition(acronym):
            yield Fault("acronym", *span, rule="acronym")
        seen.add(acronym)


def dialect_faults(text: str, dialect: str | None) -> Iterator[Fault]:
    for word, span in _words_of(text).dialect_words:
        own, twin = _dialects()[word.lower()]
        if own != dialect:
            yield replacing("dialect", span, like(word, twin))
