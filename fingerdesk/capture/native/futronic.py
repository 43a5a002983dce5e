"""Futronic's ftrScanAPI, as ftrScanAPI.h declares it."""

import ctypes
import sys
from ctypes import POINTER, c_int, c_ulong, c_void_p
from typing import Any, ClassVar

from fingerdesk.capture.native.driver import Driver, Frame, NoFrame, Signatures
from fingerdesk.capture.native.library import Cause, Fault, Library

Interfaces = c_int * 128
CONNECTED = 0  # an interface's state
ImageSize = c_int * 3  # width, height and bytes
EMPTY, MOVING_FINGER, FAKE_FINGER = 4306, 0x20000001, 0x20000002
DOSE = 4  # of light, for an image that does not choose its own
NEGATIVE = bytes(range(255, -1, -1))


class Futronic(Driver):
    maker, vendor, live = "Futronic", 0x1491, True
    library = Library("ftrScanAPI.dll", "libScanAPI.so")
    signatures: ClassVar[Signatures] = {
        "ftrScanGetInterfaces": [c_int, POINTER(Interfaces)],
        "ftrScanOpenDeviceOnInterface": [c_void_p, c_int],
        "ftrScanCloseDevice": [None, c_void_p],
        "ftrScanGetImageSize": [c_int, c_void_p, POINTER(ImageSize)],
        "ftrScanIsFingerPresent": [c_int, c_void_p, c_void_p],
        "ftrScanGetFrame": [c_int, c_void_p, c_void_p, c_void_p],
        "ftrScanGetImage": [c_int, c_void_p, c_int, c_void_p],
        "ftrScanGetLastError": [c_ulong],
    }

    def open(self) -> None:
        self._demand("ftrScanGetInterfaces", states := Interfaces())
        connected = [number for number, state in enumerate(states[:]) if state == CONNECTED]
        if self.index >= len(connected):
            raise Fault(Cause.UNREACHABLE, f"{len(connected)} found")
        self.handle = self._demand("ftrScanOpenDeviceOnInterface", connected[self.index])
        self.on_closing("ftrScanCloseDevice", self.handle)
        self._demand("ftrScanGetImageSize", self.handle, size := ImageSize())
        self.set_size(size[0], size[1], 0)

    def look(self) -> Frame | NoFrame:
        if not self._feels_finger():
            return NoFrame.NO_FINGER
        if self.call("ftrScanGetFrame", self.handle, self.buffer, None):
            return self.frame()
        if (code := self._last_error()) not in (EMPTY, MOVING_FINGER, FAKE_FINGER):
            raise self.fault("ftrScanGetFrame", code)
        return NoFrame.NO_FINGER if code == EMPTY else NoFrame.BAD_TOUCH

    def glass(self) -> Frame | None:
        if self._feels_finger() or not self.call("ftrScanGetImage", self.handle, DOSE, self.buffer):
            return None
        return None if self._feels_finger() else self.frame()

    def frame(self) -> Frame:
        """The library's ridges are light, on black."""
        frame = super().frame()
        return frame._replace(grey=frame.grey.translate(NEGATIVE))

    def _feels_finger(self) -> bool:
        return bool(self.call("ftrScanIsFingerPresent", self.handle, None))

    def _demand(self, name: str, *arguments: object) -> Any:
        if not (result := self.call(name, *arguments)):
            raise self.fault(name, self._last_error(), Cause.UNREACHABLE)
        return result

    def _last_error(self) -> int:
        if sys.platform == "win32":
            return ctypes.get_last_error()  # the library sets the system's own
        return int(self.call("ftrScanGetLastError"))
