"""Writes files that only their user can read, whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from fingerdesk.prints import FingerdeskError


@contextmanager
def private_path(path: Path) -> Iterator[Path]:
    """Where to write. A file already at `path` stays as it was until the new one is complete and on the disk."""
    try:
        with TemporaryDirectory(prefix=".fingerdesk-", dir=path.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise FingerdeskError(f"{path} cannot be written: {error.strerror}.") from error


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    with private_path(path) as draft, draft.open("wb") as file:
        yield file


def write_private(path: Path, data: bytes) -> None:
    with private_file(path) as file:
        file.write(data)
