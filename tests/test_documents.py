import pytest
from hypothesis import given
from hypothesis import strategies as st

from jeas.errors import JeasError
from jeas.text.document import MAX_CHARACTERS, Document
from jeas.text.latex_commands import Macros
from jeas.text.lines import LineIndex
from jeas.text.prose import Span
from prose import document, view

LATEX = [
    (r"Let $x \text{ and $y$}$ be \(z\), as in~\cite{a} and \citet{b}.", "Let ◆ be ◆, as in © and ◆."),
    (r"The $i$th row is $d$-dimensional (see \cref{fig:a b c d}).", "The ◆ row is ◆-dimensional (see ◆)."),
    ("We get\n\\begin{align}\n a &= b. \\label{x}\n\\end{align}\nThen we stop.", "We get ◆. | Then we stop."),
    ("We get \\[ \\left. a \\right. \\] and stop.", "We get ◆ and stop."),
    (r"\def\be{\begin{equation}}\def\ee{\end{equation}} So \be a b c \ee holds.", "So ◆ holds."),
    (r"A \emph{very {\bf bold}} ``claim''---5\% of it.", 'A very bold "claim"—5% of it.'),
    (r"The L\'evy flight and the café of G{\"o}del.", "The ◆ flight and the ◆ of ◆."),
    ("One sec%\n  ond % or $ two {\npassed.", "One second passed."),
    (r"Rats\footnote{They are fed.} sleep. Mice do not.", "Rats sleep. | They are fed. | Mice do not."),
    (r"\section{Two words}\label{s} It is so.", "Two words | It is so."),
    (r"\begin{itemize}\item[(a)] red \item green\end{itemize}", "red | green"),
    (r"\begin{tabular}{l|p{2cm}} dry & wet \\[2pt] \hline cold \end{tabular}", "dry | wet | cold"),
    ("A cat.\n\\begin{verbatim}\n$ __mask__ {\n\nmore\n\\end{verbatim}\nA dog.", "A cat. | A dog."),
    ("A cat.\n\\iffalse\nold\n\n\\ifx a\\fi older\n\\fi\nA dog.", "A cat. | A dog."),
    (r"Use \verb|a$%| or \url{http://a.b/%41} or \href{http://a.b/%41}{this page}.", "Use ◆ or ◆ or this page."),
    (r"\revised{We __mask__ it} with \tool{x1} and \ours.", "We □ it with ◆ and ◆."),
    (r"\newcommand{\hide}[1]{} We \hide{do not really} agree.", "We agree."),
    (r"A \_\_mask\_\_, a ＿＿mask＿＿, no $__mask__$. % __mask__", "A □, a □, no ◆."),
    ("Half $typed and lost.\n\nThe next is {open.\n\nThe last one.", "Half ◆ | The next is open. | The last one."),
    ("\\begin{equation} x\n\nProse again.\n\n\\begin{equation} y \\end{equation}", "Prose again."),
    (
        "\\usepackage{x}\\mine{id-7}\n\\summary{We grow thin films.}\\begin{document}Body.\\end{document} No.",
        "We grow thin films. | Body.",
    ),
    ("本節ではBERTを用いる。The term 翻訳 means translation. 以上である。", "The term ◆ means translation."),
    ("Seen.\n% jeas: off\nHidden.\n% jeas: on\nSeen again.", "Seen. | Seen again."),
    (r"See Fig.~2, e.g.\ Smith et al.\ (2020). It holds.", "See Fig. 2, e.g. Smith et al. (2020). | It holds."),
]
MARKDOWN = [
    ("# A title #\n\nIt is **very** _good_, and __mask__ too.", "A title | It is very good, and □ too."),
    ("---\ntitle: no prose\n---\nCall `f(__mask__)` now.", "Call ◆ now."),
    ("```\ncode\n\n__mask__\n```\n\n    indented code\n\nProse.", "Prose."),
    ("<!-- a\n\n__mask__ -->\n\nProse <!-- b --> here.", "Prose here."),
    ("> 1. One line\n>    goes on.\n> 2. Two.", "One line goes on. | Two."),
    ("| a cell | more |\n|---|---|\n| same | same |", "a cell | more | same | same"),
    ("It costs $4 or $5, and $x^2$ grows.", "It costs $4 or $5, and ◆ grows."),
    (
        "See [the data](http://a.b/c_d) and @kim2020 [@lee, p. 2].[^1]\n\n[^1]: A note.",
        "See the data and ◆ ©. | A note.",
    ),
    ("Seen.\n\n<!-- jeas: off -->\n\nHidden.\n\n<!-- jeas: on -->\n\nSeen again.", "Seen. | Seen again."),
]
PLAIN = [
    ("A wrapped\nline, 50% {x}.\n\n- one item\n- another", "A wrapped line, 50% ◆. | one item | another"),
    ("Methods\nWe mail a@b.org about X1 [3].", "Methods | We mail ◆ about ◆ ©."),
]
CASES = [
    (lang, *case) for lang, cases in (("latex", LATEX), ("markdown", MARKDOWN), ("plaintext", PLAIN)) for case in cases
]


