"""The image readers that libfprint drives, on Linux. It gives one image a touch, and no live view."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from multiprocessing.connection import Connection
from threading import Event
from time import monotonic

import numpy as np

from fingerdesk.capture.readers import uareu
from fingerdesk.capture.readers.libfprint.helper import (
    DEVICE_DOMAIN,
    RETRY_DOMAIN,
    Failure,
    Image,
    Listed,
    capture_from,
    list_devices,
)
from fingerdesk.capture.readers.reader import Press, Presses, ReaderError, Resting
from fingerdesk.capture.readers.usb_bus import BUSY, NO_ANSWER, UNPLUGGED, Device
from fingerdesk.files.resolution import resample
from fingerdesk.language import tr, translatable
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import DPI, Print

# Dpi across and down, from data sheets and never measured; other drivers are taken as 500.
RESOLUTIONS = {"nb1010": (385, 385), "upektc": (508, 508), "uru4000": uareu.NOMINAL_DPI}
LONGEST_WAIT = 90  # seconds armed with no touch; libfprint counts a sensor overheated after about 180
HELPER_WAIT = 20  # seconds for the helper to answer
REMOVED, TOO_HOT = 256, 257  # device errors
NOT_CENTRED = 2  # a retry error

RESTING = translatable("The reader is resting, so that it does not overheat. Wake it when the next person is ready.")
NO_PERMISSION = translatable(
    "You are not allowed to open the reader. Add a line with its USB ids to fingerdesk's udev rule, "
    "as docs/readers.md shows, then plug it in again."
)
USB_CURES = {  # by libusb's code, as GUsb quotes it
    "[-3]": ("reader-forbidden", NO_PERMISSION),
    "[-4]": ("reader-unplugged", UNPLUGGED),
    "[-6]": ("reader-busy", BUSY),
}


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
        with _helper(capture_from, self.listed) as helper:
            _receive(helper, stop, HELPER_WAIT, ReaderError("reader-silent", tr(NO_ANSWER)))
            while not stop.is_set():
                yield self._press(helper, stop)

    def _press(self, helper: Connection, stop: Event) -> Press:
        if image := _receive(helper, stop, LONGEST_WAIT, Resting("reader-resting", tr(RESTING))):
            stated = round(25.4 * image.pixels_per_mm)
            across, down = (stated, stated) if stated else RESOLUTIONS.get(self.listed.driver, (DPI, DPI))
            yield Print(resample(np.frombuffer(image.grey, np.uint8).reshape(image.height, image.width), across, down))


def _receive(helper: Connection, stop: Event, seconds: float, on_timeout: ReaderError) -> Image | None:
    deadline = monotonic() + seconds
    while not helper.poll(0.05):
        if stop.is_set():
            return None
        if monotonic() > deadline:
            raise on_timeout
    try:
        message: Image | Failure | None = helper.recv()
    except (EOFError, OSError) as error:
        raise ReaderError("reader-silent", tr(NO_ANSWER)) from error
    if isinstance(message, Failure):
        raise explain_failure(message)
    return message


def explain_failure(failure: Failure) -> UnusablePrint | ReaderError:
    if failure.domain == RETRY_DOMAIN:
        centred = tr("The finger was off the middle of the reader. Centre it and try again.")
        return UnusablePrint(
            "no-image-taken",
            centred
            if failure.code == NOT_CENTRED
            else tr("The reader got no usable image. Lift the finger and try again."),
        )
    if (failure.domain, failure.code) == (DEVICE_DOMAIN, TOO_HOT):
        return Resting("reader-resting", tr(RESTING))
    if (failure.domain, failure.code) == (DEVICE_DOMAIN, REMOVED):
        return ReaderError("reader-unplugged", tr(UNPLUGGED))
    for libusb_code, (code, cure) in USB_CURES.items():
        if libusb_code in failure.message:
            return ReaderError(code, tr(cure))
    return ReaderError(
        "reader-failed",
        tr("The reader failed: {0}. Unplug it and plug it in again.").format(failure.message.rstrip(".")),
    )


@contextmanager
def _helper(task: Callable[..., None], *arguments: object) -> Iterator[Connection]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=task, args=(theirs, *arguments), daemon=True)
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        ours.close()
        process.join(2)
        process.kill()
        process.join()


@lru_cache(maxsize=1)
def _listed(usb_addresses: frozenset[tuple[int, int]]) -> list[Listed]:
    """Asked again only when the devices on the bus have changed."""
    with _helper(list_devices) as helper:
        try:
            return list(helper.recv()) if helper.poll(HELPER_WAIT) else []
        except EOFError:
            return []


def find_libfprint(devices: list[Device]) -> list[LibfprintReader]:
    """None without the library. A U.are.U is left to our own driver, which shows the finger live."""
    if sys.platform != "linux":
        return []
    listed = _listed(frozenset((device.bus, device.address) for device in devices))
    return [
        LibfprintReader(one)
        for one in dict.fromkeys(listed)
        if one.driver != "uru4000" or not uareu.find_uareu(devices)
    ]
