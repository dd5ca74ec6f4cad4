"""Findings as diagnostics and hovers: pulled where the client can, pushed otherwise."""

from __future__ import annotations

import asyncio
import functools
import re
import time
from collections.abc import Callable

from lsprotocol import types as lsp

from jeas.assist.check import Finding
from jeas.assist.models import tutor_for
from jeas.assist.practice import exercises
from jeas.assist.rubric import SEVERITIES, Remark, phrase, rubric
from jeas.assist.settings import Settings
from jeas.lsp.buffers import Buffer
from jeas.lsp.progress import Progress
from jeas.lsp.server import JeasServer
from jeas.text.prose import Span

DEBOUNCE_SECONDS, TYPING_PAUSE_SECONDS, PARTIAL_SECONDS = 0.2, 1.2, 1.0
_LONG_WORK = 80  # sentences


def diagnostic(buffer: Buffer, remark: Remark) -> lsp.Diagnostic:
    severity = lsp.DiagnosticSeverity(SEVERITIES.index(remark.severity) + 1)
    return lsp.Diagnostic(buffer.range(*remark.span), remark.message, severity, remark.item, source="jeas")


def known_findings(server: JeasServer, buffer: Buffer) -> list[Finding]:
    return server.checker.findings(server.project(buffer), server.settings(buffer))


def known_remarks(server: JeasServer, buffer: Buffer) -> list[Remark]:
    language = server.language(buffer)
    return [finding.remark(language) for finding in known_findings(server, buffer)]


async def all_remarks(server: JeasServer, buffer: Buffer) -> list[Remark]:
    """With a worksheet's marks, which take the place of findings on the same words."""
    remarks, language, marks = known_remarks(server, buffer), server.language(buffer), list[Remark]()
    for exercise in exercises(server.project(buffer).document, buffer.path.parent) if buffer.path else []:
        if encoder := await server.encoder.ready(server.settings(buffer).may_download):
            marks += await server.worker.background(functools.partial(tutor_for(encoder).remarks, exercise, language))
    return marks + [remark for remark in remarks if not any(remark.span.touches(mark.span) for mark in marks)]


async def score(server: JeasServer, buffer: Buffer, after_batch: Callable[[], None] = lambda: None) -> None:
    """Let the model see each new sentence. Without a model, the rules still report."""
    settings = server.settings(buffer)
    if not (batches := server.checker.unscored(server.project(buffer).document.sentences, buffer.cursor or 0)):
        return
    if not (encoder := await server.encoder.ready(settings.may_download)):
        return
    progress, is_long = Progress(server, "check"), sum(map(len, batches)) > _LONG_WORK
    try:
        for done, batch in enumerate(batches):
            if is_long:
                progress.report(phrase("checking", server.language(buffer), name=buffer.name), done / len(batches))
            await server.worker.background(functools.partial(server.checker.score, batch, encoder))
            after_batch()
    finally:
        progress.end()


async def pull(server: JeasServer, params: lsp.DocumentDiagnosticParams) -> lsp.RelatedFullDocumentDiagnosticReport:
    while buffer := server.buffers.get(params.text_document.uri):
        await score(server, buffer)
        remarks = await all_remarks(server, buffer)
        if buffer is server.buffers.get(buffer.uri):
            return lsp.RelatedFullDocumentDiagnosticReport([diagnostic(buffer, remark) for remark in remarks])
    return lsp.RelatedFullDocumentDiagnosticReport([])


class Publisher:
    def __init__(self, server: JeasServer) -> None:
        self._server = server
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self.settings_used: dict[str, Settings] = {}

    @property
    def _is_pulled(self) -> bool:
        return self._server.client_can("text_document.diagnostic") is not None

    def changed(self, buffer: Buffer, *, is_typing: bool = False) -> None:
        if not is_typing:
            self.settings_used[buffer.uri] = self._server.settings(buffer)
        if not self._is_pulled:
            if earlier := self._tasks.get(buffer.uri):
                earlier.cancel()
            self._tasks[buffer.uri] = asyncio.create_task(self._push(buffer, is_typing))

    def closed(self, uri: str) -> None:
        self.settings_used.pop(uri, None)
        if task := self._tasks.pop(uri, None):
            task.cancel()
            self._server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))

    def refresh(self) -> None:
        """Something that every document depends on has changed."""
        for buffer in self._server.buffers.values():
            self.changed(buffer)
        if self._is_pulled and self._server.client_can("workspace.diagnostics.refresh_support"):
            self._server.workspace_diagnostic_refresh(None)

    async def _push(self, buffer: Buffer, is_typing: bool) -> None:
        server, cursor, due = self._server, buffer.cursor if is_typing else None, 0.0

        def publish_part() -> None:
            nonlocal due
            if time.monotonic() > due and server.checker.unscored(server.project(buffer).document.sentences):
                self._publish(buffer, known_remarks(server, buffer), cursor)
                due = time.monotonic() + PARTIAL_SECONDS

        await asyncio.sleep(DEBOUNCE_SECONDS if is_typing else 0)
        if server.project(buffer).document.sentences:
            loading = server.encoder.start(server.settings(buffer).may_download)
            if not loading.done() and not (await asyncio.wait([loading], timeout=3))[0]:
                publish_part()  # A download takes minutes; gaps and rules need not wait for it.
        await score(server, buffer, publish_part)
        remarks = await all_remarks(server, buffer)
        if self._publish(buffer, remarks, cursor):
            await asyncio.sleep(TYPING_PAUSE_SECONDS)
            self._publish(buffer, remarks, None)

    def _publish(self, buffer: Buffer, remarks: list[Remark], cursor: int | None) -> bool:
        """Leave out what is found on the word at the cursor, and say whether anything was."""
        shown = [r for r in remarks if cursor is None or r.item == "gap" or not r.span.touches(Span(cursor, cursor))]
        items = [diagnostic(buffer, remark) for remark in shown]
        self._server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(buffer.uri, items, buffer.version))
        return len(shown) < len(remarks)


def hover(server: JeasServer, params: lsp.HoverParams) -> lsp.Hover | None:
    if not (buffer := server.buffers.get(params.text_document.uri)):
        return None
    at, language, findings = buffer.offset(params.position), server.language(buffer), known_findings(server, buffer)
    if not (finding := next((f for f in findings if f.span.touches(Span(at, at))), None)):
        return None
    item = rubric()[finding.fault.item]
    name, _, explanation = item.wordings[language]
    marks = [
        f"- {other.mark} {rubric()[other.fault.item].wordings[language].name}: {_as_text(other.words)}"
        for other in findings
        if other.sentence is finding.sentence
    ]
    listing = "\n".join([*marks, f"- ○ {phrase('other_items', language)}"])
    heading, example = f"**{name}** ({item.id})", f"> {_as_text(item.example)}"
    text = "\n\n".join([heading, explanation, example, f"{phrase('marks', language)}:", listing])
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text), buffer.range(*finding.span))


def _as_text(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&$~]", r"\\\g<0>", words)
