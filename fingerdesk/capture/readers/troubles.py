"""What can go wrong with any USB reader, and the cure on this system."""

import sys

from fingerdesk.capture.readers.reader import ReaderError
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.runtime import resource


def busy() -> ReaderError:
    if sys.platform == "linux":
        words = tr(
            "Another program holds the reader: fprintd, which serves fingerprint log-in, or a second fingerdesk. "
            "Close it."
        )
    else:
        words = tr(
            "Another program holds the reader: its maker's own, fingerprint sign-in, or a second fingerdesk. Close it."
        )
    return ReaderError("reader-busy", words)


def forbidden() -> ReaderError:
    if sys.platform != "linux":
        return busy()  # there, access is denied to a device that is open
    words = tr(
        "You are not allowed to open the reader. Install its udev rule with 'sudo cp {rule} /etc/udev/rules.d/', "
        "then plug the reader in again."
    )
    return ReaderError("reader-forbidden", words.format(rule=resource("70-fingerdesk.rules")))


def unreachable() -> ReaderError:
    """A maker's library seldom says why."""
    if sys.platform == "linux":
        words = tr(
            "The maker's library cannot open the reader. Close any other program that uses it, install the udev rule "
            "with 'sudo cp {rule} /etc/udev/rules.d/', then plug the reader in again."
        ).format(rule=resource("70-fingerdesk.rules"))
    else:
        words = tr(
            "The maker's library cannot open the reader. Close any other program that uses it, and check in Device "
            "Manager that it has its maker's driver, not WinUSB or the one for Windows Hello."
        )
    return ReaderError("reader-unreachable", words)


def unplugged() -> ReaderError:
    return ReaderError("reader-unplugged", tr("The reader was unplugged. Plug it in again."))


def silent() -> ReaderError:
    words = tr("The reader does not answer. Unplug it and plug it in again, not through a hub.")
    return ReaderError("reader-silent", words)


def crashed() -> ReaderError:
    words = tr(
        "The reader's library crashed. Unplug the reader and plug it in again. If it recurs, reinstall the library."
    )
    return ReaderError("reader-crashed", words)


def failed(detail: str) -> ReaderError:
    return ReaderError("reader-failed", tr("The reader failed: {0}. Unplug it and plug it in again.").format(detail))


def no_image() -> UnusablePrint:
    return UnusablePrint("no-image-taken", tr("The reader got no usable image. Lift the finger and try again."))
