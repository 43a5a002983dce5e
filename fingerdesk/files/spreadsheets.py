"""Writes tables for spreadsheets, with users' text kept as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from fingerdesk.files.outputs import private_file
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

Rows = Iterable[Sequence[object]]

NEGATIVE_NUMBER = re.compile(r"-\d+\.\d+(e[-+]\d+)?")


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not NEGATIVE_NUMBER.fullmatch(cell)
    return f"'{cell}" if formula else cell


def write_table(path: Path, rows: Rows, inputs: Iterable[Path] = ()) -> None:
    """As xlsx or CSV, by the path's ending. Only xlsx keeps an ID's leading zeros when Excel opens it."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise FingerdeskError("unknown-format", tr("The file's name must end in .csv or .xlsx."))
    with private_file(path, inputs) as file:
        if path.suffix.lower() == ".csv":
            write_csv(file, rows, "utf-8-sig")  # Excel knows UTF-8 by its byte-order mark
        else:
            _write_xlsx(file, rows)


def _write_xlsx(file: IO[bytes], rows: Rows) -> None:
    from openpyxl import Workbook  # slow to import

    sheet = (book := Workbook()).active
    for row_number, row in enumerate(rows, 1):
        for column_number, value in enumerate(row, 1):
            cell = sheet.cell(row_number, column_number, str(value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"
    book.save(file)


def write_csv(file: IO[bytes], rows: Rows, encoding: str = "utf-8") -> None:
    text = io.TextIOWrapper(file, encoding, "replace", newline="")
    csv.writer(text).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text.detach()
