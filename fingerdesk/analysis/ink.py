"""How dark each part of a print is beside its darkest: what tells a finger from the trace of an earlier one."""

import cv2
import numpy as np

from fingerdesk.model.prints import Array, Pixels

BLOCK = 12  # px; it holds a ridge and a valley
WIDEST_BLOT = 25  # blocks; anything dark and wider, or running along the image's edge, is the glass's own shade
PATCH = 5  # blocks across the least patch that sets the depth, so that specks, lines and writing do not
SHALLOWEST = 8.0  # grey levels
DARKEST = 2.0  # depths


def relative_ink(pixels: Pixels, several: bool = False) -> Array:
    """0 on bare glass, and about 1 on the ridges of the darkest patch. Of `several` fingers, each has its own."""
    ink = ink_on(clear_glass(pixels), pixels)
    depths = ridge_depths(ink)
    if several:
        nearby = cv2.dilate(depths, square(PATCH * 2))
        return scaled(ink, _enlarged(cv2.blur(nearby, (PATCH, PATCH)), pixels))
    return scaled(ink, depths.max())


def clear_glass(pixels: Pixels) -> Array:
    """The image as it would be with nothing on the glass."""
    rim = WIDEST_BLOT // 2
    lightest = cv2.copyMakeBorder(_block_peaks(pixels), rim, rim, rim, rim, cv2.BORDER_REPLICATE)
    closed = cv2.morphologyEx(lightest, cv2.MORPH_CLOSE, square(WIDEST_BLOT))
    closed = cv2.erode(closed, square(3))  # or the light would spill over a dark border
    return _enlarged(closed[rim:-rim, rim:-rim], pixels)


def ink_on(glass: Array, pixels: Pixels) -> Array:
    return cv2.subtract(glass, pixels)


def ridge_depths(ink: Array) -> Array:
    """The usual ink of the ridges round each block, in grey levels."""
    return cv2.medianBlur(cv2.copyMakeBorder(_block_peaks(ink), 1, 1, 1, 1, cv2.BORDER_CONSTANT), PATCH)[1:-1, 1:-1]


def scaled(ink: Array, depth: float | Array) -> Array:
    return np.asarray(np.minimum(ink / np.maximum(depth, SHALLOWEST, dtype=np.float32), DARKEST))


def square(side: int) -> Array:
    """For eroding and dilating."""
    return np.ones((side, side), np.uint8)


def _block_peaks(picture: Array) -> Array:
    return cv2.dilate(cv2.blur(picture, (3, 3)), square(BLOCK), anchor=(0, 0))[::BLOCK, ::BLOCK]


def _enlarged(blocks: Array, pixels: Pixels) -> Array:
    return cv2.resize(blocks, None, fx=BLOCK, fy=BLOCK)[: pixels.shape[0], : pixels.shape[1]]
