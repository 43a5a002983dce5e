"""A table as rows of text, and its limits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

MOST_BYTES, MOST_UNZIPPED_BYTES = 50_000_000, 300_000_000
MOST_ROWS, MOST_COLUMNS = 200_000, 200


class Merge(NamedTuple):
    """Cells joined into one, counted from 0; the ends are included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True)
class Sheet:
    name: str  # a worksheet's, or a text file's encoding
    rows: list[list[str]]  # the first is the spreadsheet's row 1
    merges: Sequence[Merge] = ()
    encoding: str = ""  # of a text file


def limited(rows: Iterable[list[str]]) -> list[list[str]]:
    kept = []
    for number, row in enumerate(rows, 1):
        if number <= MOST_ROWS:
            kept.append([cell.strip() for cell in row[:MOST_COLUMNS]])
        elif any(row):
            raise too_large()
    return kept


def too_large() -> FingerdeskError:
    words = tr("The roster is larger than {0} MB or {1:,} rows. Split it.")
    return FingerdeskError("too-large", words.format(MOST_BYTES // 10**6, MOST_ROWS))
