"""The `jeas` command. Each subcommand imports what it needs, so that `--help` is quick."""

from __future__ import annotations

import gc
import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, CycloptsError, Parameter

from jeas import __version__
from jeas.errors import JeasError, ModelError

Markup = Literal["latex", "markdown", "plaintext"]

app = App(
    "jeas",
    "An offline writing assistant for academic English.",
    version=__version__,
    default_parameter=Parameter(negative=()),
)
models = App("models", "List, prepare or remove the models.")
app.command(models)


@app.command
def revise(
    *files: Path,
    everything: Annotated[bool, Parameter(name="--all")] = False,
    write: bool = False,
    yes: bool = False,
    language: Markup | None = None,
) -> int:
    """Rewrite the sentences that have gaps, and show what changes.

    Parameters
    ----------
    files
        LaTeX, Markdown or text files. With none, or "-", standard input is read.
    everything
        Revise every sentence, with or without a gap.
    write
        Change the files and keep backups. On a terminal, ask about each sentence.
    yes
        With --write, do not ask.
    language
        The markup, where the file name does not tell.
    """
    from jeas.cli.revise import revise

    return revise(list(files), language, everything=everything, write=write, yes=yes)


@app.command
def check(
    *paths: Path,
    form: Annotated[Literal["text", "json", "sarif"], Parameter(name="--format")] = "text",
    fix: bool = False,
    yes: bool = False,
    strict: bool = False,
    language: Markup | None = None,
) -> int:
    """Find errors of language and give advice on style. Exit status: 0 clean, 1 warnings, 2 failure.

    Parameters
    ----------
    paths
        Files or folders; what a LaTeX file inputs is checked too. With none, or "-", standard input is read.
    form
        How to print the findings.
    fix
        Change the files and keep backups. On a terminal, ask about each fix; otherwise make only the sure ones.
    yes
        With --fix, do not ask: make only the sure fixes.
    strict
        Let advice fail the check too.
    language
        The markup, where the file name does not tell.
    """
    from jeas.cli.check import check

    return check(list(paths), language, form, fix=fix, yes=yes, strict=strict)


@app.command
def grade(
    question: Path | None = None,
    answers: Path | None = None,
    /,
    *,
    output: Path | None = None,
    report: Path | None = None,
    save: Path | None = None,
    id_column: str | None = None,
    answer_column: str | None = None,
    new: bool = False,
) -> None:
    """Mark translation answers per rubric item. Your own marks teach it, and are never overwritten.

    Parameters
    ----------
    question
        A question file, or the folder of a saved grader.
    answers
        The answers, as CSV, TSV or xlsx.
    output
        The marked sheet, as CSV, TSV or xlsx. By default it lies beside the answers.
    report
        Also write an HTML page with the class's results and a sheet of advice for each student.
    save
        Also save the grader in this folder, to mark later answers.
    id_column
        The heading of the ids, if it is not recognised.
    answer_column
        The heading of the answers, if it is not recognised.
    new
        Write a commented question and a blank sheet to start from.
    """
    from jeas.cli import grade

    if new:
        grade.new(question or Path("question.toml"), answers or Path("answers.csv"))
    elif question and answers:
        grade.grade(question, answers, output, report, save, id_column, answer_column)
    else:
        raise JeasError("name a question and its answers, or start with `jeas grade --new`")


@models.default
@models.command(name="list")
def list_packs() -> None:
    """Show each pack and whether it is ready."""
    from jeas.cli import packs

    packs.list_packs()


@models.command
def prepare(*names: str, folder: Annotated[Path | None, Parameter(name="--from")] = None) -> None:
    """Download and prepare packs ahead of their first use.

    Parameters
    ----------
    names
        The packs; all of them if none is named.
    folder
        Take the base models from this folder or its subfolders, and use no network.
    """
    from jeas.cli import packs

    packs.prepare(list(names), folder)


@models.command
def remove(name: str, /, *more: str) -> None:
    """Delete prepared packs. They are prepared again when next needed."""
    from jeas.cli import packs

    packs.remove([name, *more])


def main() -> int:
    gc.set_threshold(50_000)  # At Python's own rate, collecting slows both the imports and the reading of a book.
    try:
        return int(app(exit_on_error=False, result_action="return_value") or 0)
    except (JeasError, ModelError) as error:
        print(f"jeas: {error}", file=sys.stderr)
    except CycloptsError:
        pass  # It has been printed.
    return 2
