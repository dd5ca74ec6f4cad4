import os
import pty
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import JEAS
from jeas.errors import JeasError
from jeas.text.files import read_file, replace_file

EXAMPLE = Path(__file__).parent.parent / "examples" / "draft.tex"
DRAFT = "% 表の説明\r\nThe results __mask__ that it works.\r\n"


def test_shows_a_word_diff_and_leaves_the_file_alone(jeas):
    shutil.copy(EXAMPLE, "draft.tex")
    result = jeas("revise", "draft.tex")
    assert result.returncode == 0
    assert result.stdout.count("draft.tex:") == 3
    assert "[-" in result.stdout and "{+" in result.stdout and r"\ref{sec:4}" in result.stdout
    assert Path("draft.tex").read_bytes() == EXAMPLE.read_bytes()


def test_all_revises_sentences_without_gaps_from_stdin(jeas):
    result = jeas("revise", "--all", "--write", "-", stdin="We mesured $x_1$ in each trial. % note\n")
    assert result.stdout in [f"We measured $x_1$ {word} each trial. % note\n" for word in ("in", "for")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_write_keeps_encoding_line_ends_and_permissions(jeas, encoding):
    path = Path("draft.tex")
    path.write_bytes(old := DRAFT.encode(encoding))
    path.chmod(0o640)
    result = jeas("revise", "--write", path)
    new = path.read_bytes()
    assert new.startswith("% 表の説明\r\nThe results ".encode(encoding)) and new.decode(encoding).endswith(".\r\n")
    assert "mask" not in new.decode(encoding)
    assert path.stat().st_mode & 0o777 == 0o640
    assert "draft.tex.bak" in result.stderr and Path("draft.tex.bak").read_bytes() == old


def test_write_asks_about_each_sentence_on_a_terminal(tmp_path):
    path = tmp_path / "draft.txt"
    path.write_text("We __mask__ a new method.\n\nThe results __mask__ that it works.\n")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\ny\n")
    subprocess.run([*JEAS, "revise", "--write", path], stdin=terminal, capture_output=True, check=True)
    first, second = path.read_text().split("\n\n")
    assert first == "We __mask__ a new method." and "mask" not in second


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"A caf\xe9 in Z\xfcrich, d\xe9j\xe0 vu.", "save it as UTF-8"),
    ],
)
def test_a_bad_file_gets_one_line(jeas, content, cause):
    if content:
        Path("draft.tex").write_bytes(content)
    result = jeas("revise", "draft.tex")
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1 and cause in result.stderr


def test_a_file_that_changed_meanwhile_is_left_alone(tmp_path):
    path = tmp_path / "draft.txt"
    path.write_text("old")
    old = read_file(path)
    path.write_text("the writer's newer text")
    with pytest.raises(JeasError, match="changed while"):
        replace_file(path, old, "ours")
    assert path.read_text() == "the writer's newer text"


def test_an_earlier_backup_and_a_link_survive(tmp_path):
    path, link = tmp_path / "draft.txt", tmp_path / "link.txt"
    path.write_text("first")
    link.symlink_to(path)
    backups = [replace_file(link, read_file(link), text) for text in ("second", "third")]
    assert [backup.read_text() for backup in backups] == ["first", "second"]
    assert link.is_symlink() and path.read_text() == "third"


def test_a_full_disk_leaves_the_old_file(jeas, reviser):
    Path("draft.txt").write_text(old := "We __mask__ a new method.\n")
    result = jeas(
        "revise", "--write", "draft.txt", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))
    )
    assert result.returncode == 2 and "left alone" in result.stderr
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("draft.txt", old)]
