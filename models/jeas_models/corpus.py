"""Read the training data as the prose view that models see in use."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from jeas.assist.guard import refusal
from jeas.text import plain
from jeas_models.pipeline import shards


class Pair(NamedTuple):
    draft: str
    final: str


class Passage(NamedTuple):
    """A published sentence and the one before it."""

    before: str
    sentence: str


def as_prose(text: str) -> str:
    return " ".join(sentence.text for sentence in plain.scan(text))


def papers(path: Path) -> Iterator[list[str]]:
    return (row["sentences"] for _, row in shards.json_lines(path))


def corpus_files(data: Path) -> list[Path]:
    files = sorted((data / "corpus").glob("*.jsonl.gz"))
    if not files:
        raise SystemExit(f"{data / 'corpus'} holds no .jsonl.gz file. See docs/training.md for the layout.")
    return files


def passages(data: Path, rng: random.Random, max_words: int) -> Iterator[Passage]:
    """An endless stream that draws on every corpus file equally, so that no field dominates."""
    fields = [
        [
            Passage(before, sentence)
            for sentences in papers(path)
            for before, sentence in zip(["", *sentences], sentences, strict=False)
            if 5 <= sentence.count(" ") < max_words
        ]
        for path in corpus_files(data)
    ]
    while True:
        for field in fields:
            rng.shuffle(field)
        for row in zip(*fields, strict=False):
            for before, sentence in row:
                if prose := as_prose(sentence):
                    yield Passage(as_prose(before), prose)


def read_pairs(path: Path, keys: tuple[str, str] = ("draft", "final")) -> list[Pair]:
    return [Pair(*row) for row in shards.fields(path, *keys)]


_LABEL = re.compile(r"^(?:Table|Figure|Fig\.|Algorithm) ?\d+ ?[:.] ")
_DRAFT_LABEL = re.compile(r"^(?:[A-Za-z.]+ ?){1,2}\d+ ?[:.;] ?")
_PDF_DEBRIS = re.compile(
    r"[a-z]- (?!and|or|to)[a-z]|\b[B-HJ-Z] [A-Z]{2,}|^\d+ [A-Z]|^(?:[A-Z][a-z]+ )+(?:We|The|In|To) "
)


def smith_pairs(path: Path) -> Iterator[Pair]:
    """SMITH's pairs as prose, without caption labels or the marks of PDF extraction."""
    for draft, final in read_pairs(path):
        if _LABEL.match(final):
            draft, final = _DRAFT_LABEL.sub("", draft), _LABEL.sub("", final)
        if draft.endswith(".") and final[-1:] not in '.?!:"”':
            final += "."
        if not _PDF_DEBRIS.search(final):
            yield Pair(as_prose(draft), as_prose(final))


def real_drafts(path: Path) -> list[Pair]:
    """The pairs that teach no invention: those that the guard lets through."""
    return [pair for pair in smith_pairs(path) if all(pair) and refusal(*pair) is None]
