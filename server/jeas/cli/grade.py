"""`jeas grade`: mark the answers that the teacher has not."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from rich.table import Table

from jeas.assist import grading
from jeas.assist.grading import saved, tables
from jeas.assist.grading.answers import Reader
from jeas.assist.grading.grader import agreement
from jeas.assist.grading.marking import mark_rows, teachers_examples
from jeas.assist.grading.question import read_question
from jeas.assist.grading.report import report
from jeas.assist.grading.sheet import Row, Sheet
from jeas.assist.models import load_encoder
from jeas.assist.settings import settings_for
from jeas.cli.terminal import complain, load, message_language, out, printable
from jeas.errors import JeasError
from jeas.text.files import free_backup_name, write_atomically


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JeasError(f"{path}: cannot write it ({error.strerror}); close it if a spreadsheet has it open") from error
    out.print(printable(f"Wrote {path}"))


def new(question: Path, answers: Path) -> None:
    """An existing question gets a blank sheet of its own items."""
    if answers.exists():
        raise JeasError(f"{answers} exists already, so nothing was written")
    if not question.exists():
        with _writing(question):
            question.write_bytes((Path(grading.__file__).parent / "template.toml").read_bytes())
    columns = [f"{item.id}{part}" for item in read_question(question).items for part in ("", " evidence")]
    with _writing(answers):
        answers.write_bytes(tables.encoded([["id", "answer", *columns]], answers))


def _replace(path: Path, content: bytes) -> None:
    """An earlier sheet or grader may hold marks that the teacher has nowhere else."""
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file() and (old := path.read_bytes()) != content:
            write_atomically(backup := free_backup_name(path), old, like=path)
            out.print(printable(f"The old {path} is now {backup}"))
        write_atomically(path.resolve(), content)


def _summarise(rows: list[Row], agreed: dict[str, tuple[int, int]]) -> None:
    if agreed:
        table = Table("Item", "Agreement with your marks (cross-validated)", box=None, pad_edge=False)
        for item, (same, asked) in agreed.items():
            table.add_row(printable(item), f"{same / asked:4.0%}  ({same} of {asked})")
        out.print(table, "")
    for row in (row for row in rows if row.invalid and len(row.example.marks) < len(row.ours)):
        out.print(printable(f"Invalid: {row.id} (row {row.number}): {row.invalid}"))
    doubtful = sorted(
        (row for row in rows if row.doubtful), key=lambda row: min(row.ours[i].confidence for i in row.doubtful)
    )
    if doubtful:
        out.print("Please look at these, the most doubtful first. Correct or tick them, and grade that sheet again.")
    for row in doubtful:
        out.print(printable(f"  {row.id}: " + ", ".join(f"{item} {row.mark(item)}?" for item in row.doubtful)))


def grade(
    question_path: Path,
    answers: Path,
    output: Path | None,
    page: Path | None,
    pack: Path | None,
    id_column: str | None,
    answer_column: str | None,
) -> None:
    output = output or answers.with_name(f"{answers.stem}-marked{answers.suffix}")
    paths = [path.resolve() for path in (question_path, answers, output, page) if path]
    if len(set(paths)) < len(paths):
        raise JeasError("an output would overwrite an input or the other output; choose another name")
    if output.suffix.lower() not in (".csv", ".tsv", ".txt", ".xlsx"):
        raise JeasError(f"{output}: the output must end in .csv, .tsv or .xlsx")
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise JeasError(f"{page}: the report must end in .html")
    question, earlier = saved.load(question_path)
    try:
        sheet = Sheet(answers, question, id_column, answer_column)
    except JeasError as error:
        raise JeasError(f"{answers}: {error}") from error
    settings = settings_for(answers.resolve().parent)
    if settings.mistake:
        complain(settings.mistake)
    read, language = Reader(load(load_encoder, settings.may_download)), message_language(settings)
    marked = teachers_examples(sheet.rows)
    marked = [example for example in earlier if example not in marked] + marked
    mark_rows(sheet.rows, question, marked, read, language)
    _summarise(sheet.rows, agreement(question, marked, read))
    _replace(output, tables.encoded(sheet.table(), output))
    if page:
        with _writing(page):
            write_atomically(page, report(question, sheet.rows, read, language).encode())
    if pack:
        _replace(pack / saved.GRADER_FILE, saved.encoded(question, marked))
