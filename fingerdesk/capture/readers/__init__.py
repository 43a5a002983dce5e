"""Sources of live prints. To add one, write a `Reader` and list it in `find_readers`."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from threading import Event

from fingerdesk.capture.readers.geometry import Corrected
from fingerdesk.capture.readers.libfprint import find_libfprint
from fingerdesk.capture.readers.makers import find_makers_readers
from fingerdesk.capture.readers.reader import Reader, ReaderError
from fingerdesk.capture.readers.settings import ReaderSettings
from fingerdesk.capture.readers.simulated import SimulatedReader
from fingerdesk.capture.readers.uareu import find_uareu
from fingerdesk.capture.readers.undriven import Undriven, find_undriven
from fingerdesk.capture.readers.usb_bus import connected_devices
from fingerdesk.capture.readers.watched import WatchedFolder
from fingerdesk.language import tr, translatable

NO_READER = translatable("No reader is plugged in. Plug one in, set up a watched folder, or use image files.")


def find_readers(settings: ReaderSettings) -> list[Reader]:
    """Those that are there now, working or not, the most useful first."""
    try:
        devices, bus_trouble = connected_devices(), []
    except ReaderError as error:
        devices, bus_trouble = [], [Undriven("usb", tr("USB readers"), str(error))]
    # Each device goes to the first driver that takes it.
    by_makers = find_makers_readers(devices, settings.library_folder)
    driven = {reader.device.idVendor for reader in by_makers}
    by_us = find_uareu([device for device in devices if device.idVendor not in driven])
    by_libfprint = find_libfprint(devices, driven | {reader.device.idVendor for reader in by_us})
    left = [device for device in devices if device.idVendor not in driven and not find_uareu([device])]
    readers: list[Reader] = [
        *by_makers,
        *by_us,
        *([WatchedFolder(Path(settings.watched_folder), settings.remove_taken)] if settings.watched_folder else []),
        *by_libfprint,
        *find_undriven(left, [reader.name for reader in by_libfprint]),
        *bus_trouble,
    ]
    return [Corrected(r, settings.geometries[r.key]) if r.key in settings.geometries else r for r in readers]


def preferred(readers: Sequence[Reader], chosen: str) -> Reader | None:
    """The one chosen, if it is there; else the first real one."""
    real = (reader for reader in readers if reader.key != SimulatedReader.key)
    return next((reader for reader in readers if reader.key == chosen), next(real, None))


def problem_with(reader: Reader) -> ReaderError | None:
    """Arm it and let it go again."""
    try:
        with closing(reader.presses(Event())) as presses:
            next(presses)
    except ReaderError as error:
        return error
    return None
