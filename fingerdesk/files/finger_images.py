"""ISO/IEC 19794-4 finger image records, of 2005 and 2011."""

from collections.abc import Iterator

from fingerdesk.files.binary import Cursor
from fingerdesk.files.embedded import Embedded, raw_to_file, why_not_a_finger
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint

MAGIC = b"FIR\0"
UNCOMPRESSED, BIT_PACKED = 0, 1  # the other codes are image files, which name their own kind
PER_CENTIMETRE = 2  # the scale's unit


def finger_images(data: bytes) -> list[Embedded]:
    read = {b"010\0": _read_2005, b"020\0": _read_2011}.get(data[4:8])
    if read is None:
        raise UnusablePrint("unknown-version", tr("The image record's version is neither ISO 19794-4:2005 nor 2011."))
    return list(read(Cursor(data, 8)))


def _read_2005(cursor: Cursor) -> Iterator[Embedded]:
    count, unit, across, down, depth, compression = cursor.read("10xBB4xHHBB2x")
    views = 0
    while views < count or cursor.offset < len(cursor.data.rstrip(b"\0")):  # `count` is of fingers, not views
        length, position, width, height = cursor.read("IB4xHHx")
        image = cursor.take(length - 14)
        yield _embedded(views := views + 1, position, image, (width, height, depth), compression, unit, across, down)


def _read_2011(cursor: Cursor) -> Iterator[Embedded]:
    count, certified = cursor.read("4xHBx")
    for number in range(1, count + 1):
        part = cursor.representation(bool(certified))
        position, unit, across, down, depth, compression, width, height, length = part.read("BxB4xHHBBxHHI")
        yield _embedded(number, position, part.take(length), (width, height, depth), compression, unit, across, down)


def _embedded(
    number: int,
    position: int,
    image: bytes,
    shape: tuple[int, int, int],
    compression: int,
    unit: int,
    across: int,
    down: int,
) -> Embedded:
    name, scale = f"image {number}", 2.54 if unit == PER_CENTIMETRE else 1
    if skipped := why_not_a_finger(position):
        return Embedded(name, skipped=skipped)
    if compression == BIT_PACKED and shape[2] % 8:
        return Embedded(name, skipped="Its pixels are packed into parts of bytes.")
    data = raw_to_file(image, *shape) if compression in (UNCOMPRESSED, BIT_PACKED) else image
    return Embedded(name, position, data, (across * scale, down * scale))
