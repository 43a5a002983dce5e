"""A print, its minutiae, and the names of fingers and patterns.

One convention holds everywhere. Distances are in pixels at 500 dpi; x runs right and y down from the
centre of the top-left pixel; angles are radians from +x towards +y, which is clockwise on the screen.
Where it is handier, a point or a direction is the complex number x + iy.
"""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fingerdesk.language import tr, translatable

DPI = 500

Array = NDArray[Any]
Pixels = NDArray[np.uint8]

# `angle` points along the ridge from its ending, or between a bifurcation's branches, as in ISO/IEC 19794-2.
MINUTIA = np.dtype([("x", "<f4"), ("y", "<f4"), ("angle", "<f4"), ("confidence", "<f4"), ("bifurcation", "?")])


@dataclass(frozen=True, eq=False)
class Print:
    """A fingerprint image: 8-bit, 500 dpi, dark ridges."""

    pixels: Pixels = field(repr=False)
    original: bytes | None = field(default=None, repr=False)  # its file, unless the pixels there are oblong
    original_dpi: float = DPI


FINGER_WORDS = [
    translatable("unnamed finger"),
    translatable("right thumb"),
    translatable("right index"),
    translatable("right middle"),
    translatable("right ring"),
    translatable("right little"),
    translatable("left thumb"),
    translatable("left index"),
    translatable("left middle"),
    translatable("left ring"),
    translatable("left little"),
]


class Finger(IntEnum):
    """Numbered as in ISO/IEC 19794 and ANSI/NIST-ITL."""

    UNKNOWN = 0
    RIGHT_THUMB = 1
    RIGHT_INDEX = 2
    RIGHT_MIDDLE = 3
    RIGHT_RING = 4
    RIGHT_LITTLE = 5
    LEFT_THUMB = 6
    LEFT_INDEX = 7
    LEFT_MIDDLE = 8
    LEFT_RING = 9
    LEFT_LITTLE = 10

    @property
    def slug(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def words(self) -> str:
        return tr(FINGER_WORDS[self])

    @property
    def is_right(self) -> bool:
        return self.name.startswith("RIGHT")

    @classmethod
    def from_slug(cls, slug: str) -> "Finger":
        for finger in cls:
            if finger.slug == slug:
                return finger
        raise ValueError(tr("'{0}' is not one of {1}.").format(slug, ", ".join(finger.slug for finger in cls)))


class Pattern(StrEnum):
    """Henry's five classes. A left loop's ridges come in from, and go back to, the left of the image."""

    ARCH = "arch"
    TENTED_ARCH = "tented-arch"
    LEFT_LOOP = "left-loop"
    RIGHT_LOOP = "right-loop"
    WHORL = "whorl"
