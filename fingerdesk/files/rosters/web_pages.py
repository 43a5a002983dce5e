"""The HTML tables that web applications save as .xls."""

import re
from html.parser import HTMLParser

from fingerdesk.files.rosters.encodings import decode
from fingerdesk.files.rosters.sheets import MOST_COLUMNS, Merge, Sheet, limited

HTML = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype|html|meta|style|div|table)", re.IGNORECASE)


def read_web_page(data: bytes, encoding: str | None = None) -> list[Sheet]:
    """One sheet for each table."""
    text, encoding = decode(data, encoding)
    (parser := _Tables()).feed(text.replace("<![", "<!"))  # the parser fails on marked sections that it does not know
    parser.close()
    return [
        Sheet(str(number), limited([" ".join(cell.split()) for cell in row] for row in rows), merges, encoding)
        for number, (rows, merges) in enumerate(parser.tables, 1)
    ]


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[tuple[list[list[str]], list[Merge]]] = []
        self._in_cell = False
        self._spanning: list[Merge] = []  # those that reach the row

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        rows = self.tables[-1][0] if self.tables else None
        if tag == "table":
            self.tables.append(([], []))
            self._in_cell, self._spanning = False, []
        elif tag == "tr" and rows is not None:
            self._in_cell, self._spanning = False, [merge for merge in self._spanning if merge.bottom >= len(rows)]
            rows.append([])
        elif tag in ("td", "th") and rows:
            self._add_cell({name: int(value) for name, value in attrs if value and re.fullmatch("[0-9]{1,4}", value)})
        elif tag in ("br", "p"):
            self.handle_data(" ")

    def _add_cell(self, numbers: dict[str, int]) -> None:
        rows, merges = self.tables[-1]
        top, left = len(rows) - 1, len(rows[-1])
        for merge in sorted(self._spanning, key=lambda merge: merge.left):
            left = merge.right + 1 if merge.left <= left <= merge.right else left
        self._in_cell = left < MOST_COLUMNS
        if self._in_cell:
            rows[-1] += [""] * (left + 1 - len(rows[-1]))
            down, across = (max(numbers.get(span, 1) - 1, 0) for span in ("rowspan", "colspan"))
            if down or across:
                merges.append(Merge(top, left, top + down, left + across))
                self._spanning.append(merges[-1])

    def handle_endtag(self, tag: str) -> None:
        self._in_cell &= tag not in ("td", "th", "table")

    def handle_data(self, data: str) -> None:
        if self._in_cell:
            self.tables[-1][0][-1][-1] += data
