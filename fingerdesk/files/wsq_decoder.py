"""NIST's WSQ decoder trusts its input, and a damaged file can crash it. So it runs in a helper process.

The helper imports this module, which must stay quick to import.
"""

import atexit
import os
from contextlib import suppress
from io import BytesIO
from threading import Event, Lock

from PIL import Image

from fingerdesk.helper import Crashed, Helper
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint

LONGEST_WAIT = 60  # seconds

_turn = Lock()
_idle: dict[int, Helper] = {}  # by our process, since a forked copy must not read our answers


class Decoder:
    """The helper's side."""

    def load(self) -> None:
        import wsq  # noqa: F401  (it registers itself with Pillow)

    def decode(self, data: bytes) -> bytes:
        return Image.open(BytesIO(data), formats=["WSQ"]).tobytes()

    def cancel(self) -> None:
        """A file cannot be given up halfway."""

    def close(self) -> None:
        """It holds nothing."""


def decode_wsq(data: bytes) -> bytes:
    """A byte a pixel. Only a new helper's failure is the file's fault: an earlier file may have harmed a used one."""
    with _turn:
        if used := _idle.pop(os.getpid(), None):
            with suppress(Exception):
                return _decode_by(used, data)
        return _decode_by(Helper(Decoder), data)


def _decode_by(helper: Helper, data: bytes) -> bytes:
    """It is kept only if it answers. After an interruption, its late answer would pass for the next file's."""
    try:
        try:
            helper.call("load", Event(), LONGEST_WAIT)
        except (Crashed, TimeoutError, ImportError) as error:
            raise UnusablePrint("no-wsq", tr("The WSQ decoder could not be started. Try again.")) from error
        pixels: bytes = helper.call("decode", Event(), LONGEST_WAIT, data)
    except BaseException:
        helper.close()
        raise
    _idle[os.getpid()] = helper
    return pixels


@atexit.register
def _close() -> None:
    if helper := _idle.pop(os.getpid(), None):
        helper.close()
