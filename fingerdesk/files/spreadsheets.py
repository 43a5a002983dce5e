"""Writes tables for spreadsheets, with users' text kept as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from fingerdesk.files.private import private_file
from fingerdesk.prints import FingerdeskError

Rows = Iterable[Sequence[object]]

NEGATIVE_NUMBER = re.compile(r"-\d+\.\d+(e[-+]\d+)?")


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not NEGATIVE_NUMBER.fullmatch(cell)
    return f"'{cell}" if formula else cell


def write_table(path: Path, rows: Rows) -> None:
    """As CSV, with the byte-order mark by which Excel knows UTF-8."""
    if path.suffix.lower() != ".csv":
        raise FingerdeskError("The file's name must end in .csv.")
    with private_file(path) as file:
        write_csv(file, rows, "utf-8-sig")


def write_csv(file: IO[bytes], rows: Rows, encoding: str = "utf-8") -> None:
    text = io.TextIOWrapper(file, encoding, "replace", newline="")
    csv.writer(text).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text.detach()
