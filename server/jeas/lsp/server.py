"""The server's state, which the handlers share."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.capabilities import get_capability
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from jeas import __version__
from jeas.assist import models
from jeas.assist.check import Checker
from jeas.assist.fill import Gap
from jeas.assist.memo import Memo
from jeas.assist.project import Project, Workspace
from jeas.assist.rewrite import Draft
from jeas.assist.rubric import language_for
from jeas.assist.settings import Settings, settings_for
from jeas.errors import JeasError
from jeas.lsp.buffers import Buffer, path_of
from jeas.lsp.loading import Model
from jeas.lsp.worker import Worker


class _Protocol(LanguageServerProtocol):
    @lsp_method(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        """Our buffers apply changes. pygls would split the whole text at each keystroke, and keep a future for each."""
        self.fm.features[lsp.TEXT_DOCUMENT_DID_CHANGE](params)


class JeasServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__("jeas", __version__, protocol_cls=_Protocol)
        self.buffers: dict[str, Buffer] = {}
        self.locale: str | None = None
        self.worker, self.checker = Worker(), Checker()
        self.reviser, self.encoder = Model(self, models.load_reviser), Model(self, models.load_encoder)
        self.suggester = Model(self, models.load_suggester)
        self.fills, self.wordings = Memo[Gap, list[str]](2000), Memo[Draft, list[str]](2000)
        self.projects = Workspace(self._open_text)
        self._told = Memo[object, None](100)

    def client_can(self, capability: str) -> Any:
        return get_capability(self.client_capabilities, capability, None)

    def tell(self, message: str, kind: lsp.MessageType = lsp.MessageType.Warning) -> None:
        self.window_show_message(lsp.ShowMessageParams(kind, f"JEAS: {message}"))

    def _tell_once(self, message: str) -> None:
        if message not in self._told:
            self._told.keep(message, None)
            self.tell(message)

    def _open_text(self, path: Path) -> str | None:
        return next((buffer.text for buffer in self.buffers.values() if buffer.path == path), None)

    def home(self, buffer: Buffer) -> Path | None:
        """The workspace folder that holds the document, or else its own folder."""
        names = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        folders = [path for name in names if (path := path_of(name))]
        if buffer.path is None:
            return next(iter(folders), None)
        return max((folder for folder in folders if folder in buffer.path.parents), default=buffer.path.parent)

    def settings(self, buffer: Buffer) -> Settings:
        settings = settings_for(buffer.path.parent if buffer.path else self.home(buffer))
        if settings.mistake:
            self._tell_once(settings.mistake)
        return settings

    def language(self, buffer: Buffer) -> str:
        return self.settings(buffer).language or language_for(self.locale)

    def project(self, buffer: Buffer) -> Project:
        macros = self.settings(buffer).macros
        try:
            return self.projects.project(buffer.path, buffer.text, buffer.language, macros)
        except JeasError as error:
            self._tell_once(f"{buffer.name} is not checked: {error}.")
            return self.projects.project(None, "", "plaintext", macros)
