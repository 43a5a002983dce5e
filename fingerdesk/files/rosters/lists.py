"""A list of IDs: a roster's, or a file with one on each line."""

from pathlib import Path

from fingerdesk.files.rosters import Meaning, read_rosters
from fingerdesk.files.rosters.meanings import is_known
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError


def read_ids(path: Path) -> list[str]:
    first, *others = read_rosters(path)
    if others:
        raise FingerdeskError(
            "ambiguous-sheet", tr("{0} has several sheets of IDs. Save the one that is meant.").format(path)
        )
    if not any(any(cells[1:]) for cells in first.sheet.rows):
        lines = ["".join(cells) for cells in first.sheet.rows if any(cells)]
        return lines[is_known(lines[0]) and not any(map(str.isdigit, lines[0])) :]
    rows = list(
        first.with_columns({c: Meaning.IGNORED for c, m in enumerate(first.meanings) if m is not Meaning.ID}).rows()
    )
    return [row.id for row in rows if row.id]
