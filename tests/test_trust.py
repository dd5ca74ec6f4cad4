import pytest

from jeas.assist import rewrite
from jeas.assist.consensus import by_consensus
from jeas.assist.project import Workspace
from jeas.assist.rewrite import Draft, wordings
from jeas.assist.settings import Settings
from jeas.assist.terms import terms_in
from jeas.text.latex_commands import Macros

GOOD = (
    "The samples were stored at room temperature until they were analysed. We then compare the two estimates, "
    "which should agree when $n$ is large. These results suggest that the effect may be smaller than expected."
)


def terms(sentence, rest="", **settings):
    project = Workspace().project(None, f"{sentence} {rest}", "plaintext", Macros())
    return terms_in(sentence, project, Settings(**settings))


def test_a_rare_word_is_a_term_once_the_project_keeps_using_it():
    sentence = "Each walker explore the space."
    assert terms(sentence, "We move the space. We see the space.") == set()
    assert terms(sentence, "The walkers move in space. One walker rests in space.") == {"walker"}
    assert terms(sentence, dictionary={"walker"}) == {"walker"}


def test_a_habitual_misspelling_is_no_term():
    assert terms("We recieve it.", "We recieve that. We recieve this.") == set()


def test_a_term_that_looks_like_a_typo_survives(reviser):
    text = "We gives the modul to each of worker."
    assert "modul " not in wordings(Draft(text), reviser)[0]
    kept = wordings(Draft(text, frozenset({"modul"})), reviser)
    assert kept and all("modul" in wording.rstrip(".").split() for wording in kept)


def test_revising_a_passage_leaves_its_good_sentences_alone(jeas):
    revised = jeas("revise", "--all", "--write", stdin=f"{GOOD} The results shows that method work good.").stdout
    assert revised.startswith(f"{GOOD} The results show")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We shall assume that every fibre is inhabited.", None),
        ("The two resistors are then connected in series.", None),
        ("Both of these constructions also preserve groupoids.", None),
        ("The two model shares one encoder.", "The two models share one encoder."),
        ("So we ask why the enzyme loses it's activity.", "So we ask why the enzyme loses its activity."),
    ],
)
def test_a_passage_keeps_the_idiom_of_its_field(reviser, encoder, text, expected):
    assert [*wordings(Draft(text, is_singled_out=False), reviser, encoder), text][0] == (expected or text)


def test_a_faint_doubt_is_enough_where_the_reviser_objects_several_times(reviser, encoder):
    draft = Draft("We don't know the reason of this phenomena.", is_singled_out=False)
    assert wordings(draft, reviser, encoder)[0].endswith("know the reason for this phenomenon.")


def test_when_no_rewrite_is_safe_plain_typos_are_still_mended(reviser, monkeypatch):
    monkeypatch.setattr(rewrite, "wordings", lambda *_: [])
    project = Workspace().project(None, "The differnce lies in the qxvlorb step.", "plaintext", Macros())
    (sentence,) = project.document.sentences
    found = rewrite.wordings_for(sentence, Draft(sentence.text), reviser, None)
    assert found == ["The difference lies in the qxvlorb step."]


def test_the_wording_that_most_agrees_with_the_rest_comes_first():
    scores = {"A wholly different claim is made.": 0.0, "We test the new model.": -0.2, "We test the new models.": -0.3}
    assert by_consensus(scores)[0] == "We test the new model."
    assert by_consensus(scores | {"A wholly different claim is made.": 9.0})[0] == "A wholly different claim is made."
