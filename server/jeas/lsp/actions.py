"""Code actions: fixes and gap fills as quick fixes, and rewrites of sentences."""

from __future__ import annotations

import asyncio
import functools
import textwrap
from dataclasses import dataclass

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from jeas.assist.check import WORD_ITEMS, Finding
from jeas.assist.fill import Gap, fills
from jeas.assist.rewrite import Draft, Rewrite, rewrites, wordings_for
from jeas.assist.rubric import phrase, rubric
from jeas.lsp import commands
from jeas.lsp.buffers import Buffer
from jeas.lsp.diagnostics import diagnostic, known_findings
from jeas.lsp.server import JeasServer
from jeas.text.document import Sentence
from jeas.text.prose import Edit, Span

QUICK_FIX, REWRITE = lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.RefactorRewrite
_MOST_FINDINGS = 20  # A menu for a whole selected file helps nobody.


async def code_actions(server: JeasServer, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    if not (buffer := server.buffers.get(params.text_document.uri)):
        return []
    is_invoked = params.context.trigger_kind != lsp.CodeActionTriggerKind.Automatic
    request, actions = _Request(server, buffer, buffer.span(params.range), is_invoked), []
    for kind, offer in ((QUICK_FIX, request.quick_fixes), (REWRITE, request.rewrites)):
        if not params.context.only or any(f"{kind.value}.".startswith(f"{wanted}.") for wanted in _kinds(params)):
            actions += await offer()
    return actions if server.buffers.get(buffer.uri) is buffer else []


def _kinds(params: lsp.CodeActionParams) -> list[str]:
    return [getattr(kind, "value", kind) for kind in params.context.only or []]


async def resolve(server: JeasServer, action: lsp.CodeAction) -> lsp.CodeAction:
    if action.edit or not action.data:
        return action
    buffer = server.buffers.get(action.data["uri"])
    if buffer and buffer.version == action.data["version"]:
        request = _Request(server, buffer, Span(*action.data["span"]), is_invoked=True)
        offered = await (request.quick_fixes() if action.kind == QUICK_FIX else request.rewrites())
        if server.buffers.get(buffer.uri) is buffer:
            action.edit = next((other.edit for other in offered if other.edit), None)
            if not action.edit and server.reviser.loaded:
                server.tell(request.phrase("nothing_better"), lsp.MessageType.Info)
            return action
    raise JsonRpcException("The text has changed since this action was offered.", lsp.LSPErrorCodes.ContentModified)


@dataclass
class _Request:
    """An invoked request may run a model. An automatic one answers from what is known, or defers to `resolve`."""

    server: JeasServer
    buffer: Buffer
    selection: Span
    is_invoked: bool

    def __post_init__(self) -> None:
        self.project, self.settings = self.server.project(self.buffer), self.server.settings(self.buffer)
        self.document, self.may_download = self.project.document, self.settings.may_download
        self.language = self.server.language(self.buffer)
        self.phrase = functools.partial(phrase, language=self.language)

    def _action(self, title: str, kind: lsp.CodeActionKind, edits: list[Edit]) -> lsp.CodeAction:
        is_versioned = bool(self.server.client_can("workspace.workspace_edit.document_changes"))
        return lsp.CodeAction(title, kind, edit=self.buffer.workspace_edit(edits, is_versioned=is_versioned))

    def _deferred(self, title: str, kind: lsp.CodeActionKind, span: Span) -> list[lsp.CodeAction]:
        support = self.server.client_can("text_document.code_action.resolve_support")
        if self.is_invoked or not support or "edit" not in support.properties:
            return []
        data = {"uri": self.buffer.uri, "version": self.buffer.version, "span": list(span)}
        return [lsp.CodeAction(self.phrase(title), kind, data=data)]

    async def quick_fixes(self) -> list[lsp.CodeAction]:
        server, sentences = self.server, self.document.sentences_in(self.selection)
        gaps = [(s, at) for s in sentences for at in s.gaps() if s.source_span(at, at + 1).touches(self.selection)]
        if self.is_invoked and not gaps:
            for batch in server.checker.unscored(sentences[:_MOST_FINDINGS]):
                if encoder := await server.encoder.ready(self.may_download, is_asked=True):
                    await server.worker.request(functools.partial(server.checker.score, batch, encoder))
        found = [f for f in known_findings(server, self.buffer) if f.span.touches(self.selection)]
        found = [f for f in found if f.span == self.selection] or found
        errors = [finding for finding in found if finding.fault.item != "gap"][:_MOST_FINDINGS]
        actions = [action for sentence, at in gaps[:_MOST_FINDINGS] for action in await self._fills(sentence, at)]
        actions += [action for finding in errors for action in self._fixes(finding)]
        return actions + [action for finding in errors for action in self._dismissals(finding)]

    async def _fills(self, sentence: Sentence, at: int) -> list[lsp.CodeAction]:
        server, span = self.server, sentence.source_span(at, at + 1)
        gap = Gap.at(sentence.text, at, self.document.context_of(sentence))
        if gap not in server.fills and self.is_invoked:
            loading = (
                server.reviser.ready(self.may_download, is_asked=True),
                server.encoder.ready(self.may_download, is_asked=True),
                server.suggester.ready(self.may_download, is_asked=True),
            )
            reviser, encoder, suggester = await asyncio.gather(*loading)
            if reviser and encoder and suggester:
                work = functools.partial(fills, gap, reviser, encoder, suggester.completer)
                server.fills.keep(gap, await server.worker.request(work))
        if gap not in server.fills:
            return self._deferred("fill_later", QUICK_FIX, span)
        actions = [
            self._action(self.phrase("fill", new=fill), QUICK_FIX, [Edit(*span, fill)]) for fill in server.fills[gap]
        ]
        return _first_preferred(actions)

    def _fixes(self, finding: Finding) -> list[lsp.CodeAction]:
        actions = []
        for text, edits in finding.fixes():
            title = self.phrase("fix", new=text) if text else self.phrase("remove", old=finding.words)
            actions.append(self._action(title, QUICK_FIX, edits))
            actions[-1].diagnostics = [diagnostic(self.buffer, finding.remark(self.language))]
        return _first_preferred(actions)

    def _dismissals(self, finding: Finding) -> list[lsp.CodeAction]:
        item = rubric()[finding.fault.item]
        offers = [
            (self.phrase("add_word", word=finding.words), commands.ADD_WORD, finding.words),
            (self.phrase("ignore"), commands.IGNORE, finding.fingerprint),
            (self.phrase("turn_off", item=item.wordings[self.language].name), commands.TURN_OFF, item.id),
        ]
        about = [diagnostic(self.buffer, finding.remark(self.language))]
        return [
            lsp.CodeAction(
                title, QUICK_FIX, about, command=lsp.Command(title, command, arguments=[self.buffer.uri, value])
            )
            for title, command, value in offers[item.id not in WORD_ITEMS :]
        ]

    async def rewrites(self) -> list[lsp.CodeAction]:
        sentences = self.document.sentences_in(self.selection)
        draft_of = functools.partial(Draft.of, self.project, self.settings, is_singled_out=len(sentences) == 1)
        if not self.is_invoked and any(draft_of(sentence) not in self.server.wordings for sentence in sentences):
            return self._deferred(
                "rewrite_later" if len(sentences) == 1 else "rewrite_selection", REWRITE, self.selection
            )
        if self.is_invoked and sentences and not await self.server.reviser.ready(self.may_download, is_asked=True):
            return []
        if self.is_invoked and len(sentences) > 1:
            await self.server.encoder.ready(self.may_download, is_asked=True)
        each = [(sentence, await self._rewrites_of(sentence, draft_of(sentence))) for sentence in sentences]
        choices = [[(sentence, found[0]) for sentence, found in each if found]]
        if len(sentences) == 1:
            choices = [[(sentence, rewrite)] for sentence, found in each for rewrite in found]
        actions = []
        for choice in filter(None, choices):
            words = textwrap.shorten(
                " ".join(sentence.shown(rewrite.text) for sentence, rewrite in choice), 300, placeholder=" …"
            )
            edits = [edit for _, rewrite in choice for edit in rewrite.edits]
            actions.append(self._action(self.phrase("rewrite", new=words), REWRITE, edits))
        return actions

    async def _rewrites_of(self, sentence: Sentence, draft: Draft) -> list[Rewrite]:
        server, reviser, encoder = self.server, self.server.reviser.loaded, self.server.encoder.loaded
        if draft not in server.wordings and reviser and (encoder or not draft.may_be_fine):
            work = functools.partial(wordings_for, sentence, draft, reviser, encoder)
            server.wordings.keep(draft, await server.worker.request(work))
        return rewrites(sentence, server.wordings.get(draft, []))


def _first_preferred(actions: list[lsp.CodeAction]) -> list[lsp.CodeAction]:
    for action in actions[:1]:
        action.is_preferred = True
    return actions
