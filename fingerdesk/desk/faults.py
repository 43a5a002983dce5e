"""Puts any error into words for the operator, and logs the unexpected ones without personal data."""

import os
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from platformdirs import user_log_path

from fingerdesk import __version__
from fingerdesk.prints import FingerdeskError


def explain(error: BaseException) -> str:
    if isinstance(error, FingerdeskError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    log = user_log_path("fingerdesk", appauthor=False) / "faults.log"
    with suppress(OSError):
        _record(error, log)
    return f"Something unexpected went wrong ({type(error).__name__}). What was saved is safe. Details are in {log}."


def _record(error: BaseException, log: Path) -> None:
    """Only the kind of error and its place in the code: a message could hold a name."""
    log.parent.mkdir(0o700, parents=True, exist_ok=True)
    with open(log, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        print(datetime.now().isoformat(timespec="seconds"), __version__, type(error).__name__, file=file)
        for frame in traceback.extract_tb(error.__traceback__):
            print(f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} {frame.name}", file=file)
