"""libfprint through ctypes. This runs in a process of its own, away from Qt's use of GLib."""

import ctypes
import threading
from collections.abc import Callable
from contextlib import suppress
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint32, c_void_p
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

LIBRARY = "libfprint-2.so.2"
GIVES_IMAGES = 1  # a device feature
RETRY_DOMAIN, DEVICE_DOMAIN = "fp-device-retry-quark", "fp-device-error-quark"


class Listed(NamedTuple):
    driver: str
    name: str


class Image(NamedTuple):
    width: int
    height: int
    grey: bytes
    pixels_per_mm: float  # most drivers say 0


class Failure(NamedTuple):
    domain: str
    code: int
    message: str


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


class Library:
    def __init__(self) -> None:
        self.c = ctypes.CDLL(LIBRARY)
        for name, (result, *arguments) in _RESULT_AND_ARGUMENTS.items():
            getattr(self.c, name).restype, getattr(self.c, name).argtypes = result, arguments

    def image_devices(self) -> list[tuple[Listed, int]]:
        found = self.c.fp_context_get_devices(self.c.fp_context_new()).contents
        return [
            (Listed(self.c.fp_device_get_driver(device).decode(), self.c.fp_device_get_name(device).decode()), device)
            for device in found.items[: found.count]
            if self.c.fp_device_has_feature(device, GIVES_IMAGES)
        ]

    def attempt(self, call: Callable[..., int], *arguments: object) -> int | Failure:
        error = POINTER(_Error)()
        if result := call(*arguments, byref(error)):
            return result
        domain = self.c.g_quark_to_string(error.contents.domain).decode().replace(" ", "")
        failure = Failure(domain, error.contents.code, error.contents.message.decode(errors="replace"))
        self.c.g_error_free(error)
        return failure

    def capture(self, device: int, cancellable: int) -> Image | Failure:
        image = self.attempt(self.c.fp_device_capture_sync, device, 1, cancellable)
        if isinstance(image, Failure):
            return image
        size = c_size_t()
        grey = ctypes.string_at(self.c.fp_image_get_data(image, byref(size)), size.value)
        taken = Image(
            self.c.fp_image_get_width(image), self.c.fp_image_get_height(image), grey, self.c.fp_image_get_ppmm(image)
        )
        self.c.g_object_unref(image)
        return taken


def list_devices(parent: Connection) -> None:
    """Sends one list of `Listed`, which is empty without the library."""
    try:
        parent.send([listed for listed, _ in Library().image_devices()])
    except OSError:
        parent.send([])


def capture_from(parent: Connection, wanted: Listed) -> None:
    """Sends None once the device is open, then an `Image` or a `Failure` for each touch, until the parent hangs up."""
    library = Library()
    device, cancellable = dict(library.image_devices()).get(wanted), library.c.g_cancellable_new()
    if device is None:
        return

    def cancel_on_hang_up() -> None:
        parent.poll(None)
        library.c.g_cancellable_cancel(cancellable)

    threading.Thread(target=cancel_on_hang_up, daemon=True).start()
    with suppress(OSError):  # the parent has gone
        if isinstance(opened := library.attempt(library.c.fp_device_open_sync, device, cancellable), Failure):
            parent.send(opened)
            return
        try:
            outcome: Image | Failure | None = None
            while not isinstance(outcome, Failure) or outcome.domain == RETRY_DOMAIN:
                parent.send(outcome)
                outcome = library.capture(device, cancellable)
            parent.send(outcome)
        finally:
            library.attempt(library.c.fp_device_close_sync, device, None)
