"""Writes files that only their user can read, whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from fingerdesk.prints import FingerdeskError


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """A file already at `path` stays as it was until the new one is complete and on the disk."""
    try:
        with NamedTemporaryFile(dir=path.parent, prefix=".fingerdesk-", delete=False) as file:
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
                file.close()
                Path(file.name).replace(path)
            finally:
                Path(file.name).unlink(missing_ok=True)
    except OSError as error:
        raise FingerdeskError(f"{path} cannot be written: {error.strerror}.") from error


def write_private(path: Path, data: bytes) -> None:
    with private_file(path) as file:
        file.write(data)
