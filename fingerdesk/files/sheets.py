"""Reads CSV and xlsx files into rows of text, as their author saw them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from charset_normalizer import from_bytes

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

MOST_BYTES, MOST_UNZIPPED_BYTES = 50_000_000, 300_000_000
MOST_ROWS, MOST_COLUMNS = 200_000, 200
ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]  # what Excel writes in the West; others must be named
DELIMITERS = ",;\t|"
DATE_MARK = "\0"  # begins a cell that the spreadsheet holds as a date or an error


@dataclass(frozen=True)
class Sheet:
    name: str  # a worksheet's, or a text file's encoding
    rows: list[list[str]]  # the first is the spreadsheet's row 1


def read_sheets(path: Path, encoding: str | None = None) -> list[Sheet]:
    """A workbook's visible sheets, or a text file as one sheet. The kind is known by the content."""
    if path.stat().st_size > MOST_BYTES:
        raise too_large()
    data = path.read_bytes()
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise FingerdeskError(
            "unknown-format",
            tr("This is an old or password-protected Excel file. Save it as .xlsx, without a password."),
        )
    decoded = from_bytes(
        data, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=1 if encoding else 0.2
    ).best()
    if decoded is None or "\0" in str(decoded):
        raise FingerdeskError(
            "unknown-encoding",
            tr("The file is not text in a known encoding. Save it as xlsx or CSV UTF-8, or name its encoding."),
        )
    return [Sheet(decoded.encoding, _read_delimited(str(decoded)))]


def _read_delimited(text: str) -> list[list[str]]:
    def rows(delimiter: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)

    def regularity(delimiter: str) -> tuple[int, int]:
        """How many of the first rows have the commonest number of cells, if that is more than one."""
        lines = islice(csv.reader(io.StringIO(text[:100_000], newline=None), delimiter=delimiter), 100)
        widths = [len(row) for row in lines if len(row) > 1]
        return max(((widths.count(width), width) for width in widths), default=(0, 0))

    found: list[list[str]] = []
    try:
        found.extend(_limited(rows(max(DELIMITERS, key=regularity))))
    except csv.Error as error:
        raise FingerdeskError(
            "damaged-file", tr("Row {0} has a quotation mark that is not closed properly.").format(len(found) + 1)
        ) from error
    return found


def _limited(rows: Iterable[list[str]]) -> Iterator[list[str]]:
    for number, row in enumerate(rows, 1):
        if number <= MOST_ROWS:
            yield [cell.strip() for cell in row[:MOST_COLUMNS]]
        elif any(row):
            raise too_large()


def _read_workbook(data: bytes) -> list[Sheet]:
    from openpyxl import load_workbook  # slow to import

    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > MOST_UNZIPPED_BYTES:
            raise too_large()
        sheets = [
            s
            for s in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
            if s.sheet_state == "visible"
        ]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs record them wrongly
        return [
            Sheet(s.title, list(_limited([_shown(cell) for cell in row[:MOST_COLUMNS]] for row in s.iter_rows())))
            for s in sheets
        ]
    except FingerdeskError:
        raise
    except Exception as error:  # openpyxl lets every parser's errors through
        raise FingerdeskError(
            "damaged-file", tr("The file is damaged, or not an Excel workbook. Save it again as .xlsx.")
        ) from error


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, date | time | timedelta) or cell.data_type == "e":
        return f"{DATE_MARK}{value}"
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        if abs(value) >= 10**15:  # Excel has dropped the last digits
            return f"{value:.5E}"
        return _through_format(str(int(value)), cell.number_format)
    return str(value)


def _through_format(digits: str, number_format: str) -> str:
    """Formats such as 00000 or "S"000-00 show an ID's zeros and letters, which the number lacks."""
    parts = re.findall(r'"[^"]*"|\\.|.', number_format)
    if "0" not in parts or not all(part in "0- " or part[0] in '"\\' for part in parts):
        return digits
    shown, places = [], parts.count("0")
    digits = digits.zfill(places)
    groups = iter([digits[: len(digits) - places + 1], *digits[len(digits) - places + 1 :]])
    for part in parts:
        shown.append(next(groups) if part == "0" else part.strip('"').removeprefix("\\"))
    return "".join(shown).strip()


def too_large() -> FingerdeskError:
    words = tr("The roster is larger than {0} MB or {1:,} rows. Split it.")
    return FingerdeskError("too-large", words.format(MOST_BYTES // 10**6, MOST_ROWS))
