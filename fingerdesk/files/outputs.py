"""Writes every output: readable by its user alone, whole or not at all, and never over a registry or an input."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from fingerdesk.files.private import draft_folder, touch_private
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

SQLITE = b"SQLite format 3\0"
BACKUP_ENDINGS = ".fdbackup", ".backup"
REGISTRY_ENDINGS = ".db", ".damaged", *BACKUP_ENDINGS  # even where the file's beginning is damaged


@contextmanager
def private_path(
    path: Path, inputs: Iterable[Path] = (), replaceable: Callable[[Path], bool] | None = None
) -> Iterator[Path]:
    """Where to write. A file already at `path` stays as it was until the new one is complete and on the disk.

    `replaceable` says whether that file may go; by default, any but a registry or a backup may.
    """
    try:
        if path.is_file() and any(one.exists() and path.samefile(one) for one in inputs):
            raise FingerdeskError("would-overwrite", tr("{0} is being read. Choose another name.").format(path))
        if path.name.lower().endswith(("-journal", "-wal", "-shm")):
            raise FingerdeskError(
                "would-overwrite", tr("{0} is a database's name for its own files. Choose another.").format(path)
            )
        if path.is_file() and path.stat().st_size and not (replaceable or _holds_no_registry)(path):
            words = tr("{0} exists, and may be the only copy of a registry or of other work. Choose another name.")
            raise FingerdeskError("would-overwrite", words.format(path))
        with draft_folder(path.parent) as folder:
            touch_private(draft := folder / "draft")
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            rename(draft, path)
    except OSError as error:
        words = tr("{0} cannot be written: {1}.").format(path, error.strerror)
        if sys.platform == "win32" and isinstance(error, PermissionError) and error.filename2:  # in replacing it
            words += " " + tr("If another program has it open, close it there.")
        raise FingerdeskError("unwritable-file", words) from error


@contextmanager
def private_file(path: Path, inputs: Iterable[Path] = ()) -> Iterator[IO[bytes]]:
    with private_path(path, inputs) as draft, draft.open("wb") as file:
        yield file


def write_private(path: Path, data: bytes, inputs: Iterable[Path] = ()) -> None:
    with private_file(path, inputs) as file:
        file.write(data)


def rename(source: Path, target: Path) -> None:
    """So that the new name survives a power cut."""
    source.replace(target)
    with suppress(OSError):  # Windows and some network drives cannot sync a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(SQLITE)) == SQLITE


def _holds_no_registry(path: Path) -> bool:
    return not (path.name.lower().endswith(REGISTRY_ENDINGS) or is_sqlite(path))
