"""ZKTeco's libzkfp, as libzkfp.h and libzkfperrdef.h of version 5.0 declare it."""

from ctypes import POINTER, byref, c_int, c_uint, c_void_p, sizeof
from typing import ClassVar

from fingerdesk.capture.native.driver import Driver, Frame, NoFrame, Signatures
from fingerdesk.capture.native.library import Cause, Fault, Library

ALREADY_STARTED = 1
NO_MATCHER, NO_CAPTURE_LIBRARY, NO_DEVICE = -1, -2, -3
NOTHING_TAKEN, STILL_TAKING, TIMED_OUT = -8, -12, -28
WIDTH, HEIGHT, DPI = 1, 2, 3  # parameters


class ZKTeco(Driver):
    maker, vendor, live = "ZKTeco", 0x1B55, False
    library = Library("libzkfp.dll", "libzkfp.so")
    signatures: ClassVar[Signatures] = {
        "ZKFPM_Init": [c_int],
        "ZKFPM_Terminate": [c_int],
        "ZKFPM_OpenDevice": [c_void_p, c_int],
        "ZKFPM_CloseDevice": [c_int, c_void_p],
        "ZKFPM_GetParameters": [c_int, c_void_p, c_int, c_void_p, POINTER(c_uint)],
        "ZKFPM_AcquireFingerprintImage": [c_int, c_void_p, c_void_p, c_uint],
    }
    causes: ClassVar = dict.fromkeys([NO_MATCHER, NO_CAPTURE_LIBRARY, NO_DEVICE], Cause.UNREACHABLE)

    def open(self) -> None:
        self.check("ZKFPM_Init", allowed=(ALREADY_STARTED,))
        self.on_closing("ZKFPM_Terminate")
        self.handle = self.call("ZKFPM_OpenDevice", self.index)
        if not self.handle:
            raise Fault(Cause.UNREACHABLE, "ZKFPM_OpenDevice")
        self.on_closing("ZKFPM_CloseDevice", self.handle)
        self.set_size(*map(self._parameter, (WIDTH, HEIGHT, DPI)))

    def look(self) -> Frame | NoFrame:
        width, height, _ = self.size
        waiting = NOTHING_TAKEN, STILL_TAKING, TIMED_OUT
        code = self.check("ZKFPM_AcquireFingerprintImage", self.handle, self.buffer, width * height, allowed=waiting)
        return NoFrame.NO_FINGER if code else self.frame()

    def _parameter(self, code: int) -> int:
        """0 if this model has none such."""
        value = c_int()
        failed = self.call("ZKFPM_GetParameters", self.handle, code, byref(value), c_uint(sizeof(value)))
        return 0 if failed else value.value
