"""A question file: the prompt, its rubric, and whatever else the teacher chose to give."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jeas.errors import JeasError
from jeas.text.files import read_file

MARKS = RIGHT, PARTLY, WRONG = "○", "△", "×"
CRITERIA = ("correct", "partial", "incorrect")
MOST_ITEMS = 50


@dataclass(frozen=True)
class Item:
    id: str
    description: str
    criteria: tuple[str, ...]  # The teacher's wording for each mark; may be empty.
    points: tuple[float, ...] | None  # For each mark.


@dataclass(frozen=True)
class Example:
    """An answer with marks, and with evidence for some or all of them."""

    text: str
    marks: dict[str, str]
    evidence: dict[str, str]


@dataclass(frozen=True)
class Question:
    prompt: str
    items: list[Item]
    references: list[Example]
    machine_translations: list[str]
    starts_with: str
    must_use: list[str]
    source: str

    @property
    def has_points(self) -> bool:
        return any(item.points for item in self.items)


def heading_key(heading: str) -> str:
    """Headings match whatever their case, width and spacing."""
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", heading).casefold())


def _table(table: Any, where: str, kinds: dict[str, Any], required: tuple[str, ...] = ()) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise JeasError(f"{where} must be a table")
    for key, value in table.items():
        if key not in kinds:
            raise JeasError(f"{where} has an unknown key, {key}; use {', '.join(kinds)}")
        is_texts = kinds[key] == list[str] and isinstance(value, list) and all(isinstance(text, str) for text in value)
        if not is_texts and (kinds[key] == list[str] or not isinstance(value, kinds[key])):
            raise JeasError(f"{key} of {where} has the wrong form; `jeas grade --new` writes an example")
    if missing := [key for key in required if not table.get(key)]:
        raise JeasError(f"{where} needs {' and '.join(missing)}")
    return table


def _item(table: Any, number: int) -> Item:
    kinds = dict.fromkeys(("id", "description", *CRITERIA), str) | {"points": int | float | list}
    table = _table(table, f"item {number}", kinds, ("id", "description"))
    points = table.get("points")
    points = [points, points / 2, 0] if isinstance(points, int | float) else points
    if points is not None and (len(points) != 3 or not all(isinstance(value, int | float) for value in points)):
        raise JeasError(f"points of item {number} must be a number, or three: for ○, △ and ×")
    criteria = tuple(table.get(key, "") for key in CRITERIA)
    return Item(table["id"].strip(), table["description"], criteria, tuple(points) if points else None)


def _reference(table: Any, number: int, ids: list[str]) -> Example:
    where = f"reference {number}"
    table = _table(
        {"text": table} if isinstance(table, str) else table, where, {"text": str, "evidence": dict}, ("text",)
    )
    evidence = _table(table.get("evidence", {}), f"the evidence of {where}", dict.fromkeys(ids, str))
    if not re.search(r"\w", table["text"]):
        raise JeasError(f"{where} has no words")
    return Example(table["text"], dict.fromkeys(ids, RIGHT), evidence)


def parse_question(source: str) -> Question:
    kinds = {"prompt": str, "items": list, "references": list, "machine_translations": list[str], "conditions": dict}
    try:
        table = _table(tomllib.loads(source), "the question", kinds, ("prompt", "items"))
    except tomllib.TOMLDecodeError as error:
        raise JeasError(str(error)) from error
    items = [_item(item, number) for number, item in enumerate(table["items"], 1)]
    ids = [item.id for item in items]
    folded = [heading_key(name) for name in ("id", "answer", "note", "checked", *ids)]
    if len(set(folded)) < len(folded) or len(ids) > MOST_ITEMS:
        raise JeasError(
            f"there may be {MOST_ITEMS} items, whose ids must differ from each other and from the sheet's other columns"
        )
    conditions = _table(table.get("conditions", {}), "conditions", {"starts_with": str, "must_use": list[str]})
    return Question(
        prompt=table["prompt"],
        items=items,
        references=[_reference(entry, number, ids) for number, entry in enumerate(table.get("references", []), 1)],
        machine_translations=table.get("machine_translations", []),
        starts_with=conditions.get("starts_with", ""),
        must_use=conditions.get("must_use", []),
        source=source,
    )


def read_question(path: Path) -> Question:
    try:
        return parse_question(read_file(path).text.removeprefix("\ufeff"))
    except JeasError as error:
        raise JeasError(f"{path}: {error}") from error
