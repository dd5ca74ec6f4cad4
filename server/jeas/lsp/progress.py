from __future__ import annotations

import uuid

from lsprotocol import types as lsp
from pygls.capabilities import get_capability
from pygls.lsp.server import LanguageServer


class Progress:
    """Work-done progress that appears with its first report, so that quick work shows none."""

    def __init__(self, server: LanguageServer, kind: str) -> None:
        """The token begins with `kind`, from which the VS Code client labels its status."""
        self._server, self._token = server, f"{kind}-{uuid.uuid4()}"
        self._is_supported = get_capability(server.client_capabilities, "window.work_done_progress", False)
        self._state: tuple[str, int] | None = None
        self._has_begun = self._has_ended = False

    def report(self, message: str, share: float) -> None:
        previous, self._state = self._state, (message, int(100 * share))
        if not self._is_supported or previous == self._state:
            return
        if previous is None:
            self._server.work_done_progress.create(self._token, self._begin)
        elif self._has_begun:
            value = lsp.WorkDoneProgressReport(message=message, percentage=self._state[1])
            self._server.work_done_progress.report(self._token, value)

    def _begin(self, *_: object) -> None:
        message, percentage = self._state or ("", 0)
        self._server.work_done_progress.begin(
            self._token, lsp.WorkDoneProgressBegin("JEAS", message=message, percentage=percentage)
        )
        self._has_begun = True
        if self._has_ended:
            self.end()

    def end(self) -> None:
        self._has_ended = True
        if self._has_begun:
            self._server.work_done_progress.end(self._token, lsp.WorkDoneProgressEnd())
