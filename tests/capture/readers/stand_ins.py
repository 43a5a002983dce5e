"""The four makers' libraries, as C functions made from each driver's declarations. They run in the helper process.

Structures and codes are laid out here a second time, from the headers and not from the drivers. This shows that a
driver agrees with a header, not that a real library does. The test steers it through files in the library's folder.
"""

import ctypes
import os
import struct
import sys
import time
import traceback
from functools import cached_property
from types import SimpleNamespace

from fingerdesk.capture.native import digitalpersona, futronic, secugen, zkteco

WIDTH, HEIGHT = 360, 420
HANDLE = 0x7A5A_1234_5678  # it does not fit an int
GLASS = bytes([240]) * (WIDTH * HEIGHT)


def put(pointer, layout, *values):
    ctypes.memmove(pointer, data := struct.pack(layout, *values), len(data))


def get(pointer, layout):
    return struct.unpack(layout, ctypes.string_at(pointer, struct.calcsize(layout)))


class StandIn:
    @cached_property
    def functions(self):
        return SimpleNamespace(**{name: self._as_c(name, types) for name, types in self.signatures.items()})

    def _as_c(self, name, types):
        def function(*arguments):
            with self.file.with_name("calls").open("a") as calls:
                try:
                    print(name, file=calls, flush=True)
                    os.write(1, b"libraries print\n")
                    if self.state == "crash":
                        os.abort()
                    while self.state == "hang":
                        time.sleep(60)
                    return getattr(self, name)(*arguments)
                except Exception:  # ctypes would return 0, which means success
                    print(traceback.format_exc(), file=calls, flush=True)
                    os._exit(99)

        return ctypes.CFUNCTYPE(*types)(function)

    @property
    def state(self):
        """empty, finger, moving, busy, broken, gone, crash or hang."""
        return self.file.read_text()

    def picture(self):
        return self.file.with_name("finger").read_bytes() if self.state == "finger" else GLASS

    def release(self, *handle):
        assert handle in ((), (HANDLE,))
        return 0


class DigitalPersona(StandIn, digitalpersona.DigitalPersona):
    INFO = "I1024s128s128s128sHH3i3iHII"
    dpfpdd_init = dpfpdd_exit = dpfpdd_close = dpfpdd_start_stream = dpfpdd_stop_stream = StandIn.release

    def dpfpdd_query_devices(self, count, readers):
        assert count[0] >= 2
        start, size = ctypes.addressof(readers.contents), struct.calcsize(self.INFO)
        for number in 0, 1:
            assert get(start + number * size, "I") == (size,)
            put(start + number * size, self.INFO, size, b"reader %d" % number, b"", b"", b"", *[7] * 11)
        count[0] = 0 if self.state == "gone" else 2
        return 0

    def dpfpdd_open(self, name, handle):
        assert name == b"reader %d" % self.index
        handle[0] = HANDLE
        return 0x05BA001E if self.state == "busy" else 0

    def dpfpdd_get_device_capabilities(self, handle, able):
        assert (handle, get(able, "I")[0] >= 60) == (HANDLE, True)
        put(able, "I6iI3i4I", 60, 1, 1, *[0] * 8, 3, 700, 500, 1000)
        return 0

    def dpfpdd_get_device_status(self, handle, status):
        assert (handle, get(status, "I")[0] >= 16) == (HANDLE, True)
        put(status, "IIi", 16, 3 * (self.state == "gone"), 0)
        return 0

    def dpfpdd_capture(self, handle, request, timeout, result, size, image):
        assert 0 < timeout < 2000
        if self.state == "broken":
            return 0x05BA001F
        return self._answer(handle, request, result, size, image, {"finger": 0, "moving": 1 << 8}.get(self.state, 1))

    def dpfpdd_get_stream_image(self, *arguments):
        if self.state == "broken":  # which must not hide the capture's own error
            return 0x05BA000A
        return self._answer(*arguments, 0 if self.state in ("finger", "moving") else 1 << 2)

    def _answer(self, handle, request, result, size, image, quality):
        assert (handle, get(request, "4I"), get(result, "9I")[::4]) == (HANDLE, (16, 0, 0, 500), (36, 20, 0))
        assert size[0] >= len(GLASS)
        put(result, "IiII5I", 36, not quality, quality, 0, 20, WIDTH, HEIGHT, 500, 8)
        size[0] = len(GLASS)
        ctypes.memmove(image, self.picture(), len(GLASS))
        return 0


