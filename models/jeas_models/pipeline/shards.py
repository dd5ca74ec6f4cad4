"""Folders of JSON Lines files. A file is there whole or not at all, so a step that was killed goes on from them."""

from __future__ import annotations

import gzip
import itertools
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from jeas.errors import JeasError
from jeas.text.files import write_atomically

T = TypeVar("T")

_SETTINGS_FILE = "settings.json"
_SHARDS_AT_ONCE = 64


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    stream = iter(items)
    while chunk := list(itertools.islice(stream, size)):
        yield chunk


def json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """Each row, with its line's number."""
    number = 0
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield number, json.loads(line)
    except (OSError, EOFError, UnicodeError) as error:
        raise JeasError(f"{path}: cannot read it as JSON Lines in UTF-8 ({error})") from error
    except ValueError as error:
        raise JeasError(f"{path}:{number}: this line is not JSON") from error


def claim(folder: Path, settings: dict[str, Any]) -> None:
    """Refuse a folder that holds the work of other settings, which resuming would mix in."""
    path, content = folder / _SETTINGS_FILE, json.dumps(settings, indent=2).encode()
    folder.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.read_bytes() != content:
        raise JeasError(f"{folder} was made from other input or settings; see {path}. Use a new folder.")
    write_atomically(path, content)


def write(path: Path, rows: Iterable[dict[str, str]]) -> None:
    write_atomically(path, (f"{json.dumps(row)}\n".encode() for row in rows))


def in_folders(sources: Iterable[Path]) -> list[Path]:
    paths = []
    for source in sources:
        if not (found := sorted(source.glob("*.jsonl")) if source.is_dir() else [source] * source.is_file()):
            raise JeasError(f"{source}: found no .jsonl file there")
        paths += found
    return paths


def count(paths: Iterable[Path]) -> int:
    return sum(1 for path in paths for _ in json_lines(path))


def fields(path: Path, *names: str) -> Iterator[list[str]]:
    for number, row in json_lines(path):
        if not isinstance(row, dict) or not all(isinstance(row.get(name), str) for name in names):
            raise JeasError(f"{path}:{number}: expected text under {' and '.join(map(json.dumps, names))}")
        yield [row[name] for name in names]


def shuffled(paths: list[Path], rng: random.Random, *names: str) -> Iterator[list[str]]:
    """Every row once, drawn from many shards at a time."""
    for group in chunks(rng.sample(paths, len(paths)), _SHARDS_AT_ONCE):
        streams = [fields(path, *names) for path in group]
        while streams:
            if row := next(streams[at := rng.randrange(len(streams))], None):
                yield row
            else:
                del streams[at]
