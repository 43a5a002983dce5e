"""Writes tables for spreadsheets, with users' text kept as text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO

from fingerdesk.files.outputs import private_file
from fingerdesk.language import is_right_to_left, tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.text import INVISIBLE

Rows = Iterable[Sequence[object]]

MOST_ROWS, LONGEST_TITLE = 2**20, 31  # of a worksheet
ROWS_MEASURED, WIDEST_COLUMN = 200, 60  # the second in characters
NEGATIVE_NUMBER = re.compile(r"-\d+\.\d+(e[-+]\d+)?")


def _unmarked(cell: str) -> str:
    """Without the direction marks of a sentence, which a search or a lookup would stumble on."""
    return cell if cell.isascii() else cell.translate(INVISIBLE)


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    cell = _unmarked(cell)
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not NEGATIVE_NUMBER.fullmatch(cell)
    return f"'{cell}" if formula else cell


def write_table(path: Path, rows: Rows, inputs: Iterable[Path] = ()) -> None:
    """As xlsx or CSV, by the path's ending. Only xlsx keeps an ID's leading zeros when Excel opens it."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise FingerdeskError("unknown-format", tr("The file's name must end in .csv or .xlsx."))
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, {tr("Sheet"): rows}, inputs)
        return
    with private_file(path, inputs) as file:
        write_csv(file, rows, "utf-8-sig")  # Excel knows UTF-8 by its byte-order mark


def write_workbook(path: Path, sheets: Mapping[str, Rows], inputs: Iterable[Path] = ()) -> None:
    """Each sheet's first row is its headings."""
    from xlsxwriter import Workbook  # slow to import

    with (
        private_file(path, inputs) as file,
        Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as book,
    ):  # so no temporary file
        text, heading = book.add_format({"num_format": "@"}), book.add_format({"num_format": "@", "bold": True})
        for name, rows in sheets.items():
            sheet, widths = book.add_worksheet(name[:LONGEST_TITLE]), Counter[int]()
            sheet.freeze_panes(1, 0)
            if is_right_to_left():
                sheet.right_to_left()
            for number, row in enumerate(rows):
                if number == MOST_ROWS:
                    words = tr("The table has more rows than a worksheet holds. Save it as .csv, or choose fewer days.")
                    raise FingerdeskError("too-many-rows", words)
                if number < ROWS_MEASURED:
                    widths |= Counter(dict(enumerate(len(str(cell)) for cell in row)))
                for column, cell in enumerate(row):
                    if isinstance(cell, int | float):
                        sheet.write_number(number, column, cell)
                    elif not isinstance(cell, str):
                        sheet.write(number, column, cell)
                    elif (cell := _unmarked(cell)).startswith("<r>"):  # which the library would take for its own markup
                        sheet.write_rich_string(number, column, cell[0], cell[1], cell[2:], text)
                    elif cell:
                        sheet.write_string(number, column, cell, text if number else heading)
            for column, width in widths.items():
                sheet.set_column(column, column, min(width + 2, WIDEST_COLUMN))


def write_csv(file: IO[bytes], rows: Rows, encoding: str = "utf-8") -> None:
    text = io.TextIOWrapper(file, encoding, "replace", newline="")
    csv.writer(text).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text.detach()
