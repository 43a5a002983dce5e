"""The image readers that libfprint drives, on Linux. It gives one image a touch, and no live view."""

import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from threading import Event
from typing import Any

import numpy as np

from fingerdesk.capture.native.libfprint import (
    DEVICE_DOMAIN,
    NOT_CENTRED,
    REMOVED,
    RETRY_DOMAIN,
    TOO_HOT,
    Failure,
    Libfprint,
    Listed,
)
from fingerdesk.capture.native.secugen import SecuGen
from fingerdesk.capture.readers import troubles, uareu
from fingerdesk.capture.readers.reader import Press, Presses, ReaderError, Resting
from fingerdesk.capture.readers.usb_bus import Device
from fingerdesk.files.resolution import resample
from fingerdesk.helper import Crashed, Helper
from fingerdesk.language import tr, translatable
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import DPI, Print

# Dpi across and down, from data sheets and never measured; other drivers are taken as 500.
RESOLUTIONS = {"nb1010": (385, 385), "upektc": (508, 508), "uru4000": uareu.NOMINAL_DPI}
LONGEST_WAIT = 90  # seconds armed with no touch; libfprint counts a sensor overheated after about 180
HELPER_WAIT = 20  # seconds for the helper to answer
VENDORS = {"uru4000": uareu.VENDOR, "secugen": SecuGen.vendor}  # of the drivers whose readers have another as well

RESTING = translatable("The reader is resting, so that it does not overheat. Wake it when the next person is ready.")
NO_PERMISSION = translatable(
    "You are not allowed to open the reader. Add a line with its USB ids to fingerdesk's udev rule, "
    "as docs/readers.md shows, then plug it in again."
)


@dataclass(frozen=True)
class LibfprintReader:
    listed: Listed

    @property
    def key(self) -> str:
        return f"libfprint-{self.listed.driver}"

    @property
    def name(self) -> str:
        return self.listed.name

    def presses(self, stop: Event) -> Presses:
        with Helper(Libfprint, self.listed) as helper:
            _ask(helper, "open", stop, HELPER_WAIT, troubles.silent())
            while not stop.is_set():
                yield self._press(helper, stop)

    def _press(self, helper: Helper, stop: Event) -> Press:
        if image := _ask(helper, "capture", stop, LONGEST_WAIT, Resting("reader-resting", tr(RESTING))):
            stated = round(25.4 * image.pixels_per_mm)
            across, down = (stated, stated) if stated else RESOLUTIONS.get(self.listed.driver, (DPI, DPI))
            yield Print(resample(np.frombuffer(image.grey, np.uint8).reshape(image.height, image.width), across, down))


def _ask(helper: Helper, method: str, stop: Event, seconds: float, on_timeout: ReaderError) -> Any:
    try:
        return helper.call(method, stop, seconds)
    except TimeoutError as error:
        raise on_timeout from error
    except Crashed as error:
        raise troubles.crashed() from error
    except Failure as failure:
        raise explain_failure(failure) from failure


def explain_failure(failure: Failure) -> UnusablePrint | ReaderError:
    if (failure.domain, failure.code) == (RETRY_DOMAIN, NOT_CENTRED):
        words = tr("The finger was off the middle of the reader. Centre it and try again.")
        return UnusablePrint("no-image-taken", words)
    if failure.domain == RETRY_DOMAIN:
        return troubles.no_image()
    if (failure.domain, failure.code) == (DEVICE_DOMAIN, TOO_HOT):
        return Resting("reader-resting", tr(RESTING))
    # GUsb quotes libusb's codes.
    if (failure.domain, failure.code) == (DEVICE_DOMAIN, REMOVED) or "[-4]" in failure.message:
        return troubles.unplugged()
    if "[-3]" in failure.message:
        return ReaderError("reader-forbidden", tr(NO_PERMISSION))
    return troubles.busy() if "[-6]" in failure.message else troubles.failed(failure.message.rstrip("."))


@lru_cache(maxsize=1)
def _listed(usb_addresses: frozenset[tuple[int, int]]) -> list[Listed]:
    """Asked again only when the devices on the bus have changed."""
    with suppress(Crashed, TimeoutError), Helper(Libfprint) as helper:
        return list(helper.call("listed", Event(), HELPER_WAIT))
    return []


def find_libfprint(devices: list[Device], driven: Collection[int] = ()) -> list[LibfprintReader]:
    """None without the library. `driven` holds the vendors whose readers have a better driver here."""
    if sys.platform != "linux":
        return []
    listed = _listed(frozenset((device.bus, device.address) for device in devices))
    return [LibfprintReader(one) for one in listed if VENDORS.get(one.driver) not in driven]
