"""CSV and its kin."""

import csv
import io
from itertools import count, islice

from fingerdesk.files.rosters.encodings import decode
from fingerdesk.files.rosters.sheets import MOST_BYTES, Sheet, limited
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

DELIMITERS = ",;\t|"

csv.field_size_limit(MOST_BYTES)  # a cell may hold an image


def read_delimited(data: bytes, encoding: str | None = None) -> Sheet:
    def regularity(delimiter: str) -> tuple[int, int]:
        """How many of the first rows have the commonest number of cells, if that is more than one."""
        lines = islice(csv.reader(io.StringIO(text[:1_000_000], newline=None), delimiter=delimiter), 100)
        widths = [len(row) for row in lines if len(row) > 1]
        return max(((widths.count(width), width) for width in widths), default=(0, 0))

    text, encoding = decode(data, encoding)
    delimiter, read = max(DELIMITERS, key=regularity), count()
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        found = limited(row for _, row in zip(read, rows, strict=False))
    except csv.Error as error:
        raise FingerdeskError(
            "damaged-file", tr("Row {0} has a quotation mark that is not closed properly.").format(next(read))
        ) from error
    return Sheet(encoding, found, encoding=encoding)
