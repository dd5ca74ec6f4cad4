"""‸ marks the cursor."""

import pytest

from editor import Editor, capabilities
from jeas.assist.complete import Piece, suggestion_from
from jeas.assist.cursor import Cursor, cursor_at
from jeas.assist.project import Project
from prose import document

FILLER = "".join(f"The water in tank {n} was changed once a week by the staff.\n" for n in range(120))


def suggestion(editor, marked):
    return editor.open(marked.replace("‸", "")).suggestion(marked.index("‸"))


def test_completes_a_half_typed_word_and_goes_on(editor):
    assert suggestion(editor, "To the best of our knowl‸").startswith("edge")
    assert suggestion(editor, "The rest of this paper is org‸").startswith("anized as follows")


def test_favours_a_term_from_far_above(editor):
    terms = "We study the brindled kelp snail. The brindled kelp snail is rare.\n\n"
    assert suggestion(editor, f"{terms}{FILLER}\nWe then weighed each brindled ‸").startswith("kelp")
    assert "kelp" not in suggestion(editor, f"{FILLER}\nWe then weighed each brindled ‸")


def test_never_repeats_what_follows(editor):
    assert suggestion(editor, "The rest of this paper is org‸ as follows.") == "anized"


@pytest.mark.parametrize(
    "marked",
    [
        "On the other $hand on the oth‸",
        r"On the \verb|other ha‸| side",
        "Text. % On the other ha‸",
        "\\title{On the other ha‸}\\begin{document}",
        r"On the other \textb‸",
        r"As shown in \cite{on the other ha‸}",
        "\\begin{verbatim}\n\nOn the other ha‸\n\\end{verbatim}",
        "本研究では neural net‸",
        "On the oth‸er hand",
        "% jeas: off\nOn the other ha‸",
    ],
)
def test_stays_away_outside_prose(marked):
    assert cursor_at(Project(document(marked.replace("‸", ""))), marked.index("‸")) is None


@pytest.mark.parametrize(
    ("pieces", "shown"),
    [
        ([" in", " three", " steps"], " in"),
        ([" by", " Smith"], " by"),
        ([" in", " X"], " in"),
        ([" it", ".", " We"], " it."),
    ],
)
def test_invents_nothing_and_ends_with_the_sentence(pieces, shown):
    assert suggestion_from((Piece(text, 1.0) for text in pieces), Cursor([], "We do", "", [])) == shown


def test_typing_along_keeps_the_suggestion(editor):
    tab = editor.open("The rest of this paper is org")
    whole = tab.suggestion()
    tab.type(whole[:8])
    assert tab.suggestion() == whole[8:]


def test_a_keystroke_ends_the_old_request(editor):
    tab = editor.open(f"{FILLER[::-1]}\n\nOn the other ha")
    params = {**tab.id, "position": tab.position(len(tab.text)), "context": {"triggerKind": 2}}
    asked = editor.ask("textDocument/inlineCompletion", params)
    tab.type("n")
    assert editor.reply(asked)["result"] == []
    assert tab.suggestion().startswith("d")


def test_a_client_without_ghost_text_gets_a_completion_item(tmp_path, editor):
    text = "The rest of this paper is org"
    with Editor(tmp_path, capabilities(pulls=False)) as plain:
        tab = plain.open(text)
        (item,) = plain.request("textDocument/completion", {**tab.id, "position": tab.position(len(text))})["items"]
        assert item["textEdit"]["newText"] == "org" + suggestion(editor, text + "‸")
        assert tab.span(item["textEdit"]) == (len(text) - 3, len(text))
