"""Finds a table's headings, below any title. A merged or upper heading is part of all that are beneath it."""

import re
from itertools import islice, zip_longest

from fingerdesk.files.rosters.meanings import NAME, Column, is_known, names_a_group, words_of
from fingerdesk.files.rosters.sheets import Sheet

HEADING_ROWS = 30  # searched for the headings
SAMPLED_CELLS = 20


def find_columns(sheet: Sheet) -> tuple[int, list[Column]]:
    """And the first row of data. The headings are the row with most known ones, or else the first of the widest."""

    def merit(place: int) -> tuple[int, int]:
        return sum(map(is_known, sheet.rows[place])), sum(map(bool, sheet.rows[place]))

    place = max(range(min(len(sheet.rows), HEADING_ROWS)), key=merit)
    if not merit(place)[0] and any(re.search(r"\d\d", cell) for cell in sheet.rows[place]):  # it is data already
        return place, [Column("", _sample(sheet, place, column), False) for column in range(len(sheet.rows[place]))]
    top = place - _is_upper(sheet, place - 1)
    bottom = top + _is_upper(sheet, top)
    tiers = zip_longest(*(_spread(sheet, row, row < bottom) for row in range(top, bottom + 1)), fillvalue="")
    headings = [_joined(*tier) for tier in tiers]
    return bottom + 1, [
        Column(
            heading,
            _sample(sheet, bottom + 1, column),
            any(_continues(sheet, row, column) for row in (top, bottom)) and heading == headings[column - 1],
        )
        for column, heading in enumerate(headings)
    ]


def _joined(upper: str, lower: str = "") -> str:
    return f"{upper} {lower}" if lower and names_a_group(upper) else lower or upper


def _is_upper(sheet: Sheet, place: int) -> bool:
    """Whether the row has a heading over several columns, each of which has its own in the row below."""
    if not 0 <= place < len(sheet.rows) - 1:
        return False
    upper, lower = sheet.rows[place : place + 2]
    if not any(upper[1:]) or re.search(r"[\d:]", "".join(upper + lower)):
        return False
    return any(
        names_a_group(cell)
        and not any(upper[column + 1 : column + 2])
        and sum(map(bool, lower[column : column + 2])) == 2
        and not NAME.isdisjoint(words_of(" ".join(lower[column : column + 3])))
        for column, cell in enumerate(upper)
    )


def _continues(sheet: Sheet, place: int, column: int) -> bool:
    return any(merge.top == place and merge.left < column <= merge.right for merge in sheet.merges)


def _spread(sheet: Sheet, place: int, is_upper: bool) -> list[str]:
    """Text files keep no merges, so there an upper heading reaches as far as the next."""
    row, below = sheet.rows[place].copy(), sheet.rows[place + is_upper]
    width = max([len(below), *(merge.right + 1 for merge in sheet.merges if merge.top == place)])
    row += [""] * (min(width, max(map(len, sheet.rows[: place + SAMPLED_CELLS]))) - len(row))
    for column in range(1, len(row)):
        unmerged = is_upper and not sheet.merges and not row[column] and any(below[column - 1 : column])
        if unmerged or _continues(sheet, place, column):
            row[column] = row[column - 1]
    return row


def _sample(sheet: Sheet, first_row: int, column: int) -> list[str]:
    cells = (row[column] for row in islice(sheet.rows, first_row, None) if len(row) > column and row[column])
    return list(islice(cells, SAMPLED_CELLS))
