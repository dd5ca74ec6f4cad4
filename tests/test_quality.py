import json

import pytest

from jeas_models.quality import Answer, judge, screen

GOOD = ["We test the model on new data.", "The error falls as the model grows.", "Is the second method any faster?"]


def verdict(drafts, seconds=300, machine=()):
    return judge(seconds, [Answer(draft, list(machine)) for draft in drafts])


@pytest.mark.parametrize(
    ("drafts", "seconds", "reason"),
    [
        (GOOD, 120, "two minutes"),
        (["I do not.", "No.", "It is."], 300, "three words"),
        ([draft[:-1] for draft in GOOD], 300, "ends in"),
        ([*GOOD[:2], GOOD[0]], 300, "the same"),
        ([*GOOD[:2], "We test the 手法 on new data."], 300, "Japanese"),
        (["Watashi wa kore wo tsukaimasu.", "Qwrt zxcv plkj mnbv."], 300, "English"),
    ],
)
def test_refused_outright(drafts, seconds, reason):
    found = verdict(drafts, seconds)
    assert (found.accepted, found.score) == (False, None) and reason in found.reasons[0]


@pytest.mark.parametrize(
    ("last", "score"),
    [
        (GOOD[2], 2),
        ("We __mask__ the new method.", 3),
        ("It has no full stop", 1),
        ("It works.", -2),
        ("a b a b a.", 0),
    ],
)
def test_points(last, score):
    found = verdict([*GOOD[:2], last])
    assert (found.score, found.accepted) == (score, score >= 0)


@pytest.mark.parametrize(("distance", "score"), [(10, -1), (11, 1), (20, 1), (30, 1.5), (31, 2)])
def test_only_the_nearest_machine_translation_costs_points(distance, score):
    assert verdict(GOOD[:1], machine=[GOOD[0] + "x" * distance, GOOD[0] + "x" * (distance + 5)]).score == score


def test_a_submission_comes_back_with_its_verdict(tmp_path, capsys):
    row = {"worker": "007", "seconds": 400, "answers": [{"draft": draft} for draft in GOOD]}
    (tmp_path / "in.jsonl").write_text(json.dumps(row))
    screen(tmp_path / "in.jsonl")
    assert json.loads(capsys.readouterr().out).items() >= (row | {"accepted": True, "score": 2}).items()
