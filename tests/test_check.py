"""«» marks the evidence of each expected finding."""

import re

import pytest

from jeas.assist.check import Checker
from jeas.assist.checks.candidates import Candidate
from jeas.assist.checks.confidence import NON_WORD, Suspect
from jeas.assist.checks.scoring import sure_faults
from jeas.assist.project import Project
from jeas.assist.repairs import tokenise
from jeas.assist.rubric import rubric
from jeas.assist.settings import Settings
from jeas.text.prose import Edit, apply_edits
from prose import document


@pytest.fixture
def check(encoder):
    def run(marked, language="latex", earlier=(), **settings):
        source, checker = re.sub("[«»]", "", marked), Checker()
        others = [document(text) for text in earlier]
        project = Project(document(source, language), others, others)
        for batch in checker.unscored(project.document.sentences):
            checker.score(batch, encoder)
        found = checker.findings(project, Settings(**settings))
        marks = [(at, at, mark) for finding in found for at, mark in zip(finding.span, "«»", strict=True)]
        assert apply_edits(source, [Edit(*mark) for mark in marks]) == marked
        return [(f.fault.item, *(apply_edits(source, fix.edits) for fix in f.fixes()[:1])) for f in found]

    return run


@pytest.mark.parametrize(
    ("marked", "item", "fixed"),
    [
        ("We repeated the «mesurement» twice.", "spelling", "measurement"),
        ("The stain gives a «briliant» signal in the nucleus.", "spelling", "brilliant"),
        ("We stained the roots «aswell» as the leaves.", "spelling", "as well"),
        ("We compared several «algoritm» on the same data.", "spelling", "algorithms"),
        ("This is «important» result for the field.", "article", "an important"),
        ("It took «a hour» to finish.", "article", "an hour"),
        ("We tested several «sample» from each site.", "noun-number", "samples"),
        ("These results «suggests» that the effect is real.", "agreement", "suggest"),
        ("The cells were «count» twice a day.", "verb-form", "counted"),
        ("The yield depends «of» the pressure in the chamber.", "preposition", "on"),
        ("The error was «significant» reduced by the filter.", "word-form", "significantly"),
        ("The new alloy is much lighter «then» steel.", "word-choice", "than"),
        ("Our method can «applied» to any language.", "missing-word", "be applied"),
        ("We measured «the the» length of each leaf.", "extra-word", "the"),
        ("«However» the gain was small in every trial.", "punctuation", "However,"),
        ("We interviewed twenty «japanese» students.", "capitalisation", "Japanese"),
        ("We ran «a lot of» trials.", "informal", "many"),
        ("The method «doesn't» converge.", "contraction", "does not"),
        ("It failed «due to the fact that» the sample was wet.", "wordiness", "because"),
        ("The color of the center matches the color of the «fibre».", "dialect", "fiber"),
        ("The gain is small«，»but it is real.", "full-width", ", "),
    ],
)
def test_finds_one_fault_and_fixes_it(check, marked, item, fixed):
    assert check(marked) == [(item, re.sub("«.*»", fixed, marked))]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $f$ be an $n$-ary map, as \citet{a} suggest in Section~\ref{b}.",
        "Three later surveys find the same pattern.",
        "We chose the maximum a posteriori estimate for each subexpression.",
        "A unit of an MRI scanner failed after an 8-hour run at a European site.",
        "We analysed the behaviour of the fibres, and organized the data by colour.",
        "One reviewer wrote ``we don't need a lot of data'' in the report.",
        r"\begin{itemize}\item time per run \item the size of each file.\end{itemize}",
        "本手法は高速である。結果を表に示す。",
    ],
)
def test_good_prose_passes(check, text):
    check(text)


def test_two_faults_of_one_kind_are_told_apart(check):
    assert [item for item, _ in check("The first results «is» clear, and the later results «is» not.")] == [
        "agreement"
    ] * 2


def test_a_very_long_sentence_gets_advice(check):
    clause = "the first team measured the width of the river near the bridge"
    check("«In the spring», " + ", and ".join([clause] * 5) + ".")


def test_an_acronym_is_flagged_once_unless_the_project_defines_it(check):
    check("We fit a «GLMM» to the data. The GLMM converged, and so did the SVR on one CPU and another CPU.")
    check("The GLMM converged. The GLMM is stable.", earlier=["We fit a mixed model (GLMM)."])
    check("The GLMM converged. The GLMM is stable.", dictionary={"glmm"})


def test_the_projects_own_terms_are_not_misspelled(check):
    check("Each semiloop has an identity.", earlier=["A semiloop is a set. All semiloops are finite. Take a semiloop."])


def test_the_dialect_can_be_set(check):
    assert check("The «color» is red.", dialect="uk") == [("dialect", "The colour is red.")]


def test_a_full_width_percent_sign_is_escaped_in_latex(check):
    assert check("The error fell by 5«％» in total.") == [("full-width", r"The error fell by 5\% in total.")]


def test_every_item_speaks_both_languages():
    for item in rubric().values():
        assert all(item.wordings["en"]) and not any(text.isascii() for text in item.wordings["ja"])


def test_a_fix_never_builds_on_a_respelling_that_was_dropped():
    text = "We use zorblet here."
    tokens, scores = tokenise(text), [0.0, 0.0, 0.4, 0.0, 0.0]
    unsure = Suspect(0, tokens, scores, 2, NON_WORD, {"respell": 1.0}, {Candidate("goblet"): 0.3}, unlikeness=3.0)
    plural = Suspect(0, tokens, scores, 2, "noun-number", {"inflect NNS": 1.0}, {Candidate("goblets"): 1.0})
    weights = {"grammar": 9.0, NON_WORD: -9.0}
    assert len(sure_faults([plural], text, weights)) == 1
    assert sure_faults([unsure, plural], text, weights) == []
