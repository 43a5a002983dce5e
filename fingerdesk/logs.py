"""The log, which never holds a name, an ID or a passphrase, and words for any error."""

import logging
import traceback
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

from fingerdesk.files.private import touch_private
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

MOST_BYTES = 1_000_000

log = logging.getLogger("fingerdesk")
log.addHandler(logging.NullHandler())


class _PrivateFile(RotatingFileHandler):
    """Made when first needed. A log that cannot be written stops nothing."""

    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(0o700, parents=True, exist_ok=True)
        touch_private(Path(self.baseFilename))
        return super()._open()

    def handleError(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            self.close()


def log_file() -> Path:
    return user_log_path("fingerdesk", appauthor=False) / "fingerdesk.log"


def start_logging() -> None:
    """For the program. One that uses the API sets up the "fingerdesk" logger as it likes."""
    handler = _PrivateFile(log_file(), maxBytes=MOST_BYTES, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    for earlier in log.handlers:
        earlier.close()
    log.handlers = [handler]
    log.setLevel(logging.INFO)


def as_refusal(error: BaseException) -> FingerdeskError:
    """An unexpected error is logged by its kind and its place in the code alone: its message could hold a name."""
    if isinstance(error, FingerdeskError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return FingerdeskError(
            "file-error", f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
        )
    frames = traceback.extract_tb(error.__traceback__)
    places = "".join(f"\n  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} {frame.name}" for frame in frames)
    log.error("%s%s", type(error).__name__, places)
    words = tr("Something unexpected went wrong ({0}). What was saved is safe. Details are in {1}.")
    return FingerdeskError("unexpected", words.format(type(error).__name__, log_file()))


def explain(error: BaseException) -> str:
    return str(as_refusal(error))
