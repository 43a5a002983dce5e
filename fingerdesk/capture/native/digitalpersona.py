"""HID DigitalPersona's dpfpdd, as dpfpdd.h of API 1.9 declares it."""

from ctypes import POINTER, Structure, c_char, c_char_p, c_int, c_ubyte, c_uint, c_ushort, c_void_p, sizeof
from typing import ClassVar

from fingerdesk.capture.native.driver import LARGEST_FRAME, Driver, Frame, NoFrame, Signatures
from fingerdesk.capture.native.library import Cause, Fault, Library

FACILITY = 0x05BA << 16  # in every error code
DEVICE_BUSY = FACILITY | 0x1E
TIMED_OUT, CANCELLED, NOT_A_FINGER = 1, 2, 4  # among a capture's quality flags
STATUS_FAILURE = 3
PIXEL_BUFFER = DEFAULT_PROCESSING = 0
MOST_READERS = MOST_RESOLUTIONS = 16
WANTED_DPI = 500
CAPTURE_WAIT = 800  # ms; long enough for a finger that is already down to be taken, so a timeout means that none is


class DeviceInfo(Structure):
    _fields_ = (
        ("size", c_uint),
        ("name", c_char * 1024),
        ("descriptions", c_char * 128 * 3),
        ("usb_ids", c_ushort * 2),
        ("versions", c_int * 6),
        ("revision", c_ushort),
        ("modality", c_uint),
        ("technology", c_uint),
    )


class Capabilities(Structure):
    _fields_ = (
        ("size", c_uint),
        ("can_capture", c_int),
        ("can_stream", c_int),
        ("others", c_int * 8),
        ("resolution_count", c_uint),
        ("resolutions", c_uint * MOST_RESOLUTIONS),
    )


class Status(Structure):
    _fields_ = (("size", c_uint), ("status", c_uint), ("finger_detected", c_int), ("data", c_ubyte * 1024))


class Request(Structure):
    _fields_ = (("size", c_uint), ("format", c_uint), ("processing", c_uint), ("dpi", c_uint))


class ImageInfo(Structure):
    _fields_ = (("size", c_uint), ("width", c_uint), ("height", c_uint), ("dpi", c_uint), ("depth", c_uint))


class Result(Structure):
    _fields_ = (("size", c_uint), ("success", c_int), ("quality", c_uint), ("score", c_uint), ("image", ImageInfo))


class DigitalPersona(Driver):
    maker, vendor, live = "DigitalPersona", 0x05BA, False
    library = Library(
        "dpfpdd.dll", "libdpfpdd.so", ("DigitalPersona/U.are.U SDK/Windows/Lib/x64", "DigitalPersona/Bin")
    )
    signatures: ClassVar[Signatures] = {
        "dpfpdd_init": [c_int],
        "dpfpdd_exit": [c_int],
        "dpfpdd_query_devices": [c_int, POINTER(c_uint), POINTER(DeviceInfo)],
        "dpfpdd_open": [c_int, c_char_p, POINTER(c_void_p)],
        "dpfpdd_close": [c_int, c_void_p],
        "dpfpdd_get_device_capabilities": [c_int, c_void_p, POINTER(Capabilities)],
        "dpfpdd_get_device_status": [c_int, c_void_p, POINTER(Status)],
        "dpfpdd_capture": [c_int, c_void_p, POINTER(Request), c_uint, POINTER(Result), POINTER(c_uint), c_void_p],
        "dpfpdd_start_stream": [c_int, c_void_p],
        "dpfpdd_stop_stream": [c_int, c_void_p],
        "dpfpdd_get_stream_image": [c_int, c_void_p, POINTER(Request), POINTER(Result), POINTER(c_uint), c_void_p],
    }
    causes: ClassVar = {DEVICE_BUSY: Cause.BUSY}

    def open(self) -> None:
        self.check("dpfpdd_init")
        self.on_closing("dpfpdd_exit")
        count, readers = c_uint(MOST_READERS), (DeviceInfo * MOST_READERS)()
        for reader in readers:
            reader.size = sizeof(reader)
        self.check("dpfpdd_query_devices", count, readers)
        if self.index >= count.value:
            raise Fault(Cause.UNREACHABLE, f"{count.value} found")
        self.handle, able = c_void_p(), Capabilities(sizeof(Capabilities))
        # This is exclusive. A shared reader would serve only the process whose window has the focus.
        if code := self.call("dpfpdd_open", readers[self.index].name, self.handle):
            raise self.fault("dpfpdd_open", code, Cause.UNREACHABLE)
        self.on_closing("dpfpdd_close", self.handle)
        self.check("dpfpdd_get_device_capabilities", self.handle, able)
        offered = able.resolutions[: able.resolution_count]
        dpi = min(offered, key=lambda dpi: (dpi < WANTED_DPI, abs(dpi - WANTED_DPI)), default=WANTED_DPI)
        self.request, self.streams = Request(sizeof(Request), PIXEL_BUFFER, DEFAULT_PROCESSING, dpi), able.can_stream

    def look(self) -> Frame | NoFrame:
        self.check("dpfpdd_get_device_status", self.handle, status := Status(sizeof(Status)))
        if status.status == STATUS_FAILURE:
            raise Fault(Cause.OTHER, f"status {status.status}")
        if (result := self._take("dpfpdd_capture", CAPTURE_WAIT)).success:
            return self._frame(result.image)
        return NoFrame.NO_FINGER if result.quality & (TIMED_OUT | CANCELLED | NOT_A_FINGER) else NoFrame.BAD_TOUCH

    def glass(self) -> Frame | None:
        if not self.streams or self.call("dpfpdd_start_stream", self.handle):
            return None
        try:
            result = self._take("dpfpdd_get_stream_image")
        finally:
            self.call("dpfpdd_stop_stream", self.handle)
        return self._frame(result.image) if result.quality & NOT_A_FINGER and result.image.width else None

    def _take(self, name: str, *wait: int) -> Result:
        result = Result(sizeof(Result), image=ImageInfo(sizeof(ImageInfo)))
        self.check(name, self.handle, self.request, *wait, result, c_uint(LARGEST_FRAME), self.buffer)
        return result

    def _frame(self, image: ImageInfo) -> Frame:
        if image.depth != 8:
            raise Fault(Cause.OTHER, f"{image.depth} bits a pixel")
        self.set_size(image.width, image.height, image.dpi)
        return self.frame()
