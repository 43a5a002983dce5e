"""The USB bus through pyusb and the bundled libusb, and what its errors mean to an operator."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import libusb_package
import usb.core

from fingerdesk.capture.readers.reader import ReaderError
from fingerdesk.language import tr, translatable
from fingerdesk.runtime import resource

Device = Any  # usb.core.Device, which has no annotations

NO_PERMISSION = translatable(
    "You are not allowed to open the reader. Install its udev rule with 'sudo cp {rule} /etc/udev/rules.d/', "
    "then plug the reader in again."
)
BUSY = translatable(
    "Another program holds the reader: fprintd, which serves fingerprint log-in, or a second fingerdesk. Close it."
)
NO_WINUSB = translatable(
    "Windows has given the reader to its maker's driver. Either bind WinUSB to it with Zadig, which displaces that "
    "driver, or keep the maker's capture program and set up a watched folder."
)
NO_LIBUSB = translatable(
    "The USB library, libusb, could not be loaded. Reinstall fingerdesk, or set up a watched folder."
)
UNPLUGGED = translatable("The reader was unplugged. Plug it in again.")
NO_ANSWER = translatable("The reader does not answer. Unplug it and plug it in again, not through a hub.")
CURES = {errno.EBUSY: ("reader-busy", BUSY), errno.ENODEV: ("reader-unplugged", UNPLUGGED)}


def backend() -> Any:
    return libusb_package.get_libusb1_backend()


def connected_devices() -> list[Device]:
    """Only their ids are read: on Windows, reading any string fails without WinUSB."""
    if (library := backend()) is None:
        raise ReaderError("no-usb-library", tr(NO_LIBUSB))
    with explained():
        return list(usb.core.find(find_all=True, backend=library))


def no_permission() -> ReaderError:
    return ReaderError("reader-forbidden", tr(NO_PERMISSION).format(rule=resource("70-fingerdesk.rules")))


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise ReaderError("no-driver", tr(NO_WINUSB)) from error
    except usb.core.USBError as error:
        if error.errno == errno.EACCES:
            raise no_permission() from error
        code, cure = CURES.get(error.errno, ("reader-silent", NO_ANSWER))
        raise ReaderError(code, tr(cure)) from error
