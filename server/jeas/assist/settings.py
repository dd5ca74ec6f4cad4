"""`jeas.toml`, or `[tool.jeas]` in `pyproject.toml`: found from the document upwards."""

from __future__ import annotations

import difflib
import functools
import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jeas.assist.rubric import SEVERITIES, rubric
from jeas.errors import JeasError
from jeas.text.files import read_file
from jeas.text.latex_commands import Macros

SETTINGS_FILE = "jeas.toml"


@dataclass(frozen=True)
class Settings:
    path: Path | None = None
    mistake: str | None = None  # What is wrong with the file. Defaults hold meanwhile.
    downloads: bool = True
    suggestions: bool = True
    language: str | None = None
    dialect: str | None = None
    dictionary: frozenset[str] = frozenset()  # In lower case.
    ignored: frozenset[str] = frozenset()  # Fingerprints of findings.
    items: dict[str, str] = field(default_factory=dict)  # id: a severity, or "off"
    macros: Macros = field(default_factory=Macros)

    @property
    def may_download(self) -> bool:
        return self.downloads and os.environ.get("JEAS_DOWNLOADS", "").lower() not in ("0", "off", "false", "no")

    def severity(self, item: str) -> str:
        return self.items.get(item) or rubric()[item].severity


class _Mistake(Exception):
    def __init__(self, key: str, problem: str) -> None:
        self.key, self.problem = key, problem


def settings_for(folder: Path | None) -> Settings:
    for parent in [folder, *folder.parents] if folder else []:
        for path in (parent / SETTINGS_FILE, parent / "pyproject.toml"):
            if os.path.isfile(path):  # noqa: PTH113  Unlike pathlib's, it does not raise on a closed folder.
                status = path.stat()
                if settings := _load(path, status.st_mtime_ns, status.st_size):
                    return settings
    return Settings()


@functools.lru_cache(maxsize=64)
def _load(path: Path, *stamp: int) -> Settings | None:
    text = ""
    try:
        text = read_file(path).text.removeprefix("\ufeff")
        if path.name == SETTINGS_FILE:
            return _parse(path, tomllib.loads(text))
        return _parse(path, tomllib.loads(text)["tool"]["jeas"]) if "[tool.jeas" in text else None
    except KeyError:
        return None
    except (JeasError, tomllib.TOMLDecodeError) as error:
        problem = f"{path}: {error}"
    except _Mistake as mistake:
        setting = re.search(rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(mistake.key)}[\"']?\s*[=\].]", text)
        problem = f"{path}, line {text.count(chr(10), 0, setting.start() if setting else 0) + 1}: {mistake.problem}"
    # A mistake elsewhere in the file must not turn downloads back on.
    downloads = not re.search(r"(?im)^\s*downloads?\s*=(?!\s*true)", text)
    return Settings(path, f"{problem}. The default settings apply until it is mended.", downloads)


def _known(table: Any, name: str, keys: list[str]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise _Mistake(name, f"{name} must be a table, such as [{name}]")
    for key in table.keys() - keys:
        close = difflib.get_close_matches(key.lower(), keys, 1)
        raise _Mistake(key, f"{key} is unknown; " + (f"write {close[0]}" if close else f"use {', '.join(keys)}"))
    return table


def _value(table: dict[str, Any], key: str, default: Any, is_valid: Callable[[Any], bool], wanted: str) -> Any:
    if key in table and not is_valid(table[key]):
        raise _Mistake(key, f"{key} must be {wanted}")
    return table.get(key, default)


def _switch(table: dict[str, Any], key: str) -> bool:
    return bool(_value(table, key, True, lambda value: isinstance(value, bool), "true or false"))


def _choice(table: dict[str, Any], key: str, choices: list[str]) -> str | None:
    wanted = " or ".join(f'"{choice}"' for choice in choices)
    value = _value(table, key, None, lambda value: str(value).lower() in choices, wanted)
    return value and str(value).lower()


def _strings(table: dict[str, Any], key: str) -> frozenset[str]:
    def is_valid(value: Any) -> bool:
        return isinstance(value, list) and all(isinstance(entry, str) for entry in value)

    return frozenset(_value(table, key, [], is_valid, 'a list, such as ["one", "two"]'))


_LATEX_KEYS = {
    "prose_macros": "prose",
    "opaque_macros": "opaque",
    "hidden_macros": "hidden",
    "prose_environments": "prose_environments",
    "hidden_environments": "verbatim_environments",
}


def _parse(path: Path, table: dict[str, Any]) -> Settings:
    _known(
        table, "jeas", ["downloads", "suggestions", "language", "dialect", "dictionary", "ignored", "items", "latex"]
    )
    items = _known(table.get("items", {}), "items", list(rubric()))
    latex = _known(table.get("latex", {}), "latex", list(_LATEX_KEYS))
    names = {kind: frozenset(name.lstrip("\\") for name in _strings(latex, key)) for key, kind in _LATEX_KEYS.items()}
    return Settings(
        path=path,
        downloads=_switch(table, "downloads"),
        suggestions=_switch(table, "suggestions"),
        language=_choice(table, "language", ["en", "ja"]),
        dialect=_choice(table, "dialect", ["us", "uk"]),
        dictionary=frozenset(word.lower() for word in _strings(table, "dictionary")),
        ignored=_strings(table, "ignored"),
        items={item: _choice(items, item, [*SEVERITIES, "off"]) or "" for item in items},
        macros=Macros(**names),
    )
