"""Change the settings file on the writer's behalf, keeping their comments and layout."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

from jeas.assist.settings import SETTINGS_FILE, Settings
from jeas.errors import JeasError
from jeas.text.files import TextFile, read_file, write_atomically


@contextlib.contextmanager
def _editing(settings: Settings, folder: Path) -> Iterator[Any]:
    if settings.mistake:
        raise JeasError(settings.mistake)
    path = settings.path or folder / SETTINGS_FILE
    if path.is_symlink():
        raise JeasError(f"{path} is a link, and JEAS does not write through links. Edit it by hand.")
    old = read_file(path) if settings.path else TextFile(b"", "utf_8", "")
    bom, text = ("\ufeff", old.text[1:]) if old.text.startswith("\ufeff") else ("", old.text)
    document: Any = tomlkit.parse(text.replace("\r\n", "\n"))
    yield document if path.name == SETTINGS_FILE else document["tool"]["jeas"]
    text = bom + tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
    try:
        write_atomically(path, text.encode(old.encoding))
    except OSError as error:
        raise JeasError(f"Cannot write {path}: {error.strerror}.") from error


def add_to_list(settings: Settings, folder: Path, key: str, entry: str) -> None:
    """`folder` gets a new settings file if there is none yet."""
    with _editing(settings, folder) as table:
        if entry not in table.setdefault(key, tomlkit.array().multiline(True)):
            table[key].append(entry)


def turn_off(settings: Settings, folder: Path, item: str) -> None:
    with _editing(settings, folder) as table:
        table.setdefault("items", tomlkit.table())[item] = "off"
