from __future__ import annotations

import threading
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """Results by their input. Past its bound it forgets the oldest; any thread may use it."""

    def __init__(self, bound: int) -> None:
        self._bound, self._lock = bound, threading.Lock()

    def keep(self, key: K, value: V) -> V:
        with self._lock:
            self[key] = value
            if len(self) > self._bound:
                del self[next(iter(self))]
        return value
