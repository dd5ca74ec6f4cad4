"""Load each model once, on a thread of its own, while the other features go on."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from jeas.errors import JeasError
from jeas.lsp.progress import Progress

T = TypeVar("T")
_RETRY_SECONDS = 60


class Model(Generic[T]):
    def __init__(self, server: LanguageServer, load: Callable[[Callable[[str, float], None], bool], T]) -> None:
        self._server, self._load = server, load
        self._loading: asyncio.Task[T | None] | None = None
        self._failed_at: float | None = None
        self._may_download = True
        self._told: set[str] = set()
        self.loaded: T | None = None

    def start(self, may_download: bool, *, is_asked: bool = False) -> asyncio.Task[T | None]:
        """After a failure, try again when the writer asks, the setting changes, or a while has passed."""
        if self._failed_at is not None:
            if is_asked:
                self._told.clear()
            if is_asked or may_download != self._may_download or time.monotonic() - self._failed_at > _RETRY_SECONDS:
                self._loading = self._failed_at = None
        if self._loading is None:
            self._may_download = may_download
            self._loading = asyncio.create_task(self._prepare())
        return self._loading

    async def ready(self, may_download: bool, *, is_asked: bool = False) -> T | None:
        """The model, or None once the writer has been told why there is none."""
        return self.loaded or await asyncio.shield(self.start(may_download, is_asked=is_asked))

    async def _prepare(self) -> T | None:
        loop, progress = asyncio.get_running_loop(), Progress(self._server, "prepare")

        def show(message: str, share: float) -> None:
            progress.report(message, share)
            if message.startswith("Downloading"):
                self._tell(lsp.MessageType.Info, message)

        def report(message: str, share: float) -> None:
            loop.call_soon_threadsafe(show, message, share)

        try:
            self.loaded = await asyncio.to_thread(self._load, report, self._may_download)
        except Exception as error:  # Whatever it is, it must be said once, and not at every keystroke.
            self._failed_at = time.monotonic()
            unforeseen = f"A model failed to load ({error!r}). Reinstalling JEAS may help."
            self._tell(lsp.MessageType.Error, str(error) if isinstance(error, JeasError) else unforeseen)
        finally:
            progress.end()
        return self.loaded

    def _tell(self, kind: lsp.MessageType, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._server.window_show_message(lsp.ShowMessageParams(kind, f"JEAS: {message}"))
