"""Take times, and print them as rows of a Markdown table."""

from __future__ import annotations

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from editor import JEAS

HEADER = "| Work | Input | Runs | JEAS, ms | Peer | Peer, ms | Peer / JEAS |\n|---|---|---|---|---|---|---|"


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    time.sleep(0.05)  # Lets the other side's threads stop spinning.
    started = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - started)


def command_time(results: Path, *arguments: object) -> float:
    """A whole run of `jeas`, with its store of results in `results`."""

    def run() -> None:
        environment = os.environ | {"JEAS_RESULTS_DIR": str(results)}
        done = subprocess.run([*JEAS, *map(str, arguments)], capture_output=True, env=environment, check=False)
        assert done.returncode < 2, done.stderr

    return milliseconds(run)


def report(work: str, given: str, ours: Sequence[float], peer: str = "", theirs: Sequence[float] = ()) -> None:
    """Medians."""
    own = statistics.median(ours)
    beside = f"{peer} | {(other := statistics.median(theirs)):,.0f} | {other / own:.1f}" if theirs else " | | "
    print(f"| {work} | {given} | {len(ours)} | {own:,.0f} | {beside} |", flush=True)
