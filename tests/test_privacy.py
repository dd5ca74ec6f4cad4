import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from editor import JEAS, SERVER, Editor

EXAMPLES = Path(__file__).parent.parent / "examples"
OFFLINE = ["unshare", "--map-root-user", "--net"]
SECRET = "The zebrafish embryoes was counted in the laboratory."
needs_namespaces = pytest.mark.skipif(
    not shutil.which("unshare") or subprocess.run([*OFFLINE, "true"]).returncode, reason="no network namespaces"
)


def use_every_feature(editor):
    tab = editor.open(f"{SECRET} We __mask__ them twice. On the other ")
    gap = tab.text.index("__mask__")
    assert tab.diagnostics() and tab.actions("quickfix", gap) and tab.actions("refactor.rewrite", gap)
    assert tab.suggestion().startswith("hand")
    return tab


@needs_namespaces
def test_every_feature_works_without_a_network(jeas, tmp_path):
    assert jeas("models", "prepare").returncode == 0
    with Editor(tmp_path, command=[*OFFLINE, *SERVER]) as editor:
        use_every_feature(editor)
    exercise = [EXAMPLES / "exercise/question.toml", EXAMPLES / "exercise/answers.csv", "--output", "marked.csv"]
    for arguments, status in (["revise", EXAMPLES / "draft.tex"], 0), (["check", "-"], 1), (["grade", *exercise], 0):
        assert subprocess.run([*OFFLINE, *JEAS, *arguments], input=SECRET.encode()).returncode == status


def test_neither_the_log_nor_the_store_holds_any_text(tmp_path, capfd):
    with Editor(tmp_path, env={"JEAS_RESULTS_DIR": str(tmp_path / "results")}) as editor:
        tab = use_every_feature(editor)
        editor.send(method="textDocument/didChange", params={**tab.id, "contentChanges": SECRET})
        editor.ask("textDocument/hover", {**tab.id, "position": SECRET})
        assert "error" in editor.reply(editor.ask("unknown/method", {"text": SECRET}))
    stored = (tmp_path / "results/checks.sqlite").read_bytes() + "".join(capfd.readouterr()).encode()
    assert not [word for word in (b"zebrafish", b"embryo", b"were", b"agreement") if word in stored]


def test_stored_results_spare_the_model_and_a_damaged_store_is_replaced(jeas, tmp_path):
    Path("paper.txt").write_text(SECRET)
    stored = os.environ | {"JEAS_RESULTS_DIR": str(tmp_path / "results")}
    no_model = stored | {
        "JEAS_MODELS_DIR": str(tmp_path / "none"),
        "HF_HUB_CACHE": str(tmp_path),
        "JEAS_DOWNLOADS": "off",
    }
    (tmp_path / "results").mkdir()
    (tmp_path / "results/checks.sqlite").write_bytes(b"damaged" * 99)
    first, again = (jeas("check", "paper.txt", "--format", "json", env=env).stdout for env in (stored, no_model))
    assert "embryos" in first and json.loads(again) == json.loads(first)


def test_fixing_a_project_writes_nothing_outside_it(jeas):
    Path("theirs").mkdir()
    for name in ("input.tex", "linked.tex", "theirs/own.tex"):
        Path(name).write_text("We count the the cells.")
    Path("theirs/main.tex").write_text(r"\documentclass{article}\input{own}\input{../input}")
    Path("theirs/link.tex").symlink_to("../linked.tex")
    assert jeas("check", "--fix", "theirs").stderr.count("lies outside") == 2
    assert Path("theirs/own.tex").read_text() == "We count the cells."
    assert {path.name: path.read_text() for path in Path().glob("*.tex*")} == dict.fromkeys(
        ["input.tex", "linked.tex"], "We count the the cells."
    )
