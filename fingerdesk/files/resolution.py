"""Resolution tags, and resampling to 500 dpi."""

import cv2
import numpy as np

from fingerdesk.model.prints import DPI, Pixels

LOWEST_DPI, HIGHEST_DPI = 250, 4800  # a tag outside this range describes a screen, or nothing


def credible(tag: tuple[float, float] | None) -> tuple[float, float] | None:
    """In whole dpi; 197 pixels a centimetre is the standards' way to say 500."""
    if not tag or not all(LOWEST_DPI <= value <= HIGHEST_DPI for value in tag):
        return None
    across, down = (DPI if abs(value - DPI) < 1 else round(value) for value in tag)
    return across, down


def resample(pixels: Pixels, across: float, down: float) -> Pixels:
    if across == down == DPI:
        return pixels
    height, width = pixels.shape
    size = max(round(width * DPI / across), 1), max(round(height * DPI / down), 1)
    method = cv2.INTER_AREA if min(across, down) > DPI else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)
