import subprocess
import sys

import psutil
import pytest

from editor import Editor, capabilities

DRAFT = r"In our knowledge, as we figured out in Section~\ref{sec:4}, our method is __mask__ one that reach $O(n)$."
FILL, REWRITE = "quickfix", "refactor.rewrite"


def fills(tab):
    head, tail = tab.text.split("__mask__")
    texts = [tab.after(action) for action in tab.actions(FILL, len(head) + 1)]
    assert all(text.startswith(head) and text.endswith(tail) for text in texts)
    return [text[len(head) : -len(tail)] for text in texts]


def test_a_gap_gets_five_distinct_fills_with_a_phrase_among_them(editor):
    tab = editor.open("The results __mask__ that the effect is small.")
    assert [(d["code"], d["severity"], tab.span(d)) for d in tab.diagnostics()] == [("gap", 3, (12, 20))]
    offered = fills(tab)
    assert len(set(offered)) == 5
    assert offered[0] in ("show", "suggest", "indicate", "showed")
    assert any(" " in fill for fill in offered)


def test_the_main_job_keeps_the_reference_and_the_formula(editor):
    tab = editor.open(DRAFT)
    rewrites = [tab.after(action) for action in tab.actions(REWRITE, 0)]
    assert 1 <= len(set(rewrites)) == len(rewrites) <= 3
    assert "our knowledge" in rewrites[0] and "reach $" not in rewrites[0].replace("to reach", "")
    assert all(r"Section~\ref{sec:4}" in text and "$O(n)$" in text and "mask" not in text for text in rewrites)


def test_a_selection_is_rewritten_sentence_by_sentence(editor):
    good = "The samples were stored at room temperature."
    tab = editor.open(f"These result is good for us. % keep\n{good}\n\nWe mesured the speed of it.")
    (action,) = tab.actions(REWRITE, 0, len(tab.text))
    text = tab.after(action)
    assert text.startswith("These results are") and f" % keep\n{good}\n\nWe measured" in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_hold_in_every_encoding(tmp_path, encoding):
    with Editor(tmp_path, capabilities(encoding)) as editor:
        tab = editor.open("\ufeffFirst\f line.\r\n𩸽を数えた。😀 The results that it works.\r\n")
        at = tab.text.index("that")
        tab.replace(at, at, "__mask__ ")
        assert [tab.span(d) for d in tab.diagnostics()] == [(at, at + 8)]
        assert len(fills(tab)) == 5


def test_an_automatic_request_leaves_the_model_to_resolve(editor):
    tab = editor.open("This table __mask__ the error of each metod.")
    for kind in (FILL, REWRITE):
        (later,) = tab.actions(kind, 12, trigger=2)
        assert "edit" not in later
        assert "mask" not in tab.after(editor.request("codeAction/resolve", later))
        assert "edit" in tab.actions(kind, 12, trigger=2)[0]


def test_a_stale_action_is_dropped(editor):
    tab = editor.open("Our final model __mask__ the others.")
    (later,) = tab.actions(REWRITE, 0, trigger=2)
    tab.replace(0, 0, "New text. ")
    assert editor.reply(editor.ask("codeAction/resolve", later))["error"]["code"] == -32801
    asked = editor.ask("textDocument/codeAction", tab.action_params(REWRITE, 12, 12))
    tab.replace(0, 0, "More. ")
    assert editor.reply(asked)["result"] == []


def test_a_cancelled_request_frees_the_model(editor):
    tab = editor.open(" ".join(f"We has test the {n} sample by hand." for n in range(5000)))
    asked = editor.ask("textDocument/codeAction", tab.action_params(REWRITE, 0, len(tab.text)))
    assert fills(editor.open("We __mask__ a new method."))
    editor.send(method="$/cancelRequest", params={"id": asked})
    assert editor.reply(asked)["error"]["code"] == -32800
    process = psutil.Process(editor.process.pid)
    assert any(process.cpu_percent(0.3) < 10 for _ in range(20))


def test_the_process_ends_when_stdin_closes(tmp_path):
    with Editor(tmp_path) as editor:
        editor.ask("textDocument/codeAction", editor.open(DRAFT).action_params(REWRITE, 0, 0))
        editor.process.stdin.close()
        assert editor.process.wait(60) == 0


def test_the_process_ends_when_the_editor_dies(tmp_path):
    parent = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with Editor(tmp_path, processId=parent.pid) as editor:
        parent.communicate(b"\n")
        assert editor.process.wait(60) == 1


def test_shutdown_and_exit_end_it_cleanly(tmp_path):
    with Editor(tmp_path) as editor:
        editor.request("shutdown", None)
        editor.send(method="exit")
        assert editor.process.wait(60) == 0
