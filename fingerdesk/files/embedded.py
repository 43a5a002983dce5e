"""An image inside a record of another standard."""

from typing import NamedTuple

import numpy as np

from fingerdesk.files.images import MOST_PIXELS, encode_image, too_large
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint

PLAIN_THUMBS = {11: 1, 12: 6}  # ANSI/NIST's positions for the flat thumbs on a card
SEVERAL_FINGERS = {13, 14, 15, *range(40, 60)}
PALMS = range(20, 40)


class Embedded(NamedTuple):
    name: str  # its place in the file
    position: int = 0
    data: bytes = b""  # an image file
    dpi: tuple[float, float] | None = None
    skipped: str = ""  # why it is not read


def why_not_a_finger(position: int) -> str:
    if position <= 10 or position in PLAIN_THUMBS:
        return ""
    if position in SEVERAL_FINGERS:
        return "It is a slap, of several fingers at once."
    return "It is a palm." if position in PALMS else f"It is not one whole fingertip (position {position})."


def raw_to_file(data: bytes, width: int, height: int, depth: int = 8) -> bytes:
    """Headerless grey, a byte or two a pixel, as a PNG file."""
    kind = np.dtype("u1" if depth <= 8 else ">u2")
    if width * height > MOST_PIXELS:
        raise too_large()
    if not 1 <= depth <= 16 or not data or len(data) != width * height * kind.itemsize:
        raise UnusablePrint(
            "wrong-size",
            tr("The raw image has {0:,} bytes, which is not {1} x {2} pixels.").format(len(data), width, height),
        )
    grey = np.frombuffer(data, kind).reshape(height, width) * (255 / (2**depth - 1))
    return encode_image(np.clip(np.rint(grey), 0, 255).astype(np.uint8), tagged=False)
