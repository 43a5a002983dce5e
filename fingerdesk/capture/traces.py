"""Tells a new touch from an earlier finger's trace, which breath or stray light can make as dark as a finger.

A trace lies exactly where it was left. No finger comes down twice within a pixel or two of the same place.
"""

from collections import deque

import cv2
import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.contrast import local_contrast, local_deviation
from fingerdesk.model.prints import Array, Pixels

IN_PLACE = 0.5  # correlation of two frames' ridges; moving a finger by 2 px takes it lower
LASTING = 5  # touches for which a trace may stay
FAINTER = 0.6  # of the contrast of the touch that left it


class Glass:
    """What is known to lie on one reader's glass."""

    def __init__(self) -> None:
        self.empty: Pixels | None = None  # as last seen with no finger
        self.touched: deque[Pixels] = deque(maxlen=LASTING)  # best frames, for a reader that never shows it empty

    def shows_trace(self, frame: Analysis) -> bool:
        """Whether what would be read in this frame was on the glass already."""
        skin, pixels = frame.skin, frame.print.pixels
        ridges, contrast = _ridges(pixels)[skin], local_deviation(pixels)[skin].mean()

        def in_place(earlier: Pixels) -> bool:
            then = _ridges(earlier)[skin]
            return bool(ridges @ then > IN_PLACE * np.linalg.norm(ridges) * np.linalg.norm(then))

        alike = (one for one in self.touched if one.shape == pixels.shape)
        if any(contrast < FAINTER * local_deviation(one)[skin].mean() and in_place(one) for one in alike):
            return True
        return self.empty is not None and self.empty.shape == pixels.shape and in_place(self.empty)


def _ridges(pixels: Pixels) -> Array:
    """Without the sensor's noise, which is finer, or its stains, which are coarser."""
    contrast = local_contrast(pixels)
    return np.asarray(cv2.GaussianBlur(contrast, (0, 0), 1.3) - cv2.GaussianBlur(contrast, (0, 0), 3))
