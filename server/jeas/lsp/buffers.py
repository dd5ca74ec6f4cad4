"""Open documents, and the one translation between our offsets and the editor's positions."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from lsprotocol import types as lsp
from pygls import uris

from jeas.text.document import Language, language_of
from jeas.text.lines import LineIndex
from jeas.text.prose import Edit, Span


def path_of(uri: str) -> Path | None:
    name = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return Path(name).resolve() if name else None


@dataclass(frozen=True)
class Buffer:
    """One version of a document. pygls's own class also breaks lines at form feeds, which corrupts edits."""

    uri: str
    path: Path | None
    language: Language
    encoding: str
    version: int
    text: str
    cursor: int | None = None  # Where the last change ended.

    @classmethod
    def opened(cls, item: lsp.TextDocumentItem, encoding: str) -> Buffer:
        return cls(
            item.uri, path_of(item.uri), language_of(item.uri, item.language_id), encoding, item.version, item.text
        )

    @property
    def name(self) -> str:
        return (self.path or PurePosixPath(self.uri)).name

    @functools.cached_property
    def _lines(self) -> LineIndex:
        return LineIndex(self.text, self.encoding)

    def changed(self, change: lsp.TextDocumentContentChangeEvent, version: int) -> Buffer:
        if isinstance(change, lsp.TextDocumentContentChangeWholeDocument):
            return replace(self, version=version, text=change.text, cursor=None)
        start, end = self.span(change.range)
        text = self.text[:start] + change.text + self.text[end:]
        return replace(self, version=version, text=text, cursor=start + len(change.text))

    def offset(self, position: lsp.Position) -> int:
        return self._lines.offset(position.line, position.character)

    def span(self, where: lsp.Range) -> Span:
        return Span(*sorted((self.offset(where.start), self.offset(where.end))))

    def range(self, start: int, end: int) -> lsp.Range:
        return lsp.Range(lsp.Position(*self._lines.position(start)), lsp.Position(*self._lines.position(end)))

    def workspace_edit(self, edits: list[Edit], *, is_versioned: bool) -> lsp.WorkspaceEdit:
        ordered = sorted(edits, key=lambda edit: edit[:2])
        changes = [lsp.TextEdit(self.range(start, end), text) for start, end, text in ordered]
        if not is_versioned:
            return lsp.WorkspaceEdit(changes={self.uri: changes})
        identifier = lsp.OptionalVersionedTextDocumentIdentifier(uri=self.uri, version=self.version)
        return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(identifier, changes)])