class ZKTeco(StandIn, zkteco.ZKTeco):
    ZKFPM_Terminate = ZKFPM_CloseDevice = StandIn.release

    def ZKFPM_Init(self):
        return -3 if self.state == "gone" else 1

    def ZKFPM_OpenDevice(self, index):
        assert index == self.index
        return None if self.state == "busy" else HANDLE

    def ZKFPM_GetParameters(self, handle, code, value, size):
        assert (handle, size[0]) == (HANDLE, 4)
        put(value, "i", {1: WIDTH, 2: HEIGHT}.get(code, 1234))
        return 0 if code in (1, 2) else -4

    def ZKFPM_AcquireFingerprintImage(self, handle, image, size):
        assert (handle, size) == (HANDLE, len(GLASS))
        ctypes.memmove(image, self.picture(), size)
        return {"finger": 0, "broken": -17}.get(self.state, -8)  # unplugged, it only finds no finger


class SecuGen(StandIn, secugen.SecuGen):
    SGFPM_Terminate = SGFPM_CloseDevice = StandIn.release

    def SGFPM_Create(self, handle):
        handle[0] = HANDLE
        return 0

    def SGFPM_Init(self, handle, model):
        assert (handle, model) == (HANDLE, 0xFF)
        return 55 if self.state == "gone" else 0

    def SGFPM_OpenDevice(self, handle, index):
        assert (handle, index) == (HANDLE, self.index)
        return 59 if self.state == "busy" else 0

    def SGFPM_GetDeviceInfo(self, handle, info):
        assert ctypes.sizeof(info.contents) == struct.calcsize("L16s9L")
        put(info, "L16s9L", 0, b"serial", 0x3BD, 0, WIDTH, HEIGHT, 50, 60, 2, 500, 0x1234)
        return 0

    def SGFPM_GetImage(self, handle, image):
        ctypes.memmove(image, self.picture(), len(GLASS))
        return {"moving": 62, "broken": 2, "gone": 2}.get(self.state, 0)

    def SGFPM_GetImageQuality(self, handle, width, height, image, quality):
        assert (handle, width, height) == (HANDLE, WIDTH, HEIGHT)
        put(quality, "L", 3 if ctypes.string_at(image, len(GLASS)) == GLASS else 70)
        return 0


class Futronic(StandIn, futronic.Futronic):
    def ftrScanGetInterfaces(self, states):
        put(states, "128i", *(number not in (2, 5) or self.state == "gone" for number in range(128)))
        return 1

    def ftrScanOpenDeviceOnInterface(self, number):
        assert number == (2, 5)[self.index]
        return self._fail(21) if self.state == "busy" else HANDLE

    def ftrScanCloseDevice(self, handle):
        assert handle == HANDLE

    def ftrScanGetImageSize(self, handle, size):
        put(size, "3i", WIDTH, HEIGHT, len(GLASS))
        return 1

    def ftrScanIsFingerPresent(self, handle, parameters):
        assert (handle, parameters) == (HANDLE, None)
        return self.state in ("finger", "moving", "broken") or self._fail(4306)

    def ftrScanGetFrame(self, handle, image, parameters):
        if (state := self.state) != "finger":
            return self._fail({"moving": 0x20000001, "broken": 1460}.get(state, 4306))
        return self.ftrScanGetImage(handle, 1, image)

    def ftrScanGetImage(self, handle, dose, image):
        assert (handle, dose in range(1, 5)) == (HANDLE, True)
        negative = bytes(255 - grey for grey in self.picture()) + bytes(600)  # as an FS88H is reported to overrun
        ctypes.memmove(image, negative, len(negative))
        return 1

    def ftrScanGetLastError(self):
        return self.error

    def _fail(self, code):
        self.error = code
        if sys.platform == "win32":
            ctypes.set_last_error(code)
        return 0
