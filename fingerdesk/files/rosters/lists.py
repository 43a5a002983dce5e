"""A list of IDs: a roster's, or a text file with one on each line."""

from pathlib import Path

from fingerdesk.files.rosters import read_rosters


def read_ids(path: Path) -> list[str]:
    return [row.id for roster in read_rosters(path, None) for row in roster.rows()]
