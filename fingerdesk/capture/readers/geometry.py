"""The operator's corrections to a reader's scale and rotation."""

import math
from contextlib import closing
from dataclasses import dataclass, replace
from threading import Event

import numpy as np

from fingerdesk.capture.readers.reader import EmptyGlass, Presses, Reader
from fingerdesk.files.resolution import resample
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import DPI, Print

STRETCH_RANGE = 0.4, 2.5


@dataclass(frozen=True)
class Geometry:
    """The picture is turned first, then stretched."""

    quarter_turns: int = 0  # clockwise
    across: float = 1.0
    down: float = 1.0

    def __post_init__(self) -> None:
        if not all(STRETCH_RANGE[0] <= stretch <= STRETCH_RANGE[1] for stretch in (self.across, self.down)):
            raise FingerdeskError(
                "bad-calibration",
                tr("That length is too far from what the reader shows. Check it, and draw the line again."),
            )

    def apply(self, print_: Print) -> Print:
        if self == Geometry():
            return print_
        return Print(resample(np.rot90(print_.pixels, -self.quarter_turns).copy(), DPI / self.across, DPI / self.down))

    def calibrated(self, line: complex, millimetres: float) -> "Geometry":
        """Make `line`, drawn on a picture with this geometry, so long. Only the axis that it runs along changes."""
        along, aside = sorted([abs(line.real), abs(line.imag)], reverse=True)
        factor = math.sqrt(max((millimetres / 25.4 * DPI) ** 2 - aside**2, 0)) / max(along, 1)
        if abs(line.real) >= abs(line.imag):
            return replace(self, across=self.across * factor)
        return replace(self, down=self.down * factor)


@dataclass(frozen=True)
class Corrected:
    reader: Reader
    geometry: Geometry

    @property
    def key(self) -> str:
        return self.reader.key

    @property
    def name(self) -> str:
        return self.reader.name

    def presses(self, stop: Event) -> Presses:
        with closing(self.reader.presses(stop)) as presses:
            for press in presses:
                yield map(self._corrected, press)

    def _corrected(self, frame: Print | EmptyGlass) -> Print | EmptyGlass:
        apply = self.geometry.apply
        return EmptyGlass(apply(frame.print)) if isinstance(frame, EmptyGlass) else apply(frame)
