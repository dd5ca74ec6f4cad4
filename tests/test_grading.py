import csv
import io
import random
import shutil
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jeas.assist.grading import saved, tables
from jeas.assist.grading.answers import Reader, quote
from jeas.assist.grading.grader import Grader
from jeas.assist.grading.question import Example, parse_question, read_question
from jeas.assist.grading.sheet import Sheet
from jeas.assist.grading.validity import Validity
from jeas.errors import JeasError
from jeas_models import item_attention
from jeas_models.noisers.pseudo_negatives import pseudo_negatives

EXAMPLES = Path(__file__).parent.parent / "examples"
SOURCE = """
prompt = "彼女は三年間この町に住んでいる。"
machine_translations = ["She is living in this town for three years."]
conditions = { starts_with = "She", must_use = ["years"] }
[[items]]
id = "tense"
description = "現在完了"
correct = "「has lived」が正解"
incorrect = "別の時制（lives、is living）"
points = 2
[[items]]
id = "place"
description = "Place"
points = [3, 1, 0]
[[references]]
text = "She has lived in this town for three years."
evidence = { tense = "has lived", place = "in this town" }
"""
QUESTION = parse_question(SOURCE)
GOOD, BAD = "She has lived in this town for three years.", "She lives in this town for three years."


def sheet(folder, content, name="answers.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Sheet(folder / name, QUESTION, None, None)


def read_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    Path(path).write_bytes(tables.encoded([list(rows[0]), *(list(row.values()) for row in rows)], Path(path)))


@pytest.fixture
def grade(jeas):
    Path("question.toml").write_text(SOURCE, encoding="utf-8")

    def run(rows, *options, question="question.toml"):
        write_rows("in.csv", rows)
        result = jeas("grade", question, "in.csv", "--output", "out.csv", *options)
        assert result.returncode == 0, result.stderr
        return read_rows("out.csv")

    return run


def test_marks_with_evidence_before_the_teacher_has_marked_any(encoder):
    texts = [GOOD, BAD, "She has lived in this towwn for three years."]
    good, bad, misspelled = Grader(QUESTION, [], Reader(encoder)).mark(texts)
    assert [mark.mark for marks in (good, bad, misspelled) for mark in marks.values()] == [*"○○×○○△"]
    assert (quote(BAD, bad["tense"].evidence), bad["tense"].nearest_correct) == ("lives", "has lived")


def test_a_bare_rubric_and_marks_without_evidence_are_enough(grade):
    Path("bare.toml").write_text('prompt = "訳せ"\n[[items]]\nid = "時制"\ndescription = "現在完了"', encoding="utf-8")
    marked = [
        (f"{who} {verb} here for years.", mark)
        for who in ("He", "Tom", "She")
        for verb, mark in (("has lived", "o"), ("living", "x"))
    ]
    rows = [
        {"id": str(at), "answer": text, "時制": mark}
        for at, (text, mark) in enumerate(
            [*marked, ("Ann has lived here for years.", ""), ("Ann living here for years.", "")]
        )
    ]
    assert [row["時制"] for row in grade(rows, question="bare.toml")] == [*"○×"] * 4


def test_her_corrections_are_kept_and_learned_and_ours_are_not_taken_for_hers(grade):
    first = grade([{"id": f"00{n}", "answer": BAD, "class": "1組"} for n in range(5)])
    assert {(row["tense"], row["jeas total"]) for row in first} == {("×", "3")}
    for row in first[:3]:
        row["tense"] = "△"
    first[3]["checked"] = "✓"
    second = grade(first)
    assert [row["tense"] for row in second] == [*"△△△×△"]
    assert [row["jeas record"] for row in second] == [*["place=○"] * 3, "", "tense=△; place=○"]
    assert [(row["id"], row["class"]) for row in second] == [(f"00{n}", "1組") for n in range(5)]
    assert Path("out.csv.bak").exists()


def test_a_saved_grader_marks_new_answers_as_she_would(grade):
    grade([{"id": str(n), "answer": BAD, "tense": "△"} for n in range(3)], "--save", "saved")
    assert grade([{"id": "9", "answer": BAD}], question="saved")[0]["tense"] == "△"
    grade([{"id": "1", "answer": GOOD, "tense": "○"}], "--save", "saved")
    assert Path("saved/grader.json.bak").read_text(encoding="utf-8").count(BAD) == 3


def test_a_grader_of_format_1_opens_whole():
    question, marked = saved.load(Path(__file__).parent / "stored" / "grader-1")
    assert [(item.id, item.points) for item in question.items] == [("tense", (2, 1, 0))]
    assert marked == [Example(BAD, {"tense": "×"}, {"tense": "lives"})]


def test_a_report_cannot_take_the_place_of_another_kind_of_file(jeas):
    Path("notes.tex").write_text("Mine.")
    done = jeas("grade", EXAMPLES / "exercise/question.toml", "answers.csv", "--report", "notes.tex")
    assert "must end in .html" in done.stderr and Path("notes.tex").read_text() == "Mine."


def test_an_answer_stays_text_in_the_sheet_and_the_page(grade, jeas):
    rows = grade(
        [{"id": "007", "answer": "=1+1"}, {"id": "8", "answer": "She <b>has</b> lived here for years."}],
        "--report",
        "page.html",
    )
    assert (rows[0]["answer"], rows[0]["tense"], rows[0]["note"]) == (
        "'=1+1",
        "×",
        "JEAS: The answer has fewer than three words.",
    )
    page = Path("page.html").read_text(encoding="utf-8")
    assert "<b>" not in page and "&lt;" in page and page.count("<section>") == 2
    jeas("grade", "question.toml", "out.csv", "--output", "out.xlsx")
    cells = openpyxl.load_workbook("out.xlsx").active[2][:2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("007", "s"), ("=1+1", "s")]


def test_the_example_prints_agreement_and_never_overwrites_its_input(jeas):
    shutil.copytree(EXAMPLES / "exercise", ".", dirs_exist_ok=True)
    assert "would overwrite" in jeas("grade", "question.toml", "answers.csv", "--output", "./answers.csv").stderr
    assert jeas("grade", "question.toml", "answers.csv").stdout.count("of 16)") == 8
    assert read_rows("answers-marked.csv")[20]["ever_read"] == "×"


def test_new_writes_a_question_and_a_sheet_that_work(jeas):
    assert jeas("grade", "--new").returncode == 0
    assert jeas("grade", "question.toml", "answers.csv").returncode == 0
    assert "exists already" in jeas("grade", "--new").stderr


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (" ", "blank"),
        ("彼女は住んでいる", "not in English"),
        ("kanojo wa sannenkan kono machi ni sundeiru", "not in English"),
        ("She lives.", "fewer than three"),
        ("she is living in this town for 3 years", "machine translation"),
        ("For three years she has lived here.", "must start with “She”"),
        ("She has lived in this town.", "must use “years”"),
        ("She rive in dis taun three years", None),
    ],
)
def test_invalid_answers_get_their_reason(answer, reason):
    fault = Validity(QUESTION, [], "en").fault(answer)
    assert fault is None if reason is None else reason in fault


