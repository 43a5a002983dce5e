"""An image inside a record of another standard."""

from typing import NamedTuple

from fingerdesk.files.positions import SLAPS, why_not_a_finger

ROLLED = {1, 3, 21, 23, 25, 27}  # impression codes: live, inked, and the 2007 edition's by kind of scanner


class Embedded(NamedTuple):
    name: str  # its place in the file
    position: int = 0
    data: bytes = b""  # an image file
    dpi: tuple[float, float] | None = None
    impression: int = 0
    absent: frozenset[int] = frozenset()  # the fingers that a slap is known to lack
    skipped: str = ""  # why it is not read


def why_not_read(position: int) -> str:
    return "" if position in SLAPS else why_not_a_finger(position)
