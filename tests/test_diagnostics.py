import pytest

from editor import Editor, capabilities

TYPO = "We repeated the mesurement twice.\n"


@pytest.fixture
def pushing(tmp_path):
    with Editor(tmp_path, capabilities(pulls=False), locale="ja") as editor:
        yield editor


def codes(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def test_a_finding_has_a_fix_and_a_hover(editor):
    tab = editor.open("These results suggests a lot of change in the <b> region.")
    error, advice = tab.diagnostics()[:2]
    assert (error["code"], error["severity"], advice["code"], advice["severity"]) == ("agreement", 2, "informal", 3)
    fix = tab.actions("quickfix", *tab.span(error), trigger=2)[0]
    assert fix["title"] == "Change to “suggest”" and tab.after(fix).startswith("These results suggest a")
    hover = editor.request("textDocument/hover", {**tab.id, "position": tab.position(16)})["contents"]["value"]
    assert "head of its subject" in hover and "× Agreement: suggests" in hover and "△ Informal wording" in hover


def test_a_push_holds_back_the_word_being_typed(pushing):
    tab = pushing.open(TYPO + "We then measured the ")
    while not (first := tab.pushed()):
        pass
    assert "綴り" in first[0]["message"]
    tab.type("temperatur")
    assert [tab.span(d) for d in tab.pushed()] == [(16, 26)]
    assert codes(tab.pushed()) == ["spelling", "spelling"]


def test_a_long_file_is_pushed_in_parts_with_progress(pushing):
    pushing.open(TYPO).pushed()
    tab = pushing.open("".join(f"These results suggests a change on day {day}.\n" for day in range(200)))
    counts = [len(tab.pushed())]
    while counts[-1] < 200:
        counts.append(len(tab.pushed()))
    assert 0 < min(filter(None, counts)) < 200
    assert pushing.wait_for(
        lambda message: "check-" in str(message.get("params", {}).get("token")) and "value" in message["params"]
    )


@pytest.mark.parametrize(
    ("command", "written"),
    [("addToDictionary", '"mesurement"'), ("ignoreFinding", '"spelling:'), ("turnOffItem", 'spelling = "off"')],
)
def test_a_dismissal_goes_to_the_settings_and_keeps_their_comments(editor, command, written):
    (editor.folder / command).mkdir()
    settings = editor.folder / command / "jeas.toml"
    settings.write_bytes(b'# Our lab\r\n[items]\r\ninformal = "hint"  # for now\r\n')
    tab = editor.open(TYPO, f"{command}/paper.tex")
    (offer,) = [
        a["command"] for a in tab.actions("quickfix", 18) if a.get("command", {}).get("command") == f"jeas.{command}"
    ]
    editor.request("workspace/executeCommand", offer)
    assert tab.diagnostics() == []
    text = settings.read_bytes().decode()
    assert written in text and "# Our lab\r\n" in text and "# for now\r\n" in text


def test_settings_are_reloaded_and_a_mistake_names_its_line(pushing):
    tab = pushing.open(TYPO)
    while not tab.pushed():
        pass
    (pushing.folder / "jeas.toml").write_text('dictionary = ["Mesurement"]\n')
    assert tab.pushed() == []
    (pushing.folder / "jeas.toml").write_text('dictionary = ["Mesurement"]\n[items]\nspeling = "off"\n')
    assert codes(tab.pushed()) == ["spelling"]
    assert "line 3: speling is unknown; write spelling" in pushing.notice("window/showMessage")["message"]


def test_without_a_model_gaps_and_rules_still_report(tmp_path):
    env = {"JEAS_MODELS_DIR": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "JEAS_DOWNLOADS": "off"}
    with Editor(tmp_path, env=env) as editor:
        assert codes(editor.open("We __mask__ the the data.").diagnostics()) == ["gap", "extra-word"]
        assert "jeas models prepare encoder" in editor.notice("window/showMessage")["message"]
