"""The USB bus through pyusb and the bundled libusb, and what its errors mean to an operator."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import libusb_package
import usb.core

from fingerdesk.capture.readers import troubles
from fingerdesk.capture.readers.reader import ReaderError
from fingerdesk.language import tr, translatable

Device = Any  # usb.core.Device, which has no annotations

NO_LIBUSB = translatable(
    "The USB library, libusb, could not be loaded. Reinstall fingerdesk, or set up a watched folder."
)
NO_WINUSB = translatable(
    "Windows has given the reader to its maker's driver. Install DigitalPersona's 64-bit U.are.U runtime, through "
    "which fingerdesk can use it. Or bind WinUSB to it with Zadig, which displaces that driver."
)


def backend() -> Any:
    return libusb_package.get_libusb1_backend()


def connected_devices() -> list[Device]:
    """Only their ids are read: on Windows, reading any string fails without WinUSB."""
    if (library := backend()) is None:
        raise ReaderError("no-usb-library", tr(NO_LIBUSB))
    with explained():
        return list(usb.core.find(find_all=True, backend=library))


def is_plugged_in(device: Device) -> bool:
    return any((other.bus, other.address) == (device.bus, device.address) for other in connected_devices())


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise ReaderError("no-driver", tr(NO_WINUSB)) from error
    except usb.core.USBError as error:
        causes = {errno.EACCES: troubles.forbidden, errno.EBUSY: troubles.busy, errno.ENODEV: troubles.unplugged}
        raise causes.get(error.errno, troubles.silent)() from error
