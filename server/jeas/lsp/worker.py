"""Run models off the event loop. Cancelling the awaiting task stops the model."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from jeas.inference.session import StopFlag

T = TypeVar("T")


class Worker:
    """Two lanes. Background checks pause while a writer's request runs, so that it has the cores to itself."""

    def __init__(self) -> None:
        self._requests, self._checks = ThreadPoolExecutor(1, "request"), ThreadPoolExecutor(1, "check")
        self._running_requests = 0
        self._check_flags: set[StopFlag] = set()

    async def request(self, work: Callable[[], T]) -> T:
        self._count_requests(1)
        try:
            return await self._run(self._requests, work, set())
        finally:
            self._count_requests(-1)

    async def background(self, work: Callable[[], T]) -> T:
        return await self._run(self._checks, work, self._check_flags)

    def _count_requests(self, change: int) -> None:
        self._running_requests += change
        for flag in self._check_flags:
            flag.pause(self._running_requests > 0)

    async def _run(self, lane: ThreadPoolExecutor, work: Callable[[], T], flags: set[StopFlag]) -> T:
        from jeas.inference.session import StopFlag  # Already loaded with the model, and slow before that.

        flags.add(flag := StopFlag())
        self._count_requests(0)
        try:
            return await asyncio.wrap_future(lane.submit(flag.guard, work))
        finally:
            flag.stop()
            flags.discard(flag)
