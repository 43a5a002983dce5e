"""SecuGen's sgfplib, as sgfplib.h of the FDx SDK Pro declares it."""

from ctypes import POINTER, Structure, c_ubyte, c_ulong, c_void_p
from typing import ClassVar

from fingerdesk.capture.native.driver import Driver, Frame, NoFrame, Signatures
from fingerdesk.capture.native.library import Cause, Library

DWORD = c_ulong  # so 32 bits on Windows, and 64 on 64-bit Linux
ANY_MODEL = 0xFF
PARTS_NOT_LOADED = 5, 7  # one of the library's own, or the matcher
NOT_OPENED = 6, 51, 52, 55, 56  # no driver for the model, or no reader found
LINES_DROPPED, TIMED_OUT, NOT_A_PRINT, ALREADY_OPEN, FAKE_FINGER = 53, 54, 57, 59, 62
FAINTEST_FINGER = 20  # of the library's quality, which grows with the area covered; its manual would match from 40


class DeviceInfo(Structure):
    _fields_ = (
        ("id", DWORD),
        ("serial_number", c_ubyte * 16),
        *((name, DWORD) for name in ("port", "speed", "width", "height", "contrast", "brightness", "gain", "dpi")),
        ("firmware", DWORD),
    )


class SecuGen(Driver):
    maker, vendor, live = "SecuGen", 0x1162, True
    library = Library("sgfplib.dll", "libsgfplib.so")
    signatures: ClassVar[Signatures] = {
        "SGFPM_Create": [DWORD, POINTER(c_void_p)],
        "SGFPM_Terminate": [DWORD, c_void_p],
        "SGFPM_Init": [DWORD, c_void_p, DWORD],
        "SGFPM_OpenDevice": [DWORD, c_void_p, DWORD],
        "SGFPM_CloseDevice": [DWORD, c_void_p],
        "SGFPM_GetDeviceInfo": [DWORD, c_void_p, POINTER(DeviceInfo)],
        "SGFPM_GetImage": [DWORD, c_void_p, c_void_p],
        "SGFPM_GetImageQuality": [DWORD, c_void_p, DWORD, DWORD, c_void_p, POINTER(DWORD)],
    }
    causes: ClassVar = {
        **dict.fromkeys(PARTS_NOT_LOADED, Cause.UNLOADABLE),
        **dict.fromkeys(NOT_OPENED, Cause.UNREACHABLE),
        ALREADY_OPEN: Cause.BUSY,
    }

    def open(self) -> None:
        self.handle, info = c_void_p(), DeviceInfo()
        self.check("SGFPM_Create", self.handle)
        self.on_closing("SGFPM_Terminate", self.handle)
        self.check("SGFPM_Init", self.handle, ANY_MODEL)
        if code := self.call("SGFPM_OpenDevice", self.handle, self.index):
            raise self.fault("SGFPM_OpenDevice", code, Cause.UNREACHABLE)
        self.on_closing("SGFPM_CloseDevice", self.handle)
        self.check("SGFPM_GetDeviceInfo", self.handle, info)
        self.set_size(info.width, info.height, info.dpi)

    def look(self) -> Frame | NoFrame:
        if code := self._take():
            return NoFrame.BAD_TOUCH if code == FAKE_FINGER else NoFrame.NO_FINGER
        return self.frame() if self._shows_finger() else NoFrame.NO_FINGER

    def glass(self) -> Frame | None:
        """Some versions give the empty glass as any other image, and some refuse it."""
        return None if self._take() or self._shows_finger() else self.frame()

    def _take(self) -> int:
        no_image = LINES_DROPPED, TIMED_OUT, NOT_A_PRINT, FAKE_FINGER
        return self.check("SGFPM_GetImage", self.handle, self.buffer, allowed=no_image)

    def _shows_finger(self) -> bool:
        self.check("SGFPM_GetImageQuality", self.handle, *self.size[:2], self.buffer, quality := DWORD())
        return quality.value >= FAINTEST_FINGER
