"""Facts for a bug report. Only codes and models go in: a message or a path could name a person or a computer."""

import platform
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from fingerdesk.capture.native.libfprint import Failure
from fingerdesk.capture.native.library import Fault
from fingerdesk.capture.readers import find_readers, problem_with
from fingerdesk.capture.readers.makers import DRIVERS
from fingerdesk.capture.readers.reader import Reader, ReaderError
from fingerdesk.capture.readers.settings import ReaderSettings
from fingerdesk.capture.readers.usb_bus import connected_devices
from fingerdesk.helper import Crashed


def diagnose(settings: ReaderSettings) -> dict[str, Any]:
    """Each reader is armed, and no print is taken."""
    usb_ids = None
    with suppress(ReaderError):  # it is among the readers
        usb_ids = sorted(f"{device.idVendor:04x}:{device.idProduct:04x}" for device in connected_devices())
    libraries = {driver.library.name: driver.library.find(settings.library_folder) for driver in DRIVERS.values()}
    return {
        "executable": getattr(sys, "frozen", False),
        "system": f"{platform.system()} {platform.release()} {platform.machine()}",
        "python": f"{platform.python_version()}, {8 * struct.calcsize('P')}-bit",
        "usb": usb_ids,
        "libraries": {name: file and _library(file, settings) for name, file in libraries.items()},
        "readers": [_reader(reader, settings) for reader in find_readers(settings)],
    }


def _library(file: Path, settings: ReaderSettings) -> dict[str, object]:
    """Its size tells the version."""
    return {
        "folder": "chosen" if file.parent == Path(settings.library_folder) else "system",
        "bytes": file.stat().st_size,
    }


def _reader(reader: Reader, settings: ReaderSettings) -> dict[str, object]:
    problem = problem_with(reader)
    return {
        "reader": reader.key,
        "model": reader.name,
        "calibrated": reader.key in settings.geometries,
        "error": problem and problem.code,
        "detail": _detail(problem.__cause__) if problem and problem.__cause__ else None,
    }


def _detail(cause: BaseException) -> str:
    match cause:
        case Fault() | Crashed():
            return str(cause)
        case Failure():
            return f"{cause.domain} {cause.code}"
        case OSError(errno=int(number)):
            return f"{type(cause).__name__} {number}"
    return type(cause).__name__
