"""Time every feature through the server and the command line, on a sentence, a paper and a book, beside its peer."""

from __future__ import annotations

import contextlib
import functools
import random
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args

import cyclopts
import psutil

import peers
import scaling
from editor import JEAS, SERVER, Editor, Tab, capabilities
from jeas.assist.cursor import cursor_at
from jeas.assist.models import load_suggester
from jeas.assist.project import Project, Workspace
from jeas.assist.rewrite import MAX_SENTENCE_CHARACTERS, MIN_WORDS
from jeas.text.latex_commands import Macros
from jeas.text.prose import MASK, WORD
from jeas_models.corpus import as_prose, read_pairs
from timing import HEADER, command_time, milliseconds, report

Part = Literal["launch", "check", "rewrite", "suggest", "grade", "idle", "scaling"]
SENTENCE = "In this study we compares the two methods on a corpus of the scientific papers that were wrote by students."
_ONE_FILE = "book in one file"
CT2, LTEX = "CTranslate2", "LTeX+"


class Benchmark:
    """In the server, "book" is its longest chapter, open in a project that holds all the others."""

    def __init__(self, data: Path, folder: Path, ltex: str | None) -> None:
        self.data, self.folder, self.ltex, self.workspace = data, folder, ltex, Workspace()
        chapters = sorted(shutil.copytree(data / "large/hott", folder / "book").glob("*.tex"))
        inputs = "".join(rf"\input{{{path.stem}}}" for path in chapters)
        (folder / "book/main.tex").write_text(rf"\documentclass{{book}}\begin{{document}}{inputs}", encoding="utf-8")
        self.paths = {name: folder / f"{name}.tex" for name in ("sentence", "paper", _ONE_FILE)}
        self.paths["book"] = max(chapters, key=lambda path: path.stat().st_size)
        self.paths["sentence"].write_text(SENTENCE, encoding="utf-8")
        self.paths["paper"].write_bytes((data / "papers/emcee/ms.tex").read_bytes())
        self.paths[_ONE_FILE].write_bytes(b"\n\n".join(path.read_bytes() for path in chapters))
        self.texts = {name: path.read_text(encoding="utf-8") for name, path in self.paths.items()}

    def _open(self, editor: Editor, name: str) -> Tab:
        return editor.open(self.texts[name], str(self.paths[name]))

    def _server(self, store: str) -> Editor:
        return Editor(self.folder, env={"JEAS_RESULTS_DIR": str(self.folder / store)})

    def _project(self, text: str) -> Project:
        return self.workspace.project(None, text, "latex", Macros())

    def _spots(self, text: str, count: int) -> list[int]:
        """Ends of a "the" in running prose, last first."""
        found = (
            sentence.source_span(word.start(), word.end()).end
            for sentence in self._project(text).document.sentences
            if 80 < len(sentence.text) < 200 and (word := re.search(r"(?<=[a-z] )the(?= [a-z]+ [a-z])", sentence.text))
        )
        return sorted(random.Random(0).sample(spots := list(found), min(count, len(spots))), reverse=True)

    def launch(self) -> None:
        def start(command: list[str]) -> float:
            with contextlib.ExitStack() as stack:
                return milliseconds(lambda: stack.enter_context(Editor(self.folder, command=command)))

        def helps() -> None:
            subprocess.run([*JEAS, "--help"], capture_output=True, check=True)

        ours, bare, helping = zip(
            *((start(SERVER), start(peers.BARE_SERVER), milliseconds(helps)) for _ in range(7)), strict=True
        )
        report("Launch to `initialize`", "", ours, "bare pygls", bare)
        report("`jeas --help`", "", helping, "bare pygls", bare)

    def _checks(self, name: str, *, is_peer: bool, keystrokes: int) -> tuple[list[float], list[float]]:
        """From launch to the first full result, and from each typo to the next."""
        spots, started = self._spots(self.texts[name], keystrokes), time.perf_counter()
        can = capabilities(pulls=False) | {"workspace": {"configuration": True}}
        with (
            Editor(self.folder, can, command=shlex.split(self.ltex or ""))
            if is_peer
            else self._server("check") as editor
        ):
            result = peers.next_push if is_peer else Tab.diagnostics
            result(tab := self._open(editor, name))
            first = 1000 * (time.perf_counter() - started)

            def mistype(spot: int) -> None:
                tab.replace(spot, spot, "x")
                result(tab)

            return [first], [milliseconds(mistype, spot) for spot in spots]

    def check(self) -> None:
        for name, keystrokes in {"sentence": 1, "paper": 15, "book": 3}.items():
            first, again = self._checks(name, is_peer=False, keystrokes=keystrokes)
            theirs = self._checks(name, is_peer=True, keystrokes=keystrokes) if self.ltex else ([], [])
            report("Launch and first check", name, first, LTEX, theirs[0])
            report("Launch and reopen", name, self._checks(name, is_peer=False, keystrokes=0)[0], LTEX, theirs[0])
            report("Re-check after a typo", name, again, LTEX, theirs[1])
        for name, path in (self.paths | {"book": self.folder / "book"}).items():
            for work in ("`jeas check`", "`jeas check`, again") if name != _ONE_FILE else ():
                report(work, name, [command_time(self.folder / "command", "check", path)])

    def rewrite(self) -> None:
        peer = peers.Reviser(self.folder)
        drafts = [draft for draft, _ in read_pairs(self.data / "smith/test.jsonl")[:41]]
        with self._server("rewrite") as editor:
            ours = [milliseconds(editor.open(draft).actions, "refactor.rewrite", 0, len(draft)) for draft in drafts]
            report("First rewrite", "real draft", ours[1:], CT2, [peer.time([as_prose(draft)]) for draft in drafts[1:]])
            editor.open(f"We {MASK} it.").actions("quickfix", 4)
            for name in ("sentence", "paper", "book"):
                spots, document = self._spots(self.texts[name], 9), self._project(self.texts[name]).document
                (tab := self._open(editor, name)).actions("refactor.rewrite", 0, trigger=2)
                ours = [milliseconds(tab.actions, "refactor.rewrite", spot) for spot in spots]
                chosen = [s.text for s in document.sentences if any(s.span.start < at < s.span.end for at in spots)]
                report("First rewrite", name, ours, CT2, [peer.time([text]) for text in chosen])
                for spot in spots:
                    tab.replace(spot, spot, f" {MASK}")
                report(
                    "Fills", name, [milliseconds(tab.actions, "quickfix", m.end()) for m in re.finditer(MASK, tab.text)]
                )
                tab.close()
        for name in ("sentence", "paper"):
            texts = self._project(self.texts[name]).document.texts
            texts = [t for t in texts if len(t) <= MAX_SENTENCE_CHARACTERS and len(WORD.findall(t)) >= MIN_WORDS]
            ours = [command_time(self.folder, "revise", "--all", self.paths[name])]
            report(
                "`jeas revise --all`", name, ours, f"{CT2}, with loading", [milliseconds(peer.load) + peer.time(texts)]
            )

    def suggest(self) -> None:
        peer = peers.Completer(load_suggester(lambda *_: None, True), self.folder)
        with self._server("suggest") as editor:
            for name, text in self.texts.items():
                ours, theirs = [], []
                for spot in self._spots(text, 2):
                    tab = editor.open(text[:spot] + "\n\n" + text[spot:].partition("\n\n")[2], str(self.paths[name]))
                    for at, lap, suggestion in _typing(tab, spot, " results of the second experiment"):
                        if cursor := cursor_at(self._project(tab.text), at):
                            ours.append(lap)
                            theirs.append(peer.time(cursor, suggestion))
                    tab.close()
                report("Keystroke to suggestion", name, ours, CT2, theirs)

    def grade(self) -> None:
        examples = Path(__file__).parent.parent / "examples"
        with Editor(examples, env={"JEAS_RESULTS_DIR": str(self.folder / "grade")}) as editor:
            tab = editor.open((examples / "worksheet.md").read_text(encoding="utf-8").rstrip(" .\n"), "worksheet.md")
            tab.diagnostics()

            def type_on(word: str) -> None:
                tab.type(word)
                tab.diagnostics()

            report("Marks in a worksheet", "sentence", [milliseconds(type_on, w) for w in (" in", " my", " life")])
        arguments = scaling.grading(self.data / "exercises/q1", self.folder, 32)
        report("`jeas grade`", "80 answers", [command_time(self.folder, *arguments)])

    def idle(self) -> None:
        with self._server("idle") as editor:
            self._open(editor, "paper").diagnostics()
            (tab := editor.open(f"We {MASK} the ")).actions("quickfix", 4)
            tab.suggestion()
            time.sleep(1)
            before = sum((process := psutil.Process(editor.process.pid)).cpu_times()[:2])
            time.sleep(10)
            report("Processor time in 10 idle seconds", "paper", [1000 * (sum(process.cpu_times()[:2]) - before)])

    def scaling(self) -> None:
        scaling.tenfold(self.data)


def _typing(tab: Tab, at: int, text: str) -> Iterator[tuple[int, float, str]]:
    """Type `text`, and time each keystroke that leaves the last suggestion: the others need no model."""
    suggestion = tab.suggestion(at)

    def keystroke(cursor: int, character: str) -> None:
        nonlocal suggestion
        tab.replace(cursor - 1, cursor - 1, character)
        suggestion = tab.suggestion(cursor)

    for cursor, character in enumerate(text, at + 1):
        is_followed = suggestion[:1] == character and len(suggestion) > 1
        lap = milliseconds(functools.partial(keystroke, cursor, character))
        if not is_followed:
            yield cursor, lap, suggestion


def main(data: Path, *parts: Part, ltex: str | None = None) -> None:
    """Time JEAS beside its peers. Run nothing else meanwhile.

    Parameters
    ----------
    data
        The data folder; see docs/training.md.
    parts
        Only these.
    ltex
        The command that starts LTeX+.
    """
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(data, Path(folder), ltex)
        print(HEADER)
        for part in parts or get_args(Part):
            getattr(benchmark, part)()


if __name__ == "__main__":
    cyclopts.run(main)
