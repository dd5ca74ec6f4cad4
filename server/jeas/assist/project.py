"""A thesis is many files. The server and the command line share this view of them."""

from __future__ import annotations

import contextlib
import functools
import operator
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jeas.assist.memo import Memo
from jeas.errors import JeasError
from jeas.text.document import Document, Language
from jeas.text.files import read_file
from jeas.text.latex_commands import Macros, defined_macros

MAX_FILES = 500
_FOLDERS_UP = 2
_MAGIC_ROOT = re.compile(r"%\s*!\s*TEX\s+root\s*=\s*([^\r\n]*\S)", re.IGNORECASE)
_LINK = re.compile(
    r"\\[\\%]|%[^\r\n]*|\\(?:input|include|subfile)(?:\s*\{([^{}#\\\0]+)\}| +([\w./-]+))"
    r"|\\(?:sub)?import\{([^{}\0]*)\}\{([^{}\0]+)\}|\\usepackage\{([\w./-]+)\}|\\(documentclass)(?![^\r\n]*\{subfiles)"
)
_Declarations = tuple[list[tuple[str, ...]], Macros] | None  # A paragraph's links and macros, if it has any.


class Outline(NamedTuple):
    """What a LaTeX file means to its project."""

    source: str
    inputs: list[str]
    is_root: bool
    macros: Macros
    paragraphs: dict[str, _Declarations]


def _declarations(paragraph: str) -> _Declarations:
    links, macros = [link for link in _LINK.findall(paragraph) if any(link)], defined_macros(paragraph)
    return (links, macros) if links or macros != Macros() else None


def _outline(source: str, previous: Outline | None) -> Outline:
    """By paragraphs, so that a keystroke searches only its own."""
    known, texts = previous.paragraphs if previous else {}, source.split("\r\n\r\n" if "\r" in source else "\n\n")
    paragraphs = {text: known[text] if text in known else _declarations(text) for text in texts}
    declared = list(filter(None, paragraphs.values()))
    links = [link for found, _ in declared for link in found]
    inputs = [
        (a or b).strip() or (name and str(Path(folder, name))) or (style and f"{style}.sty")
        for a, b, folder, name, style, _ in links
    ]
    macros = functools.reduce(operator.or_, (macros for _, macros in declared), Macros())
    return Outline(source, [name for name in inputs if name], any(link[-1] for link in links), macros, paragraphs)


class Project(NamedTuple):
    document: Document
    others: Sequence[Document] = ()  # The rest of its project.
    earlier: Sequence[Document] = ()  # Those of the others that are read before it.


class Workspace:
    def __init__(self, open_text: Callable[[Path], str | None] = lambda path: None) -> None:
        """`open_text` gives an editor's buffer, which counts before the file on disk."""
        self._open_text = open_text
        self._saved = Memo[Path, tuple[tuple[int, int], str]](2 * MAX_FILES)
        self._outlines = Memo[Path | None, Outline](2 * MAX_FILES)
        self._documents = Memo[Path | None, Document](MAX_FILES + 1)
        self._roots = Memo[Path, Path](MAX_FILES)

    def forget_roots(self) -> None:
        """Call when files may have been added to a project, or taken from one."""
        self._roots.clear()

    def project(self, path: Path | None, source: str, language: Language, macros: Macros) -> Project:
        """`path` is resolved, or None for a text that is no file. `macros` are those that the settings name."""
        if language != "latex":
            return Project(self._document(path, source, language, macros))
        own = self._outline(path, source)
        files = self._files_under(self._root(path, own), {path: own}) if path else {}
        for outline in (own, *files.values()):
            macros |= outline.macros
        chapters = [file for file in files if file.suffix != ".sty"]
        others = [self._document(file, files[file].source, language, macros) for file in chapters if file != path]
        place = chapters.index(path) if path in chapters else len(chapters)
        return Project(self._document(path, source, language, macros), others, others[:place])

    def chapters_under(self, path: Path) -> list[Path]:
        outline = self._read(path)
        folder = self._root(path, outline).parent if outline else path.parent
        return [file for file in self._files_under(path, {}, folder) if file.suffix != ".sty"]

    def _files_under(self, root: Path, known: dict[Path, Outline], folder: Path | None = None) -> dict[Path, Outline]:
        """A file and all that it inputs, each once."""
        found: dict[Path, Outline] = {}
        waiting = [root]
        while waiting and len(found) < MAX_FILES:
            path = waiting.pop()
            if path not in found and (outline := known.get(path) or self._read(path)):
                found[path] = outline
                waiting += reversed([*_resolve(outline.inputs, folder or root.parent, path.parent)])
        return found

    def _root(self, path: Path, outline: Outline) -> Path:
        if magic := _MAGIC_ROOT.search(outline.source, 0, 2000):
            return next(_resolve([magic[1]], path.parent), path)
        if outline.is_root:
            return path
        return self._roots.get(path) or self._roots.keep(path, self._find_root(path))

    def _find_root(self, path: Path) -> Path:
        candidates = (
            file for folder in path.parents[: 1 + _FOLDERS_UP] for file in sorted(folder.glob("*.tex"))[:MAX_FILES]
        )
        inputting = [
            (file, outline) for file in candidates if file != path and (outline := self._read(file)) and outline.inputs
        ]
        inputting.sort(key=lambda entry: not entry[1].is_root)
        return next((file for file, _ in inputting if path in self._files_under(file, {})), path)

    def _read(self, path: Path) -> Outline | None:
        if (source := self._open_text(path)) is not None:
            return self._outline(path, source)
        with contextlib.suppress(OSError, JeasError):  # One unreadable chapter must not stop work on another.
            status = path.stat()
            stamp, saved = (status.st_mtime_ns, status.st_size), self._saved.get(path)
            if not saved or saved[0] != stamp:
                saved = self._saved.keep(path, (stamp, read_file(path).text if path.is_file() else ""))
            return self._outline(path, saved[1])
        return None

    def _outline(self, path: Path | None, source: str) -> Outline:
        known = self._outlines.get(path)
        return known if known and known.source == source else self._outlines.keep(path, _outline(source, known))

    def _document(self, path: Path | None, source: str, language: Language, macros: Macros) -> Document:
        known = self._documents.get(path)
        if known and (known.source, known.language, known.macros) == (source, language, macros):
            return known
        return self._documents.keep(path, Document(source, language, macros, known))


def _resolve(names: list[str], *folders: Path) -> Iterator[Path]:
    """LaTeX looks from the root's folder, while `subfiles` and `import` look from the file's own."""
    for name in names:
        spellings = [name] if name.endswith((".tex", ".sty")) else [f"{name}.tex"]
        paths = (folder / spelling for folder in folders for spelling in spellings)
        if path := next(filter(os.path.isfile, paths), None):
            yield path.resolve()
