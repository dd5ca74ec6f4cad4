"""Input past a limit is refused, or passed over, within a cap on memory and processor time."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

resource = pytest.importorskip("resource")
QUESTION = Path(__file__).parent.parent / "examples/exercise/question.toml"
FAULTY = "\n\nWe counts the the cells.\n"


@pytest.fixture
def capped(jeas, encoder, reviser):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60,) * 2)

    return lambda *arguments: jeas(*arguments, preexec_fn=cap)


@pytest.mark.parametrize(("size", "said"), [(5_000_001, "over 5,000,000 characters"), (50 << 30, "larger than 20 MB")])
def test_a_huge_file_is_refused(capped, size, said):
    with Path("huge.tex").open("w") as file:
        file.write("word " * 1_000_000 + ".")
        file.truncate(size)
    done = capped("check", "huge.tex")
    assert done.returncode == 2 and said in done.stderr


def test_a_sheet_with_too_many_rows_is_refused(capped):
    Path("answers.csv").write_text("id,answer\n" + "".join(f"{row},An answer.\n" for row in range(5001)))
    done = capped("grade", QUESTION, "answers.csv")
    assert done.returncode == 2 and "5,000" in done.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("long.tex", "We add " + "more and still further " * 5000 + "words."),
        ("deep.tex", r"\emph{" * 20_000 + "x" + "}" * 20_000),
        ("open.tex", r"\footnote{a \item[" * 5000),
        ("deep.md", "> " * 5000 + "[" * 5000 + "x"),
        ("word.txt", "a" * 200_000),
    ],
    ids=lambda value: value[:8],
)
def test_one_oversized_sentence_does_not_stop_the_rest(capped, name, text):
    Path(name).write_text(text + FAULTY)
    assert f"{name}:3:" in capped("check", name).stdout
    assert capped("revise", "--all", "--write", name).returncode == 0
    assert re.fullmatch(r"\n\nWe count(ed)? the (number of )?cells\.\n", Path(name).read_text().removeprefix(text))


def test_an_oversized_sentence_is_named(capped):
    Path("long.txt").write_text("We add " + "more and still further " * 50 + "words." + FAULTY)
    assert "long.txt:1: this sentence has over 700 characters" in capped("revise", "--all", "long.txt").stderr
    assert "long.txt:1: this sentence has over 1,000 characters" in capped("check", "long.txt").stderr


@pytest.mark.parametrize("write", [1, 2])  # The backup, then the file.
def test_a_kill_during_a_write_leaves_the_old_file(tmp_path, write):
    (path := tmp_path / "thesis.tex").write_text("old")
    script = f"""
import itertools, os, pathlib
from jeas.text.files import read_file, replace_file
writes, path = itertools.count(1), pathlib.Path({str(path)!r})
os.fsync = lambda handle: next(writes) == {write} and os.kill(os.getpid(), 9)
replace_file(path, read_file(path), "new")
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert path.read_text() == "old"
