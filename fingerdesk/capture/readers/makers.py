"""Readers that are driven through their makers' libraries. To add a maker, write a `Driver` and list it here."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from time import monotonic
from typing import Any

import numpy as np

from fingerdesk.capture.native.digitalpersona import DigitalPersona
from fingerdesk.capture.native.driver import Driver, Frame, NoFrame
from fingerdesk.capture.native.futronic import Futronic
from fingerdesk.capture.native.library import Cause, Fault
from fingerdesk.capture.native.secugen import SecuGen
from fingerdesk.capture.native.zkteco import ZKTeco
from fingerdesk.capture.readers import troubles
from fingerdesk.capture.readers.reader import EmptyGlass, Press, Presses, ReaderError
from fingerdesk.capture.readers.usb_bus import Device, is_plugged_in
from fingerdesk.files.resolution import credible, resample
from fingerdesk.helper import Crashed, Helper
from fingerdesk.language import tr
from fingerdesk.model.prints import DPI, Print

DRIVERS: dict[int, type[Driver]] = {driver.vendor: driver for driver in (DigitalPersona, ZKTeco, SecuGen, Futronic)}

OPENING_WAIT, LOOKING_WAIT = 30, 10  # seconds, after which the library has hung
PAUSE = 0.05  # seconds after a look that gave no frame
LIFTED_AFTER = 0.3  # seconds with no finger; a library may miss one that is still there
GLASS_SETTLED = 0.3  # seconds with no finger after a frame of the glass, so that none was landing in it
BUS_CHECK = 1  # seconds between looks at the bus; to some libraries, an unplugged reader only has no finger on it


@dataclass(frozen=True)
class MakersReader:
    driver: type[Driver]
    file: Path
    device: Device
    index: int  # among its maker's

    @property
    def key(self) -> str:
        return self.driver.maker.lower() + (f"-{self.index + 1}" if self.index else "")

    @property
    def name(self) -> str:
        return tr("{0} reader").format(self.driver.maker) + (f" ({self.index + 1})" if self.index else "")

    def presses(self, stop: Event) -> Presses:
        with Helper(self.driver, self.file, self.index, folder=self.file.parent) as helper:
            armed = _Armed(self, helper, stop)
            armed.ask("open", OPENING_WAIT)
            while not stop.is_set():
                yield armed.press()
                armed.wait_for_lift()


class _Armed:
    """The capture loop that all makers share."""

    def __init__(self, reader: MakersReader, helper: Helper, stop: Event) -> None:
        self._reader, self._helper, self._stop = reader, helper, stop
        self._touched = False
        self._bus_checked = monotonic()

    def press(self) -> Press:
        glass, settled, taken = self.ask("glass_if_able", LOOKING_WAIT), monotonic() + GLASS_SETTLED, False
        for seen in self._until_lifted():
            if isinstance(seen, Frame):
                taken = True
                yield to_print(seen)
            elif glass and not self._touched and monotonic() > settled:
                yield EmptyGlass(to_print(glass))
                glass = None
            if self._touched and not self._reader.driver.live:
                break
        if not taken and not self._stop.is_set():
            raise troubles.no_image()

    def wait_for_lift(self) -> None:
        for _ in self._until_lifted() if self._touched else ():
            self._stop.wait(PAUSE)

    def ask(self, method: str, seconds: float) -> Any:
        try:
            return self._helper.call(method, self._stop, seconds)
        except (Fault, Crashed, OSError) as error:
            raise self._explain(error) from error

    def _until_lifted(self) -> Iterator[Frame | NoFrame]:
        """Each look, until a finger has come and gone."""
        lifted = monotonic() + LIFTED_AFTER
        while (seen := self.ask("look", LOOKING_WAIT)) is not None:
            if seen is NoFrame.NO_FINGER and self._touched and monotonic() > lifted:
                self._touched = False
                return
            self._touched |= seen is not NoFrame.NO_FINGER
            yield seen
            if seen is not NoFrame.NO_FINGER:
                lifted = monotonic() + LIFTED_AFTER
            if not isinstance(seen, Frame):
                self._stop.wait(PAUSE)
            if monotonic() > self._bus_checked + BUS_CHECK:
                self._bus_checked = monotonic()
                if not is_plugged_in(self._reader.device):
                    raise troubles.unplugged()

    def _explain(self, error: Exception) -> ReaderError:
        match error:
            case _ if not is_plugged_in(self._reader.device):
                return troubles.unplugged()
            case TimeoutError():
                return troubles.silent()
            case Fault(cause=Cause.UNLOADABLE):
                words = tr("{0} cannot be used ({1}). Install the 64-bit version again, with all its files.")
                return ReaderError("bad-reader-library", words.format(self._reader.file, error.detail))
            case Fault(cause=Cause.UNREACHABLE):
                return troubles.unreachable()
            case Fault(cause=Cause.BUSY):
                return troubles.busy()
            case Fault():
                return troubles.failed(error.detail)
        return troubles.crashed()  # on Windows, ctypes turns a crash into an OSError


def to_print(frame: Frame) -> Print:
    pixels = np.frombuffer(frame.grey, np.uint8).reshape(frame.height, frame.width)
    return Print(resample(pixels, *credible((frame.dpi, frame.dpi)) or (DPI, DPI)))


def find_makers_readers(devices: list[Device], chosen_folder: str) -> list[MakersReader]:
    """By their USB ids. No library is run until its reader is armed."""
    found = []
    for vendor, driver in DRIVERS.items():
        if (theirs := [d for d in devices if d.idVendor == vendor]) and (file := driver.library.find(chosen_folder)):
            found += [MakersReader(driver, file, device, index) for index, device in enumerate(theirs)]
    return found
