"""Wire the protocol's methods to the features."""

from __future__ import annotations

import asyncio
import os

import psutil
from lsprotocol import types as lsp

from jeas.lsp import actions, commands, diagnostics
from jeas.lsp.buffers import Buffer
from jeas.lsp.server import JeasServer
from jeas.lsp.suggestions import Suggestions

WATCH_SECONDS = 2

server = JeasServer()
publisher = diagnostics.Publisher(server)
suggestions = Suggestions(server)
_watchers: list[asyncio.Task[None]] = []


@server.feature(lsp.INITIALIZE)
def initialize(params: lsp.InitializeParams) -> None:
    server.locale = params.locale or os.environ.get("LANG")
    if server.client_can("text_document.diagnostic") is not None:
        options = lsp.DiagnosticOptions(inter_file_dependencies=True, workspace_diagnostics=False)
        server.feature(lsp.TEXT_DOCUMENT_DIAGNOSTIC, options)(pull_diagnostics)
    if server.client_can("text_document.inline_completion") is None:
        server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions())(completion)
    # An editor in another container names a process that we cannot see; then only stdin tells.
    editor = params.process_id if params.process_id and psutil.pid_exists(params.process_id) else None
    _watchers.append(asyncio.create_task(watch(editor)))


async def watch(editor: int | None) -> None:
    """Not every editor reports changes to the settings file, and none reports its own death."""
    while editor is None or psutil.pid_exists(editor):
        if any(publisher.settings_used.get(uri) != server.settings(buffer) for uri, buffer in server.buffers.items()):
            publisher.refresh()
        await asyncio.sleep(WATCH_SECONDS)
    os._exit(1)


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: lsp.DidOpenTextDocumentParams) -> None:
    encoding = lsp.PositionEncodingKind(server.workspace.position_encoding).value
    buffer = server.buffers[params.text_document.uri] = Buffer.opened(params.text_document, encoding)
    server.projects.forget_roots()
    publisher.changed(buffer)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: lsp.DidChangeTextDocumentParams) -> None:
    if buffer := server.buffers.get(params.text_document.uri):
        for change in params.content_changes:
            buffer = buffer.changed(change, params.text_document.version)
        server.buffers[buffer.uri] = buffer
        suggestions.cancel()
        publisher.changed(buffer, is_typing=True)


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: lsp.DidSaveTextDocumentParams) -> None:
    server.projects.forget_roots()
    publisher.refresh()  # It may define what another chapter uses.


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: lsp.DidCloseTextDocumentParams) -> None:
    server.buffers.pop(params.text_document.uri, None)
    publisher.closed(params.text_document.uri)


async def pull_diagnostics(params: lsp.DocumentDiagnosticParams) -> lsp.RelatedFullDocumentDiagnosticReport:
    return await diagnostics.pull(server, params)


@server.feature(lsp.TEXT_DOCUMENT_INLINE_COMPLETION, lsp.InlineCompletionOptions())
async def inline_completion(params: lsp.InlineCompletionParams) -> list[lsp.InlineCompletionItem]:
    return await suggestions.inline(params)


async def completion(params: lsp.CompletionParams) -> lsp.CompletionList:
    return await suggestions.listed(params)


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    return diagnostics.hover(server, params)


@server.feature(
    lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([actions.QUICK_FIX, actions.REWRITE], resolve_provider=True)
)
async def code_action(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    return await actions.code_actions(server, params)


@server.feature(lsp.CODE_ACTION_RESOLVE)
async def resolve_code_action(action: lsp.CodeAction) -> lsp.CodeAction:
    return await actions.resolve(server, action)


def _register_settings_command(command: str) -> None:
    @server.command(command)
    def change_settings(uri: str, value: str) -> None:
        commands.change_settings(server, command, uri, value)
        publisher.refresh()


for _command in (commands.ADD_WORD, commands.IGNORE, commands.TURN_OFF):
    _register_settings_command(_command)
