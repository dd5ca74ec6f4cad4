"""Read and write the cells of a spreadsheet. Every cell is text, and stays text."""

from __future__ import annotations

import csv
import io
import itertools
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jeas.errors import JeasError
from jeas.text.files import MAX_BYTES, read_file

MAX_ROWS, MAX_COLUMNS = 5000, 500
Table = list[list[str]]
# What a spreadsheet would run as a formula. An apostrophe in front makes it text.
_FORMULA = re.compile(r"'*(?![-+]?[\d.]+$)\s*[-+=@＝＋－＠]")


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def _shown(cell: Any) -> str:
    if isinstance(cell.value, int | float) and not isinstance(cell.value, bool) and cell.value == int(cell.value):
        return str(int(cell.value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    return "" if cell.value is None else str(cell.value)


def _worksheets(path: Path) -> Iterator[Table]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > 10 * MAX_BYTES:
                raise JeasError("the workbook is too large; keep only the sheet with the answers")
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            yield [[_shown(cell) for cell in row[:MAX_COLUMNS]] for row in itertools.islice(sheet.rows, 20 * MAX_ROWS)]
    except OSError as error:
        raise JeasError(str(error.strerror or error).lower()) from error
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise JeasError("it is not an Excel workbook that can be opened; save it again as .xlsx or .csv") from error


def readings(path: Path) -> Iterator[Table]:
    """Each sheet of a workbook, or a text file under each separator. The caller knows the right one by its header."""
    if _is_workbook(path):
        yield from _worksheets(path)
        return
    text = read_file(path).text.removeprefix("\ufeff")
    for separator in ",\t;|":
        # Text that is separated by tabs is often pasted, and then its quotation marks are the students' own.
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE) if separator == "\t" else (csv.QUOTE_MINIMAL,):
            reader = csv.reader(
                io.StringIO(text, newline=""), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
            )
            table: Table = []
            try:
                table += (
                    [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in row] for row in reader
                )
            except csv.Error as error:
                if any(len(row) > 1 for row in table) and separator != "\t":
                    raise JeasError(f"row {len(table) + 1}: a quotation mark is out of place ({error})") from error
                continue
            yield table


def encoded(table: Table, path: Path) -> bytes:
    """The content of a file of this name."""
    if _is_workbook(path):
        return _workbook(table)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
    writer.writerows([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in table)
    return text.getvalue().encode("utf-8-sig")  # Without the BOM, Excel garbles Japanese.


def _workbook(table: Table) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book, content = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row, cells in enumerate(table, 1):
        for column, text in enumerate(cells, 1):
            cell = sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub(" ", text))
            cell.data_type, cell.number_format = "s", "@"
    sheet.freeze_panes = "A2"
    book.save(content)
    return content.getvalue()