@pytest.mark.parametrize(("language", "source", "expected"), CASES)
def test_prose_is_the_same_however_the_file_was_saved(language, source, expected):
    assert view(source, language) == expected
    assert view("\ufeff" + source.replace("\n", "\r\n"), language) == expected


def test_a_cursor_in_a_footnote_means_the_footnote():
    source = r"Rats\footnote{They are fed.} sleep. Mice do not."
    at = source.index("fed")
    assert [s.text for s in document(source).sentences_in(Span(at, at))] == ["They are fed."]
    assert len(document(source).sentences_in(Span(0, len(source)))) == 3


def test_an_oversized_text_is_refused():
    with pytest.raises(JeasError, match="split it"):
        Document("a" * (MAX_CHARACTERS + 1), "latex", Macros())


def test_deep_nesting_harms_only_itself():
    assert view(r"\emph{" * 5000 + "deep" + "}" * 5000 + "\n\nThe rest is fine.") == "The rest is fine."


PIECES = [
    *[
        "word",
        "The",
        " ",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        ". ",
        ",",
        "$",
        "$$",
        "{",
        "}",
        "[",
        "]",
        "%",
        "\\",
        "~",
        "&",
        "`",
        "*",
        "_",
        ">",
        "- ",
        "#",
        "é",
        "😀",
        "日本",
        "__mask__",
        "<!--",
        "-->",
        "```",
    ],
    *[
        r"\emph{",
        r"\footnote{",
        r"\cite{a}",
        r"\item",
        r"\begin{equation}",
        r"\end{equation}",
        r"\iffalse",
        r"\fi",
        r"\verb",
        r"\foo",
        r"\def",
        r"\[",
        r"\]",
    ],
]
sources = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
languages = st.sampled_from(["latex", "markdown", "plaintext"])


@given(sources, languages)
def test_every_letter_of_prose_points_at_its_source(source, language):
    for sentence in document(source, language).sentences:
        assert list(sentence.prose.starts) == sorted(sentence.prose.starts)
        for at, letter in enumerate(sentence.text):
            assert not letter.isalpha() or source[slice(*sentence.source_span(at, at + 1))] == letter


@given(sources, sources, st.integers(0, 200), languages)
def test_parsing_after_an_edit_equals_parsing_afresh(source, typed, at, language):
    edited = source[:at] + typed + source[at + 3 :]
    again = Document(edited, language, Macros(), Document(source, language, Macros()))
    assert again.sentences == Document(edited, language, Macros()).sentences


@given(sources, sources, st.text("ab .$", max_size=4), st.sampled_from(PIECES), st.sampled_from(["\n", "\r", "\r\n"]))
def test_typing_in_one_line_of_latex_equals_parsing_afresh(before, after, old, new, line_end):
    first, second = (line_end.join([before, f"We go{typed}", after]) for typed in (old, old + new))
    for source, edited in ((first, second), (second, first)):
        again = Document(edited, "latex", Macros(), Document(source, "latex", Macros()))
        assert again.blocks == Document(edited, "latex", Macros()).blocks


def test_a_let_aligned_with_tabs_hides_nothing():
    assert view("\\let\\ifdraft\t=\t\\iffalse\n\nIt holds.\n\n\\ifx\\a\\b\\fi\\fi") == "It holds."


def test_a_comment_ends_at_a_bare_carriage_return():
    source = "\\begin{equation}\ra % b\r\rsum of all terms\r% c\r\\end{equation}\rIt holds."
    assert view(source) == view(source.replace("\r", "\n")) and "sum" not in view(source)


@given(sources, st.integers(0, 200), st.integers(0, 30), languages)
def test_a_selection_finds_a_sentence_if_it_touches_any(source, start, length, language):
    parsed, selection = document(source, language), Span(start, start + length)
    touched = [sentence for sentence in parsed.sentences if sentence.span.touches(selection)]
    found = parsed.sentences_in(selection)
    assert bool(found) == bool(touched) and all(sentence in touched for sentence in found)


@given(st.text("a\n\r\f\u2028é日😀\ufeff", max_size=30), st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_positions_round_trip(text, encoding):
    lines = LineIndex(text, encoding)
    for offset in range(len(text) + 1):
        if text[max(0, offset - 1) : offset + 1] != "\r\n":
            assert lines.offset(*lines.position(offset)) == offset


def test_a_column_past_the_end_of_a_line_means_its_end():
    assert LineIndex("a😀\r\nb", "utf-16").offset(0, 99) == 2
    assert LineIndex("a😀\r\nb", "utf-8").position(2) == (0, 5)
