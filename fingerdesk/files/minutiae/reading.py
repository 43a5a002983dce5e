"""Reads ISO/IEC 19794-2 (2005, 2011) and INCITS 378 (2004, 2009) templates."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fingerdesk.files.binary import Cursor
from fingerdesk.files.minutiae.view import (
    BIFURCATION,
    INCITS_STEPS,
    ISO_STEPS,
    PIXELS_PER_CM,
    MinutiaeView,
    confidence_of,
    scaled_view,
)
from fingerdesk.files.resolution import HIGHEST_DPI, LOWEST_DPI
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import DPI, MINUTIA, Array


class _Frame(NamedTuple):
    width: int
    height: int
    across: int  # px/cm
    down: int


def decode_template(data: bytes, dpi: float | None = None) -> list[MinutiaeView]:
    """The two standards share their first eight bytes, so the edition is the one whose layout fits."""
    readers = _READERS.get(data[4:8])
    if not readers:
        raise UnusablePrint(
            "unknown-version",
            tr("The template's version is none of ISO 19794-2:2005 and 2011, and INCITS 378-2004 and 2009."),
        )
    faults = []
    for read in readers:
        cursor = Cursor(data, 8)
        try:
            length, raw = read(cursor)
            if cursor.offset not in (length, len(data)) or abs(cursor.offset - length) > 2:
                raise UnusablePrint(
                    "damaged-template",
                    tr("The template's fingers end at byte {0}, but it says it has {1}.").format(cursor.offset, length),
                )
            return [_scaled(*view, dpi) for view in raw]
        except UnusablePrint as error:
            faults.append((cursor.offset == len(data), error))
    raise max(faults, key=lambda fault: fault[0])[1]


_Raw = tuple[int, _Frame, Array]


def _read_iso_2005(cursor: Cursor) -> tuple[int, list[_Raw]]:
    length = cursor.number(4)
    return length, _views_with_one_frame(cursor, ISO_STEPS)


def _read_incits_2004(cursor: Cursor) -> tuple[int, list[_Raw]]:
    length = cursor.number(2) or cursor.number(4)
    cursor.take(4)  # the product
    return length, _views_with_one_frame(cursor, INCITS_STEPS)


def _views_with_one_frame(cursor: Cursor, steps: int) -> list[_Raw]:
    *frame, count = cursor.read("2xHHHHBx")
    return [(cursor.read("B2x")[0], _Frame(*frame), _read_minutiae(cursor, steps)) for _ in range(count)]


def _read_incits_2009(cursor: Cursor) -> tuple[int, list[_Raw]]:
    length, count = cursor.read("I7xBx")
    views = []
    for _ in range(count):
        position, *frame = cursor.read("B7xHHHH")
        views.append((position, _Frame(*frame), _read_minutiae(cursor, INCITS_STEPS)))
    return length, views


def _read_iso_2011(cursor: Cursor) -> tuple[int, list[_Raw]]:
    length, count, certified = cursor.read("IHB")
    views = []
    for _ in range(count):
        part = cursor.representation(bool(certified))
        position, across, down, width, height, flags = part.read("BxHHxHHB")
        if flags >> 4 not in (5, 6):
            raise UnusablePrint("damaged-template", tr("The template's minutiae are neither 5 nor 6 bytes long."))
        views.append((position, _Frame(width, height, across, down), _read_minutiae(part, ISO_STEPS, flags >> 4)))
    return length, views


_READERS: dict[bytes, list[Callable[[Cursor], tuple[int, list[_Raw]]]]] = {
    b" 20\0": [_read_iso_2005, _read_incits_2004],
    b"030\0": [_read_iso_2011, _read_incits_2009],
    b"035\0": [_read_incits_2009],  # its first amendment
}


def _read_minutiae(cursor: Cursor, steps: int, size: int = 6) -> Array:
    rows = np.frombuffer(cursor.take(size * cursor.number(1)), np.uint8).reshape(-1, size).astype(int)
    cursor.take(cursor.number(2))  # extended data
    if (rows[:, 4] >= steps).any():
        raise UnusablePrint("damaged-template", tr("The template has angles beyond a whole turn."))
    minutiae = np.empty(len(rows), MINUTIA)
    minutiae["x"], minutiae["y"] = (rows[:, 0] & 0x3F) << 8 | rows[:, 1], (rows[:, 2] & 0x3F) << 8 | rows[:, 3]
    minutiae["angle"] = -2 * np.pi * rows[:, 4] / steps
    minutiae["bifurcation"] = rows[:, 0] >> 6 == BIFURCATION
    minutiae["confidence"] = confidence_of(rows[:, 5] if size == 6 else np.zeros(len(rows)))
    return minutiae


def _scaled(position: int, frame: _Frame, minutiae: Array, dpi: float | None) -> MinutiaeView:
    # Some writers put dots per inch where pixels per centimetre belong.
    across, down = (dpi or {PIXELS_PER_CM: DPI, 500: 500, 1000: 1000}.get(side, 2.54 * side) for side in frame[2:])
    if not all(LOWEST_DPI <= side <= HIGHEST_DPI for side in (across, down)):
        raise UnusablePrint(
            "resolution-needed", tr("The template's resolution is missing or impossible. State the true one.")
        )
    return scaled_view(position, frame.width, frame.height, minutiae, across, down)
