"""The rubric: what JEAS looks for, and how it says so."""

from __future__ import annotations

import functools
import tomllib
from pathlib import Path
from typing import NamedTuple

from jeas.text.prose import Span

SEVERITIES = ["error", "warning", "information", "hint"]


class Remark(NamedTuple):
    """What a writer is told about a stretch of source."""

    span: Span
    item: str
    severity: str
    message: str


class Wording(NamedTuple):
    name: str
    message: str
    explanation: str


class Item(NamedTuple):
    id: str
    severity: str
    example: str
    wordings: dict[str, Wording]  # By language.


@functools.cache
def _data() -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads(Path(__file__).with_name("rubric.toml").read_text(encoding="utf-8"))


@functools.cache
def rubric() -> dict[str, Item]:
    def item(name: str, fields: dict[str, str]) -> Item:
        wordings = {lang: Wording(*(fields[f"{part}_{lang}"] for part in Wording._fields)) for lang in ("en", "ja")}
        return Item(name, fields["severity"], fields["example"], wordings)

    return {name: item(name, fields) for name, fields in _data()["items"].items()}


def phrase(key: str, language: str, **values: str) -> str:
    """One of our own short texts, such as an action's title."""
    return _data()["phrases"][key][language].format(**values)


def language_for(locale: str | None) -> str:
    return "ja" if (locale or "").lower().startswith("ja") else "en"


def is_error(severity: str) -> bool:
    return severity in SEVERITIES[:2]
