"""What ten times the input costs. A command's start-up would flatter the ratio, so it is taken off both times."""

from __future__ import annotations

import csv
import itertools
import tempfile
from collections.abc import Callable
from pathlib import Path

from jeas_models.corpus import papers
from timing import command_time

Arguments = list[object]


def grading(exercise: Path, folder: Path, answers: int) -> Arguments:
    """48 marked answers, and this many unmarked ones, each made of the halves of two."""
    with (exercise / "answers.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    halves = ((a[1].split()[:8], b[1].split()[8:]) for a, b in itertools.permutations(rows, 2))
    new = list(dict.fromkeys(" ".join([*start, *end]) for start, end in halves))[::3][:answers]
    with (sheet := folder / "answers.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows[:48], *([f"n{number}", text] for number, text in enumerate(new))])
    return ["grade", exercise / "question.toml", sheet, "--output", folder / "marked.csv"]


def tenfold(data: Path) -> None:
    published = itertools.chain.from_iterable(papers(data / "corpus/science-papers.jsonl.gz"))
    plain = (text for text in published if 100 < len(text) < 130 and text.isascii() and set(text).isdisjoint("%$&#_"))
    sentences = list(itertools.islice(plain, 1001))

    def manuscript(command: str, texts: list[str], separator: str) -> Callable[[Path, int], Arguments]:
        def arguments(folder: Path, count: int) -> Arguments:
            (path := folder / "paper.tex").write_text(separator.join(texts[:count]), encoding="utf-8")
            return [command, path]

        return arguments

    gapped = [text.replace(" the ", " __mask__ ", 1) for text in sentences if " the " in text][:161]
    gapped = [text for first in range(10) for text in gapped[first::10]]  # So that the few are as hard as the many.
    cases: dict[str, tuple[int, Callable[[Path, int], Arguments]]] = {
        "`check`: sentences": (100, manuscript("check", sentences, "\n\n")),
        "`check`: sentences in one paragraph": (100, manuscript("check", sentences, " ")),
        "`revise`: gaps in one paragraph": (16, manuscript("revise", gapped, " ")),
        "`grade`: answers": (80, lambda folder, count: grading(data / "exercises/q1", folder, count)),
    }
    print("\n| Input | Few | Their time, ms | Ten times as many, ms | Ratio |\n|---|---|---|---|---|")
    for name, (few, arguments) in cases.items():
        times = []
        for count in (1, 1, 1 + few, 1 + 10 * few):  # The first run warms the disk's cache.
            with tempfile.TemporaryDirectory() as scratch:
                times.append(command_time(Path(scratch), *arguments(Path(scratch), count)))
        small, large = (time - min(times[:2]) for time in times[2:])
        print(f"| {name} | {few} | {small:,.0f} | {large:,.0f} | {large / small:.1f} |", flush=True)
