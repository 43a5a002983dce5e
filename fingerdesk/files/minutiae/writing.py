"""Writes ISO/IEC 19794-2 (2005, 2011) and INCITS 378 (2004, 2009) templates."""

import struct
from collections.abc import Iterator, Sequence

import numpy as np

from fingerdesk.files.binary import UNKNOWN_TIME
from fingerdesk.files.minutiae.view import (
    BIFURCATION,
    ENDING,
    INCITS_STEPS,
    ISO_STEPS,
    MAGIC,
    PIXELS_PER_CM,
    UNKNOWN_VENDOR,
    MinutiaeView,
    on_pixels,
)
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint


def encode_iso_2005(views: Sequence[MinutiaeView]) -> bytes:
    body = _body_with_one_frame(views, ISO_STEPS)
    return MAGIC + b" 20\0" + struct.pack(">I", 12 + len(body)) + body


def encode_incits_2004(views: Sequence[MinutiaeView]) -> bytes:
    body = struct.pack(">HH", UNKNOWN_VENDOR, 0) + _body_with_one_frame(views, INCITS_STEPS)
    length = struct.pack(">H", 10 + len(body)) if 10 + len(body) < 2**16 else struct.pack(">HI", 0, 14 + len(body))
    return MAGIC + b" 20\0" + length + body


def _body_with_one_frame(views: Sequence[MinutiaeView], steps: int) -> bytes:
    frame = max(view.width for view in views), max(view.height for view in views), PIXELS_PER_CM, PIXELS_PER_CM
    fingers = (
        bytes([view.position, number << 4, _quality(view)]) + _minutiae(view, steps)
        for number, view in _numbered(views)
    )
    return struct.pack(">2xHHHHBx", *frame, len(views)) + b"".join(fingers)


def encode_incits_2009(views: Sequence[MinutiaeView]) -> bytes:
    body = b"".join(
        struct.pack(
            ">BBxBHxxHHHH",
            view.position,
            number,
            _quality(view),
            UNKNOWN_VENDOR,
            view.width,
            view.height,
            PIXELS_PER_CM,
            PIXELS_PER_CM,
        )
        + _minutiae(view, INCITS_STEPS)
        for number, view in _numbered(views)
    )
    return MAGIC + b"030\0" + struct.pack(">IH5xBx", 21 + len(body), UNKNOWN_VENDOR, len(views)) + body


def encode_iso_2011(views: Sequence[MinutiaeView]) -> bytes:
    parts = [
        UNKNOWN_TIME
        + struct.pack(
            ">6xBBHHxHHB", view.position, number, PIXELS_PER_CM, PIXELS_PER_CM, view.width, view.height, 6 << 4
        )
        + _minutiae(view, ISO_STEPS)
        for number, view in _numbered(views)
    ]
    body = b"".join(struct.pack(">I", 4 + len(part)) + part for part in parts)
    return MAGIC + b"030\0" + struct.pack(">IHx", 15 + len(body), len(views)) + body


def _numbered(views: Sequence[MinutiaeView]) -> Iterator[tuple[int, MinutiaeView]]:
    """In order of finger, and numbered within each, as the standards require."""
    ordered = sorted(views, key=lambda view: view.position)
    for place, view in enumerate(ordered):
        number = sum(earlier.position == view.position for earlier in ordered[:place])
        if number > 15:
            raise UnusablePrint("too-many-prints", tr("A template holds at most 16 views of a finger."))
        yield number, view


def _quality(view: MinutiaeView) -> int:
    return round(100 * float(view.minutiae["confidence"].sum()) / max(len(view.minutiae), 1))


def _minutiae(view: MinutiaeView, steps: int) -> bytes:
    rows = [
        struct.pack(
            ">HHBB",
            (BIFURCATION if bifurcation else ENDING) << 14 | x,
            y,
            round(-angle * steps / (2 * np.pi)) % steps,
            max(round(100 * sure), 1),
        )
        for x, y, angle, sure, bifurcation in on_pixels(view)[:255]
    ]
    return bytes([len(rows)]) + b"".join(rows) + bytes(2)
