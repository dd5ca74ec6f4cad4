import tracemalloc

from jeas.assist.project import Workspace
from jeas.text.latex_commands import Macros

SHORTCUTS = r"\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}}"
CHAPTER = r"We get \be no prose here \ee at last."


def words(folder, files, open_text=lambda path: None, chapter=CHAPTER):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    project = Workspace(open_text).project((folder / "parts" / "one.tex").resolve(), chapter, "latex", Macros())
    return project.document.sentences[0].text


def test_a_chapter_knows_the_macros_of_the_file_that_inputs_it(tmp_path):
    files = {
        "main.tex": r"\documentclass{book}\input{macros}\include{parts/one}",
        "macros.tex": SHORTCUTS,
        "parts/one.tex": "",
    }
    assert "prose" not in words(tmp_path, files)


def test_a_magic_comment_names_the_root(tmp_path):
    files = {"thesis.tex": SHORTCUTS, "parts/one.tex": ""}
    assert "prose" not in words(tmp_path, files, chapter="% !TEX root = ../thesis.tex\n" + CHAPTER)


def test_an_open_buffer_counts_before_its_file(tmp_path):
    files = {"main.tex": r"\input{parts/one}", "parts/one.tex": ""}
    assert "prose" not in words(
        tmp_path, files, lambda path: SHORTCUTS + files["main.tex"] if path.name == "main.tex" else None
    )


def test_a_file_that_nothing_inputs_stands_alone(tmp_path):
    assert "prose" in words(tmp_path, {"main.tex": SHORTCUTS + r"% \input{parts/one}", "parts/one.tex": ""})


def test_earlier_versions_of_a_file_are_let_go():
    workspace, comment = Workspace(), "% " + "x" * 50_000
    tracemalloc.start()
    for keystroke in range(100):
        workspace.project(None, f"Day {keystroke}. {comment}", "latex", Macros())
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 20 * len(comment)
