"""The pipeline's first step: from manuscripts or JSON Lines to one finished sentence a line."""

from __future__ import annotations

import hashlib
import itertools
import math
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tqdm import tqdm

from jeas.assist.project import Workspace
from jeas.errors import JeasError
from jeas.text import plain
from jeas.text.document import SUFFIXES, language_of
from jeas.text.files import read_file
from jeas.text.latex_commands import Macros
from jeas.text.prose import GAP, TOKEN, WORD
from jeas_models.pipeline import shards

MIN_WORDS = 6
_CHUNK = 50_000
_JSON_LINES = (".jsonl", ".jsonl.gz")


def _in_json_lines(path: Path) -> Iterator[str]:
    for number, row in shards.json_lines(path):
        match row:
            case {"sentences": [*texts]} if all(isinstance(text, str) for text in texts):
                pass
            case {"text": str(text)} | {"final": str(text)} | str(text):
                texts = [text]
            case _:
                raise JeasError(f'{path}:{number}: expected "text", or a list of "sentences"')
        for text in texts:
            yield from (prose.text for start, end in plain.blocks(text) for prose in plain.scan(text[start:end]))


def _in_manuscript(path: Path, workspace: Workspace) -> list[str]:
    try:
        project = workspace.project(path.resolve(), read_file(path).text, language_of(path.name), Macros())
    except JeasError as error:
        print(f"{path}: skipped, because {error}", file=sys.stderr)
        return []
    return project.document.texts


def source_files(sources: Iterable[Path]) -> list[Path]:
    files: list[Path] = []
    for source in sources:
        found = sorted(source.rglob("*")) if source.is_dir() else [source]
        found = [path for path in found if path.name.lower().endswith((*SUFFIXES, *_JSON_LINES)) and path.is_file()]
        if not found:
            raise JeasError(f"{source}: found no .tex, .md, .txt or .jsonl file there")
        files += found
    return files


def finished_sentences(path: Path, max_characters: int, workspace: Workspace) -> Iterator[str]:
    """Whole sentences without a gap: no heading, cell or fragment."""
    is_json = path.name.lower().endswith(_JSON_LINES)
    for text in _in_json_lines(path) if is_json else _in_manuscript(path, workspace):
        is_whole = text[-1] in ".?" and not text[0].islower() and GAP not in text
        if is_whole and len(text) <= max_characters and len(WORD.findall(text)) >= MIN_WORDS:
            yield text


def _grams(sentence: str) -> list[tuple[str, ...]]:
    tokens = TOKEN.findall(sentence.lower())
    return [*zip(tokens), *itertools.pairwise(["", *tokens])]


def likeness(wanted: Iterable[str], usual: Iterable[str]) -> Callable[[str], float]:
    """How much more a sentence reads like the wanted ones than like the usual ones."""
    ours, theirs = (Counter(gram for sentence in side for gram in _grams(sentence)) for side in (wanted, usual))
    scale = ours.total() / max(1, theirs.total())

    def score(sentence: str) -> float:
        grams = _grams(sentence)
        return sum(math.log((ours[gram] + 0.5) / (scale * theirs[gram] + 1)) for gram in grams) / len(grams)

    return score


def _most_alike(sentences: Iterable[str], wanted: list[str], share: float) -> Iterator[str]:
    for chunk in shards.chunks(sentences, _CHUNK):
        yield from sorted(dict.fromkeys(chunk), key=likeness(wanted, chunk), reverse=True)[: round(share * len(chunk))]


def gather(
    *sources: Path, output: Path, max_characters: int = 250, like: Path | None = None, share: float = 0.5
) -> None:
    """Gather the finished sentences of your papers, with placeholders for maths and citations.

    Parameters
    ----------
    sources
        Folders or files: LaTeX, Markdown, text, or JSON Lines with "text" or a list of "sentences".
    output
        The folder for the sentences.
    max_characters
        Longer sentences are left out.
    like
        Keep only the sentences that are most like the ones in this file.
    share
        With --like, how much of each source to keep.
    """
    files, workspace = source_files(sources), Workspace()
    shards.claim(output, {"max_characters": max_characters, "like": like and str(like), "share": share})
    wanted = list(finished_sentences(like, max_characters, workspace)) if like else None
    for path in tqdm(files, unit="file"):
        shard = output / f"{hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]}.jsonl"
        if not shard.exists() or shard.stat().st_mtime <= path.stat().st_mtime:
            found = finished_sentences(path, max_characters, workspace)
            shards.write(shard, ({"text": text} for text in (_most_alike(found, wanted, share) if wanted else found)))
    print(f"{output} holds {shards.count(shards.in_folders([output])):,} sentences.")
