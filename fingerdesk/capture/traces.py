"""Tells a new touch from an earlier finger's trace, which breath or stray light can make as dark as a finger.

A trace lies exactly where it was left. No finger comes down twice within a pixel or two of the same place.
"""

import cv2
import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.contrast import local_contrast, local_deviation
from fingerdesk.model.prints import Array, Pixels

IN_PLACE = 0.5  # correlation of two frames' ridges; moving a finger by 2 px takes it lower
FAINTER = 0.6  # of the contrast of the touch that left it


class Glass:
    """What is known to lie on one reader's glass."""

    def __init__(self) -> None:
        self.empty: Pixels | None = None  # as last seen with no finger
        self.touched: Pixels | None = None  # the last touch's best frame, for a reader that never shows it empty

    def shows_trace(self, frame: Analysis) -> bool:
        """Whether what would be read in this frame was on the glass already."""
        skin, pixels = frame.skin, frame.print.pixels
        if self.empty is not None and _in_place(pixels, self.empty, skin):
            return True
        if self.touched is None or not _in_place(pixels, self.touched, skin):
            return False
        return bool(local_deviation(pixels)[skin].mean() < FAINTER * local_deviation(self.touched)[skin].mean())


def _in_place(frame: Pixels, earlier: Pixels, skin: Array) -> bool:
    if frame.shape != earlier.shape:
        return False
    now, then = (_ridges(pixels)[skin] for pixels in (frame, earlier))
    return bool(now @ then > IN_PLACE * np.linalg.norm(now) * np.linalg.norm(then))


def _ridges(pixels: Pixels) -> Array:
    """Without the sensor's noise, which is finer, or its stains, which are coarser."""
    contrast = local_contrast(pixels)
    return np.asarray(cv2.GaussianBlur(contrast, (0, 0), 1.3) - cv2.GaussianBlur(contrast, (0, 0), 3))
