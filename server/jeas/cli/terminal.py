"""What the commands share: consoles, progress bars, inputs, and asking before a file is changed."""

from __future__ import annotations

import contextlib
import functools
import io
import locale
import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from rich.text import Text

from jeas.assist.project import Project, Workspace
from jeas.assist.rubric import language_for
from jeas.assist.settings import Settings, settings_for
from jeas.errors import JeasError, ModelError
from jeas.text.document import Language, Sentence, language_of
from jeas.text.files import MAX_BYTES, TextFile, decode, read_file, replace_file
from jeas.text.lines import LineIndex
from jeas.text.prose import Edit, apply_edits

T = TypeVar("T")
_loaded: dict[object, Any] = {}

FAILURE = 2
STDIN = Path("-")

for _stream in (sys.stdout, sys.stderr):
    if isinstance(_stream, io.TextIOWrapper):
        _stream.reconfigure(errors="backslashreplace")

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def printable(text: str, style: str = "") -> Text:
    """A manuscript's control characters must not steer the terminal."""
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f\ufeff]", " ", text), style)


def message_language(settings: Settings) -> str:
    return settings.language or language_for(os.environ.get("LANG") or locale.getlocale()[0])


def complain(problem: object) -> None:
    err.print(printable(f"jeas: {problem}"))


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal; elsewhere each new message gets one line."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(*columns, console=err, transient=True, disable=not err.is_terminal, redirect_stdout=False)
    task, said = bar.add_task("", total=1), set()

    def report(message: str, share: float) -> None:
        if message not in said and (not err.is_terminal or message.startswith("Downloading")):
            err.print(printable(message))
        said.add(message)
        bar.update(task, description=message, completed=share)
        bar.start()

    try:
        yield report
    finally:
        if err.is_terminal:
            bar.stop()


def load(loader: Callable[[Callable[[str, float], None], bool], T], may_download: bool) -> T:
    """A model, loaded once for all files."""
    if loader not in _loaded:
        try:
            with progress_bar() as report:
                _loaded[loader] = loader(report, may_download)
        except JeasError as error:
            raise ModelError(error) from error
    model: T = _loaded[loader]
    return model


@dataclass(frozen=True)
class Manuscript:
    path: Path
    file: TextFile
    settings: Settings
    project: Project

    @property
    def name(self) -> str:
        return "<stdin>" if self.path == STDIN else str(self.path)

    @functools.cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.file.text.removeprefix("\ufeff"))

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, from 0. Editors do not count a BOM."""
        return self.lines.position(offset - self.file.text.startswith("\ufeff"))

    def place(self, sentence: Sentence) -> str:
        return f"{self.name}:{self.position(sentence.span.start)[0] + 1}"

    def name_oversized(self, sentences: list[Sentence], limit: int, consequence: str) -> None:
        for sentence in sentences:
            if len(sentence.text) > limit:
                complain(f"{self.place(sentence)}: this sentence has over {limit:,} characters, so {consequence}")

    def save(self, edits: list[Edit], what: str) -> None:
        text = apply_edits(self.file.text, edits)
        if self.path == STDIN:
            sys.stdout.buffer.write(text.encode(self.file.encoding))
        elif edits:
            backup = replace_file(self.path, self.file, text)
            err.print(printable(f"{self.name}: wrote {what}. The old file is {backup}"))


class Reader:
    def __init__(self, language: Language | None) -> None:
        self._language = language
        self.workspace = Workspace()
        self.mistakes: set[str] = set()

    def read(self, path: Path) -> Manuscript:
        if path == STDIN:
            file, resolved = decode(sys.stdin.buffer.read(MAX_BYTES + 1)), None
            # Without a name, markup has to show itself; reading LaTeX as plain text would put it at risk.
            guess: Language = "latex" if re.search(r"\\[A-Za-z]|\$[^\s\d]", file.text) else "markdown"
        else:
            file, resolved, guess = read_file(path), path.resolve(), language_of(path.name)
            if not self._language and guess == "plaintext" and path.suffix.lower() not in ("", ".txt", ".text"):
                raise JeasError(f"JEAS does not know {path.suffix} files; name their markup with --language")
        settings = settings_for(resolved.parent if resolved else Path.cwd())
        if settings.mistake and settings.mistake not in self.mistakes:
            self.mistakes.add(settings.mistake)
            complain(settings.mistake)
        project = self.workspace.project(resolved, file.text, self._language or guess, settings.macros)
        return Manuscript(path, file, settings, project)


class Consent:
    """Asks about each change on a terminal, until the answer is "all" or "quit"."""

    def __init__(self, *, yes: bool) -> None:
        self.can_ask = not yes and sys.stdin.isatty()
        self._standing = "" if self.can_ask else "a"

    @property
    def has_quit(self) -> bool:
        return self._standing == "q"

    def given(self) -> bool:
        answer = self._standing
        while answer not in ("y", "n", "a", "q"):
            try:
                answer = err.input("Apply? [y]es, [n]o, [a]ll, [q]uit: ", markup=False).strip().lower()[:1]
            except EOFError:
                answer = "q"
        self._standing = answer if answer in "aq" else ""
        return answer in "ya"