def test_an_answer_far_from_every_correct_one_is_invalid():
    assert "far from" in Validity(read_question(EXAMPLES / "exercise/question.toml"), [], "en").fault(
        "I like pizza very much."
    )


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["期末"], [], ["id", "answer", "tense", "place"], [7, "She lives, here.", 0, 2]):
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,answer,tense,place\n007,"She lives, here.",×,○\n'),
        ("a.csv", '1年A組\r\n\r\n出席番号,解答,Tense,PLACE\r\n007,"She lives, here.",ｘ,〇\r\n,,,\r\n'.encode("cp932")),
        ("a.txt", "ID\tAnswer\ttense\tplace\n007\tShe lives, here.\t✕\t◯\n".encode("utf-16")),
        ("a.csv", "\ufeffsep=;\nid;answer;tense;place\n007;She lives, here.;0;2\n"),
        ("a.xlsx", workbook()),
    ],
    ids=["plain", "shift-jis", "utf-16", "semicolons", "xlsx"],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (row,) = sheet(tmp_path, content, name).rows
    assert (row.id, row.example.text, row.example.marks) == ("007", "She lives, here.", {"tense": "×", "place": "○"})


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("id,answer,tense\n1,a,○\n2,b,maybe\n", "row 3: “maybe” under tense is no mark"),
        ("id,answer\n1,a\n\n1,b\n", "row 4: the id 1 is in row 2 too"),
        ("id,answer,tens,place\n1,a,○,○\n", "row 1: the question has no item for the column tens"),
        ("id,answer\n1,She lives, here.\n", "row 2 has more cells"),
        ('id,answer\n1,"She lives\n2,here\n', "row 2: a quotation mark"),
        ("id,essay\n1,a\n", "--answer-column"),
        ("id,answer,jeas review\n1,a,\n", "cannot tell its own marks"),
    ],
)
def test_a_faulty_sheet_gets_a_message_with_its_row(tmp_path, content, said):
    with pytest.raises(JeasError, match=said):
        sheet(tmp_path, content)


@given(st.lists(st.text("a日,\"'=+-@1\n\t ", max_size=6).map(lambda text: text.lstrip(" ")), min_size=2, max_size=2))
def test_cells_survive_a_round_trip(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    path.write_bytes(tables.encoded([["id", "answer"], cells], path))
    assert next(tables.readings(path))[1] == cells


def test_a_worksheet_gets_advice_as_the_student_types(editor):
    shutil.copytree(EXAMPLES / "exercise", editor.folder / "exercise")
    tab = editor.open((EXAMPLES / "worksheet.md").read_text(encoding="utf-8"), "worksheet.md")
    found = {d["code"]: d for d in tab.diagnostics()}
    assert set(found) == {"two_weeks_ago", "one_of"}
    assert "Nearest correct wording: “two weeks ago”" in found["two_weeks_ago"]["message"]
    tab.replace(*tab.span(found["two_weeks_ago"]), "two weeks ago")
    assert [d["code"] for d in tab.diagnostics()] == ["one_of"]
    assert (
        "no such question"
        in editor.open("<!-- jeas: question missing.toml -->\n", "other.md").diagnostics()[0]["message"]
    )


def test_the_papers_model_learns_from_pseudo_negatives():
    negatives = pseudo_negatives(QUESTION.references, 24, random.Random(0))
    assert all(sorted(negative.marks.values()) == ["×", "○"] and negative.text != GOOD for negative in negatives)
    examples = QUESTION.references * 8 + negatives
    assert item_attention.train(examples, examples, ["tense", "place"])[1] > 0.9
