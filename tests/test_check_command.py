import json
from pathlib import Path

import pytest

from jeas.assist.settings import settings_for

FAULTY = "It took a hour to wash the the cells. These results suggests a lot of change.\n"


def test_follows_inputs_once_each_even_in_a_cycle(jeas):
    Path("main.tex").write_text("\\documentclass{book}\\begin{document}\n\\input{one}\\include{one}\n\\end{document}")
    Path("one.tex").write_text("\\input{main}\nWe repeated the mesurement twice.\n")
    result = jeas("check", "main.tex", ".")
    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        "one.tex:2:17: × spelling: “mesurement” looks misspelled.",
        "    We repeated the mesurement twice.",
        "                    ^^^^^^^^^^ measurement | measurements",
    ]


def test_exit_status(jeas):
    advice = "We ran a lot of trials.\n"
    assert jeas("check", stdin=advice).returncode == 0
    assert jeas("check", "--strict", stdin=advice).returncode == 1
    assert jeas("check", "missing.tex").returncode == 2
    assert jeas("check", "--format", "xml").returncode == 2


def test_gives_the_editors_findings_as_json_and_sarif(jeas, editor):
    Path("a paper.tex").write_text(FAULTY, encoding="utf-8-sig")
    expected = [
        (d["code"], d["range"]["start"]["character"] + 1, d["message"]) for d in editor.open(FAULTY).diagnostics()
    ]
    rows = json.loads(jeas("check", "a paper.tex", "--format", "json").stdout)
    assert [(row["item"], row["startColumn"], row["message"]) for row in rows] == expected
    results = json.loads(jeas("check", "a paper.tex", "--format", "sarif").stdout)["runs"][0]["results"]
    assert [result["level"] for result in results] == ["warning", "warning", "warning", "note"]
    assert results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20paper.tex"


def test_unasked_fix_makes_only_sure_fixes_and_lists_the_rest(jeas):
    Path("paper.tex").write_text(FAULTY)
    result = jeas("check", "--fix", "paper.tex")
    assert Path("paper.tex").read_text() == FAULTY.replace("the the", "the")
    assert Path("paper.tex.bak").read_text() == FAULTY
    assert result.returncode == 1 and "agreement" in result.stdout and "extra-word" not in result.stdout


def test_settings_say_which_macros_hold_prose(jeas):
    Path("pyproject.toml").write_text('[tool.jeas.latex]\nprose_macros = ["term"]\nhidden_environments = ["draft"]\n')
    text = r"We fixed the \term{temprature} of the bath. \begin{draft}The the end.\end{draft}"
    assert [row["evidence"] for row in json.loads(jeas("check", "--format", "json", stdin=text).stdout)] == [
        "temprature"
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_settings_open_however_they_were_saved(tmp_path, encoding):
    (tmp_path / "jeas.toml").write_bytes('# 設定\r\ndialect = "UK"\r\n'.encode(encoding))
    assert settings_for(tmp_path / "chapters").dialect == "uk"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\ndialect = uk\n", "line 2"),
        ('\n\ndictionary = "word"\n', "line 3: dictionary must be a list"),
        ("items = 1", "line 1"),
    ],
)
def test_a_mistake_in_the_settings_names_its_line(tmp_path, text, said):
    (tmp_path / "jeas.toml").write_text(text)
    assert said in settings_for(tmp_path).mistake
