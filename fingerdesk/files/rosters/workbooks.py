"""The visible sheets of an xlsx, xls or ods workbook, as their author saw them."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from fingerdesk.files.rosters.number_formats import ALTERED, UNSAVED, shown
from fingerdesk.files.rosters.sheets import (
    MOST_COLUMNS,
    MOST_ROWS,
    MOST_UNZIPPED_BYTES,
    Merge,
    Sheet,
    limited,
    too_large,
)
from fingerdesk.files.rosters.xls import cell_formats
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

ZIP, COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
TABLE, OFFICE, TEXT = (f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("table", "office", "text"))


def read_workbook(data: bytes) -> list[Sheet]:
    try:
        if data.startswith(COMPOUND):
            return _read_xls(data)
        archive = ZipFile(BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MOST_UNZIPPED_BYTES:
            raise too_large()
        return list(_read_ods(archive) if "content.xml" in archive.namelist() else _read_xlsx(data, archive))
    except (FingerdeskError, KeyboardInterrupt):
        raise
    except BaseException as error:  # the parsers let every kind through, and calamine's panics are no Exception
        raise FingerdeskError(
            "damaged-file",
            tr("The file is damaged, has a password, or is not a spreadsheet. Save it again as .xlsx."),
        ) from error


def _read_xlsx(data: bytes, archive: ZipFile) -> Iterator[Sheet]:
    from openpyxl import load_workbook  # slow to import
    from openpyxl.utils import range_boundaries

    def cells(sheet: Any) -> Iterator[Any]:
        sheet.reset_dimensions()  # some programs record them wrongly
        return (row[:MOST_COLUMNS] for row in sheet.iter_rows())

    def text(cell: Any, entered: Any) -> str:
        if entered.data_type == "f" and cell.data_type != "str" and not cell.value:  # some writers save a 0
            return entered.value if re.fullmatch(r'="[^"]*"', str(entered.value)) else UNSAVED
        return f"{ALTERED}{cell.value}" if cell.data_type == "e" else shown(cell.value, cell.number_format)

    for sheet in load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            source = archive.read(sheet._worksheet_path)  # read-only sheets tell neither of these
            merges = [range_boundaries(cell.decode()) for cell in re.findall(rb'mergeCell ref="(\w+:\w+)"', source)]
            rows = ((row, row) for row in cells(sheet))
            if re.search(rb"[<:]f[ >]", source):
                formulas = cells(load_workbook(BytesIO(data), read_only=True)[sheet.title])
                rows = (pair for pair in zip(cells(sheet), formulas, strict=True))
            yield Sheet(
                sheet.title,
                limited(list(map(text, *pair)) for pair in rows),
                [Merge(top - 1, left - 1, bottom - 1, right - 1) for left, top, right, bottom in merges],
            )


def _read_xls(data: bytes) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

    def text(value: object, place: tuple[int, int, int]) -> str:
        return ALTERED + value.value if isinstance(value, CellError) else shown(value, formats.get(place, "General"))

    formats, book, sheets = cell_formats(data), CalamineWorkbook.from_filelike(BytesIO(data)), []
    for number, about in enumerate(book.sheets_metadata):
        if about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_index(number, load_merged_cells=True)
            values: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = ([text(value, (number, r, c)) for c, value in enumerate(row)] for r, row in enumerate(values))
            sheets.append(Sheet(about.name, limited(rows), [Merge(*a, *b) for a, b in sheet.merged_cell_ranges]))
    return sheets


def _read_ods(archive: ZipFile) -> Iterator[Sheet]:
    """The file holds each cell's text as it was shown; calamine gives only the values, without an ID's zeros."""
    rows: list[list[str]] = []
    merges, hidden, place = [], set(), 0
    for _, element in iterparse(archive.open("content.xml")):
        if element.tag == f"{TABLE}table-row":
            row: list[str] = []
            for cell in element:
                if (spans := (_count(cell, "rows-spanned"), _count(cell, "columns-spanned"))) != (1, 1):
                    merges.append(Merge(place, len(row), place + spans[0] - 1, len(row) + spans[1] - 1))
                row += [_ods_text(cell)] * min(_count(cell, "columns-repeated"), MOST_COLUMNS - len(row))
            while row and not row[-1]:
                row.pop()
            place += (times := _count(element, "rows-repeated"))
            if row and place > MOST_ROWS:
                raise too_large()
            rows += [[]] * (place - times - len(rows)) + [row] * times if row else []
            element.clear()
        elif element.tag.endswith("}style") and any(part.get(f"{TABLE}display") == "false" for part in element):
            hidden |= {value for key, value in element.items() if key.endswith("}name")}
        elif element.tag == f"{TABLE}table":
            if element.get(f"{TABLE}style-name") not in hidden:
                yield Sheet(element.get(f"{TABLE}name", ""), limited(rows), merges)
            rows, merges, place = [], [], 0


def _count(element: Element, what: str) -> int:
    return max(int(element.get(f"{TABLE}number-{what}", 1)), 1)


def _ods_text(cell: Element) -> str:
    for gap in (part for part in cell.iter() if part.tag in (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break")):
        gap.text = " "
    lines, kind = ["".join(line.itertext()) for line in cell.findall(f"{TEXT}p")], cell.get(f"{OFFICE}value-type")
    if kind in ("date", "time") or "error" in cell.attrib.values():
        return ALTERED + (cell.get(f"{OFFICE}date-value", "").replace("T", " ") or " ".join(lines))
    if kind == "float" and not re.fullmatch(r"[^.,]*\d[^.,]*", "".join(lines)):  # decimals or thousands
        return shown(float(cell.get(f"{OFFICE}value", 0)))
    return UNSAVED if cell.get(f"{TABLE}formula") and not (lines or kind) else "\n".join(lines)
