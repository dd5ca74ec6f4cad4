"""Ghost text, and the same text as a completion item for clients that lack it."""

from __future__ import annotations

import asyncio
import re
from typing import NamedTuple

from lsprotocol import types as lsp

from jeas.assist.cursor import cursor_at
from jeas.lsp.buffers import Buffer
from jeas.lsp.server import JeasServer


class _Shown(NamedTuple):
    buffer: Buffer
    offset: int
    text: str

    def rest(self, buffer: Buffer, offset: int) -> str:
        """What is left of it, if the writer has only typed along."""
        typed = buffer.text[self.offset : offset]
        old = self.buffer.text
        is_followed = buffer.uri == self.buffer.uri and offset >= self.offset and self.text.startswith(typed)
        is_alone = is_followed and buffer.text == old[: self.offset] + typed + old[self.offset :]
        return self.text[len(typed) :] if is_alone and re.search("[A-Za-z]", self.text[len(typed) :]) else ""


class Suggestions:
    def __init__(self, server: JeasServer) -> None:
        self._server = server
        self._shown: _Shown | None = None
        self._running: asyncio.Task[str] | None = None

    def cancel(self) -> None:
        if self._running:
            self._running.cancel()

    async def _at(self, buffer: Buffer, offset: int) -> str:
        server = self._server
        if self._shown and (rest := self._shown.rest(buffer, offset)):
            return rest
        settings = server.settings(buffer)
        if not settings.suggestions or not (cursor := cursor_at(server.project(buffer), offset)):
            return ""
        suggester = await server.suggester.ready(settings.may_download)
        text = await server.worker.request(lambda: suggester.suggest(cursor)) if suggester else ""
        self._shown = _Shown(buffer, offset, text)
        return self._shown.text

    async def _suggest(self, uri: str, position: lsp.Position) -> str:
        """A newer keystroke or request ends this one, which then answers with nothing."""
        self.cancel()
        if not (buffer := self._server.buffers.get(uri)):
            return ""
        task = self._running = asyncio.create_task(self._at(buffer, buffer.offset(position)))
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
        return "" if task.cancelled() or self._server.buffers.get(uri) is not buffer else task.result()

    async def inline(self, params: lsp.InlineCompletionParams) -> list[lsp.InlineCompletionItem]:
        text = await self._suggest(params.text_document.uri, params.position)
        return [lsp.InlineCompletionItem(text, range=lsp.Range(params.position, params.position))] if text else []

    async def listed(self, params: lsp.CompletionParams) -> lsp.CompletionList:
        """Editors filter a list by the word being typed, so the item begins with that word."""
        items = []
        if text := await self._suggest(params.text_document.uri, params.position):
            buffer = self._server.buffers[params.text_document.uri]
            end = buffer.offset(params.position)
            typed = re.split("[^A-Za-z]", buffer.text[max(0, end - 50) : end])[-1]
            edit = lsp.TextEdit(buffer.range(end - len(typed), end), typed + text)
            items.append(
                lsp.CompletionItem(edit.new_text, kind=lsp.CompletionItemKind.Text, detail="JEAS", text_edit=edit)
            )
        return lsp.CompletionList(is_incomplete=True, items=items)
