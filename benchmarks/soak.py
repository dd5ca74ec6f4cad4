"""A long day in an editor: random edits over several files, with requests, cancellations, closes and new settings."""

from __future__ import annotations

import random
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import cyclopts
import psutil

from editor import Editor, Json, Tab

_TYPED = [*"abcdefgh     .,\n$%{}\\*`日😀é", "the ", "\n\n", " __mask__ ", "\\emph{", "\\cite{a}", "We was ", "\r\n"]
_SETTINGS = ['dialect = "uk"', "suggestions = false", '[items]\narticle = "off"', "dialect = ", 'language = "ja"', ""]
_CANCELLED, _CONTENT_MODIFIED = -32800, -32801
_MOST_UNANSWERED = 4


class Outcome(NamedTuple):
    counts: Counter[str]
    megabytes: list[float]  # The server's memory after each tenth of the edits.


class _Soak:
    def __init__(self, editor: Editor, texts: dict[str, str], rng: random.Random) -> None:
        self.editor, self.texts, self.rng, self.counts = editor, texts, rng, Counter[str]()
        self.tabs = {name: editor.open(text, name) for name, text in texts.items()}
        self._unanswered: list[tuple[int, int]] = []  # Each request, with the version that it was about.
        self._cursors = dict.fromkeys(texts, 0)

    def edit(self, name: str) -> None:
        """Mostly where the last edit ended, as typing goes. Now and then the file is put back as it was."""
        tab, rng = self.tabs[name], self.rng
        start = min(self._cursors[name], len(tab.text)) if rng.random() < 0.9 else rng.randint(0, len(tab.text))
        end = min(len(tab.text), start + rng.choice([0, 0, 0, 0, 1, 1, 12]))
        start, end = (at - (tab.text[at - 1 : at + 1] == "\r\n") for at in (start, end))  # No position lies between.
        typed = rng.choice(_TYPED) if rng.random() < 0.8 else ""
        if rng.random() < 0.002:
            start, end, typed = 0, len(tab.text), self.texts[name]
        tab.replace(start, end, typed)
        self._cursors[name] = start + len(typed)

    def ask(self, name: str) -> None:
        tab, rng = self.tabs[name], self.rng
        gap = re.search("__mask__", tab.text)
        at = gap.start() if gap and rng.random() < 0.3 else min(self._cursors[name], len(tab.text))
        place = {**tab.id, "position": tab.position(at)}
        kind, trigger = rng.choice(["quickfix", "refactor.rewrite"]), rng.choice([1, 2, 2])
        method, params = rng.choice(
            [
                ("diagnostic", tab.id),
                ("hover", place),
                ("inlineCompletion", {**place, "context": {"triggerKind": 2}}),
                ("codeAction", tab.action_params(kind, at, at, trigger)),
            ]
        )
        number = self.editor.ask(f"textDocument/{method}", params)
        self._unanswered.append((number, tab.version))
        self.counts[method] += 1
        if rng.random() < 0.3:
            self.editor.send(method="$/cancelRequest", params={"id": number})
            self.counts["cancellation"] += 1
        self.collect(0 if rng.random() < 0.25 else _MOST_UNANSWERED)

    def collect(self, left: int) -> None:
        while len(self._unanswered) > left:
            number, version = self._unanswered.pop(0)
            reply = self.editor.reply(number)
            assert reply.get("error", {"code": _CANCELLED})["code"] in (_CANCELLED, _CONTENT_MODIFIED), reply
            for action in reply["result"] if isinstance(reply.get("result"), list) else []:
                for change in action.get("edit", {}).get("documentChanges", []):
                    assert change["textDocument"]["version"] == version, "An edit for another version."
                    self.counts["edit offered"] += 1
        errors = [m for m in self.editor.seen if m.get("method") == "window/showMessage" and m["params"]["type"] == 1]
        assert not errors, errors
        self.editor.seen[:] = [message for message in self.editor.seen if "method" not in message]

    def step(self) -> None:
        name, chance = self.rng.choice(list(self.tabs)), self.rng.random()
        self.edit(name)
        if chance < 0.1:
            self.ask(name)
        elif chance < 0.105:
            self.tabs[name].close()
            self.tabs[name] = self.editor.open(self.tabs[name].text, name)
            self.counts["close"] += 1
        elif chance < 0.11:
            (self.editor.folder / "jeas.toml").write_text(self.rng.choice(_SETTINGS), encoding="utf-8")
            self.counts["settings change"] += 1


def _diagnostics(tabs: dict[str, Tab]) -> dict[str, Json]:
    return {name: tab.diagnostics() for name, tab in tabs.items()}


def soak(folder: Path, texts: dict[str, str], edits: int, seed: int) -> Outcome:
    """Fails on an error, a hang or a stale edit, and if the diagnostics at the end are not a fresh server's."""
    with Editor(folder, env={"JEAS_RESULTS_DIR": str(folder / "used")}) as editor:
        day, megabytes = _Soak(editor, texts, random.Random(seed)), []
        for _ in range(10):
            for _ in range(edits // 10):
                day.step()
            day.collect(0)
            megabytes.append(psutil.Process(editor.process.pid).memory_info().rss / 2**20)
        final = _diagnostics(day.tabs)
    with Editor(folder, env={"JEAS_RESULTS_DIR": str(folder / "fresh")}) as fresh:
        assert final == _diagnostics({name: fresh.open(tab.text, name) for name, tab in day.tabs.items()})
    day.counts["final diagnostic"] = sum(map(len, final.values()))
    return Outcome(day.counts, megabytes)


def main(*documents: Path, edits: int = 20_000, seed: int = 0) -> None:
    """Edit copies of these documents at random."""
    with tempfile.TemporaryDirectory() as folder:
        outcome = soak(Path(folder), {path.name: path.read_text(encoding="utf-8") for path in documents}, edits, seed)
    print(f"Survived {edits:,} edits: {dict(outcome.counts)}\nMB after each tenth: {[*map(round, outcome.megabytes)]}")


if __name__ == "__main__":
    cyclopts.run(main)
