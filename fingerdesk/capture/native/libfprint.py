"""libfprint. Its helper process also keeps it away from Qt's use of GLib."""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint32, c_void_p
from typing import Any, NamedTuple

LIBRARY = "libfprint-2.so.2"
GIVES_IMAGES = 1  # a device feature
REMOVED, TOO_HOT = 256, 257  # device errors
NOT_CENTRED = 2  # a retry error
RETRY_DOMAIN, DEVICE_DOMAIN = "fp-device-retry-quark", "fp-device-error-quark"


class Listed(NamedTuple):
    driver: str
    name: str


class Image(NamedTuple):
    width: int
    height: int
    grey: bytes
    pixels_per_mm: float  # most drivers say 0


class Failure(Exception):
    def __init__(self, domain: str, code: int, message: str) -> None:
        super().__init__(domain, code, message)
        self.domain, self.code, self.message = domain, code, message


class _PointerArray(ctypes.Structure):
    _fields_ = (("items", POINTER(c_void_p)), ("count", c_uint))


class _Error(ctypes.Structure):
    _fields_ = (("domain", c_uint32), ("code", c_int), ("message", c_char_p))


_RESULT_AND_ARGUMENTS: dict[str, list[Any]] = {
    "fp_context_new": [c_void_p],
    "fp_context_get_devices": [POINTER(_PointerArray), c_void_p],
    "fp_device_get_driver": [c_char_p, c_void_p],
    "fp_device_get_name": [c_char_p, c_void_p],
    "fp_device_has_feature": [c_int, c_void_p, c_int],
    "fp_device_open_sync": [c_int, c_void_p, c_void_p, c_void_p],
    "fp_device_close_sync": [c_int, c_void_p, c_void_p, c_void_p],
    "fp_device_capture_sync": [c_void_p, c_void_p, c_int, c_void_p, c_void_p],
    "fp_image_get_width": [c_uint, c_void_p],
    "fp_image_get_height": [c_uint, c_void_p],
    "fp_image_get_data": [c_void_p, c_void_p, POINTER(c_size_t)],
    "fp_image_get_ppmm": [c_double, c_void_p],
    "g_cancellable_new": [c_void_p],
    "g_cancellable_cancel": [None, c_void_p],
    "g_object_unref": [None, c_void_p],
    "g_error_free": [None, c_void_p],
    "g_quark_to_string": [c_char_p, c_uint32],
}


class Libfprint:
    """Its helper ends at once without the library."""

    def __init__(self, wanted: Listed | None = None) -> None:
        self.c = ctypes.CDLL(LIBRARY)
        for name, (result, *arguments) in _RESULT_AND_ARGUMENTS.items():
            getattr(self.c, name).restype, getattr(self.c, name).argtypes = result, arguments
        self._wanted, self._cancellable = wanted, self.c.g_cancellable_new()
        self._device: int | None = None

    def listed(self) -> list[Listed]:
        return list(self._image_devices())

    def open(self) -> None:
        if self._wanted not in (devices := self._image_devices()):
            raise Failure(DEVICE_DOMAIN, REMOVED, "")
        self._attempt(self.c.fp_device_open_sync, devices[self._wanted], self._cancellable)
        self._device = devices[self._wanted]

    def capture(self) -> Image:
        """Waits for a touch."""
        image, size = self._attempt(self.c.fp_device_capture_sync, self._device, 1, self._cancellable), c_size_t()
        grey = ctypes.string_at(self.c.fp_image_get_data(image, byref(size)), size.value)
        taken = Image(
            self.c.fp_image_get_width(image), self.c.fp_image_get_height(image), grey, self.c.fp_image_get_ppmm(image)
        )
        self.c.g_object_unref(image)
        return taken

    def cancel(self) -> None:
        self.c.g_cancellable_cancel(self._cancellable)

    def close(self) -> None:
        if self._device:
            self._attempt(self.c.fp_device_close_sync, self._device, None)

    def _image_devices(self) -> dict[Listed, int]:
        found = self.c.fp_context_get_devices(self.c.fp_context_new()).contents
        return {
            Listed(self.c.fp_device_get_driver(device).decode(), self.c.fp_device_get_name(device).decode()): device
            for device in found.items[: found.count]
            if self.c.fp_device_has_feature(device, GIVES_IMAGES)
        }

    def _attempt(self, call: Callable[..., int], *arguments: object) -> int:
        error = POINTER(_Error)()
        if result := call(*arguments, byref(error)):
            return result
        domain = self.c.g_quark_to_string(error.contents.domain).decode().replace(" ", "")
        failure = Failure(domain, error.contents.code, error.contents.message.decode(errors="replace"))
        self.c.g_error_free(error)
        raise failure
