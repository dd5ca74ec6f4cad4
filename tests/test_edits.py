import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jeas.text.edits import source_edits
from jeas.text.prose import PLACEHOLDERS, apply_edits
from prose import document, prose


def rewritten(source, new, language="latex"):
    edits = source_edits(document(source, language).sentences[0], prose(new))
    return edits and apply_edits(source, edits)


@pytest.mark.parametrize(
    ("source", "new", "expected"),
    [
        ("It need\n  many time.", "It needs much more time.", "It needs much\n  more time."),
        ("We saw very\nbig gain.", "We saw gains.", "We saw\ngains."),
        ("It can % why?\nreduces noise.", "It can reduce noise.", "It can % why?\nreduce noise."),
        (r"It is \emph{smal} effect.", "It is a small effect.", r"It is a \emph{small} effect."),
        (r"See work~\cite{a}.", "See work on it ©.", r"See work on it~\cite{a}."),
        (r"See Section~\ref{a} for $x$", "We refer to Section ◆ for ◆.", r"We refer to Section~\ref{a} for $x$."),
        (r"It is 5 percent of R and D.", 'It is 5% of "R&D".', r"It is 5\% of ``R\&D''."),
        (r"Then \ours, is fast.", "Then ◆ is fast.", r"Then \ours\ is fast."),
        (r"Rats\footnote{Ten of them.} sleeps.", "Rats sleep.", r"Rats\footnote{Ten of them.} sleep."),
    ],
)
def test_markup_stays_where_it_was(source, new, expected):
    assert rewritten(source, new) == expected


def test_a_quote_marker_stays_at_the_start_of_its_line():
    assert rewritten("> It is\n> good one.", "It is a good one.", "markdown") == "> It is\n> a good one."


@pytest.mark.parametrize(
    ("source", "new"),
    [
        (r"It is \emph{very} good.", "It is good."),
        (r"The \emph{second} model fails.", "The model second fails."),
        (r"We get \[ x. \]", "We get ◆, then."),
        (r"We get \[ x \]", "We get ◆."),
        ("It is good.", r"It is \bad."),
    ],
)
def test_a_rewrite_that_would_disturb_markup_is_refused(source, new):
    assert rewritten(source, new) is None


MARKUP = ["$x$", r"\cite{a}", r"\emph{word}", "% note\n", r"\footnote{Kept note.}", r"\ours{}", r"\label{l}"]
WORDS = ["we", "see", "large", "gains", "a", ",", "50%", '"it"', "&"]


@given(st.lists(st.sampled_from([*WORDS[:5], *MARKUP, "\n", "~"]), max_size=12), st.data())
def test_whatever_a_model_returns_only_prose_changes(pieces, data):
    source = "Here " + " ".join(pieces) + " end."
    sentence = document(source).sentences[0]
    some_words = st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)
    anchors = [character for character in sentence.text if character in PLACEHOLDERS]
    new = " ".join(
        filter(None, ["Here", *(part for a in anchors for part in (data.draw(some_words), a)), data.draw(some_words)])
    )
    result = apply_edits(source, source_edits(sentence, new) or [])

    def markup(text):
        return re.findall(
            r"\$x\$|\\cite\{a\}|\\emph\{|(?<!\\)%.*\n|\\footnote\{Kept note.\}|\\ours|\\label\{l\}|\n\s*\n", text
        )

    assert markup(result) == markup(source)
    assert result.count("{") - result.count("}") == 0


def test_a_sentence_deep_in_a_huge_paragraph_is_edited_in_place():
    source = "It is $x$ again.\n" * 300 + "It \\emph{need} care.\n" + "It is so.\n" * 300
    edits = source_edits(document(source).sentences[300], "It needs care.")
    assert apply_edits(source, edits) == source.replace("need", "needs")
