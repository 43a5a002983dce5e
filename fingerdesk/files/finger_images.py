"""Finger image records: ISO/IEC 19794-4 of 2005 and 2011, and INCITS 381."""

from collections.abc import Iterator
from typing import NamedTuple

from fingerdesk.files.binary import Cursor
from fingerdesk.files.embedded import Embedded, why_not_read
from fingerdesk.files.raw import raw_to_file
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint

MAGIC = b"FIR\0"
UNCOMPRESSED, BIT_PACKED = 0, 1  # the other codes are image files, which name their own kind
PER_CENTIMETRE = 2  # the scale's unit
PRODUCT = 4  # bytes that INCITS's header has after the length, and ISO's lacks


class _Coding(NamedTuple):
    unit: int
    across: int
    down: int
    depth: int
    compression: int


def finger_images(data: bytes) -> list[Embedded]:
    """INCITS 381 shares ISO's version numbers, so the standard is the one whose layout fits."""
    if data[4:8] not in (b"010\0", b"020\0"):
        raise UnusablePrint(
            "unknown-version", tr("The image record's version is none of ISO 19794-4:2005 and 2011, and INCITS 381.")
        )
    iso = _read_2011(Cursor(data, 8)) if data[4:8] == b"020\0" else _read_2005(Cursor(data, 14))
    try:
        return list(iso)
    except UnusablePrint as error:
        try:
            return list(_read_2005(Cursor(data, 14 + PRODUCT)))
        except UnusablePrint:
            raise error from None


def _read_2005(cursor: Cursor) -> Iterator[Embedded]:
    count, *coding = cursor.read("4xBB4xHHBB2x")
    views = 0
    while views < max(count, 1) or cursor.offset < len(cursor.data.rstrip(b"\0")):  # `count` is of fingers, not views
        length, position, impression, width, height = cursor.read("IB3xBHHx")
        image = cursor.take(length - 14)
        yield _embedded(views := views + 1, position, impression, image, width, height, _Coding(*coding))


def _read_2011(cursor: Cursor) -> Iterator[Embedded]:
    count, certified = cursor.read("4xHBx")
    for number in range(1, count + 1):
        part = cursor.representation(bool(certified))
        position, *coding, impression, width, height, length = part.read("BxB4xHHBBBHHI")
        yield _embedded(number, position, impression, part.take(length), width, height, _Coding(*coding))


def _embedded(
    number: int, position: int, impression: int, image: bytes, width: int, height: int, coding: _Coding
) -> Embedded:
    name, scale = tr("image {0}").format(number), 2.54 if coding.unit == PER_CENTIMETRE else 1
    if skipped := why_not_read(position):
        return Embedded(name, skipped=skipped)
    if coding.compression in (UNCOMPRESSED, BIT_PACKED):
        image = raw_to_file(image, width, height, coding.depth, coding.compression == BIT_PACKED)
    return Embedded(name, position, image, (coding.across * scale, coding.down * scale), impression)
