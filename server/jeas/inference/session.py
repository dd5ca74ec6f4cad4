"""ONNX Runtime sessions whose work another thread can stop."""

from __future__ import annotations

import contextvars
import functools
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import psutil
from numpy.typing import NDArray

T = TypeVar("T")
Array = NDArray[Any]

onnxruntime.disable_telemetry_events()
# One pool for all sessions, so that what a check has freed serves the next model.
_CPU = onnxruntime.OrtMemoryInfo(
    "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
)
onnxruntime.create_and_register_allocator(_CPU, onnxruntime.OrtArenaCfg({}))
_SLOW_FUSIONS = {"SkipLayerNormFusion"}  # Its kernel takes seven times as long as the two that it replaces.
PROBE_FILE = Path(__file__).with_name("probe.onnx")
THREADS = int(os.environ.get("JEAS_THREADS") or min(4, psutil.cpu_count(logical=False) or 2))


class Stopped(Exception):
    pass


class StopFlag:
    """Stops or pauses the model runs inside `guard`, at their next operation."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._options = onnxruntime.RunOptions()
        self._is_stopped = self._is_paused = False

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = self._options.terminate = True
            self._changed.notify()

    def pause(self, is_paused: bool) -> None:
        with self._changed:
            self._is_paused = is_paused
            self._options.terminate |= is_paused
            self._changed.notify()

    def next_run(self) -> onnxruntime.RunOptions:
        with self._changed:
            self._changed.wait_for(lambda: self._is_stopped or not self._is_paused)
            if self._is_stopped:
                raise Stopped
            self._options = onnxruntime.RunOptions()
            self._options.log_severity_level = 4  # Being stopped is no error.
            return self._options

    def guard(self, work: Callable[[], T]) -> T:
        token = _flag.set(self)
        try:
            return work()
        finally:
            _flag.reset(token)


_flag = contextvars.ContextVar[StopFlag | None]("stop flag", default=None)


@functools.cache
def _overflows() -> bool:
    """Whether the fast 8-bit product overflows here, as on x64 without VNNI. The safe one takes twice the time."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    probe = onnxruntime.InferenceSession(PROBE_FILE, options, ["CPUExecutionProvider"])
    left, right = np.full((8, 64), 255, np.uint8), np.full((64, 16), 127, np.int8)
    return bool((probe.run(None, {"left": left, "right": right})[0] != 64 * 255 * 127).any())


class Session:
    def __init__(self, graph: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = THREADS
        options.enable_mem_pattern = False  # Shapes change at every run.
        # Threads that spin on after a run would slow the next model, and burn an idle laptop's battery.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.x64quantprecision", str(int(_overflows())))
        options.add_session_config_entry("session.use_env_allocators", "1")
        self._session = onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], enable_fallback=False, disabled_optimizers=_SLOW_FUSIONS
        )
        self.inputs: dict[str, list[Any]] = {entry.name: entry.shape for entry in self._session.get_inputs()}
        self.outputs: list[str] = [entry.name for entry in self._session.get_outputs()]

    def run(self, outputs: list[str], inputs: dict[str, Array]) -> list[Array]:
        flag = _flag.get()
        while True:
            options = flag.next_run() if flag else None
            try:
                return list(self._session.run(outputs, inputs, options))
            except Exception:
                if not (options and options.terminate):
                    raise
