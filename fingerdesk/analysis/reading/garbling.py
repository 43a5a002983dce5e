"""Tells a garbled frame from a print. Its scraps of ridge would pass for a stranger's finger."""

import cv2
import numpy as np

from fingerdesk.model.prints import Array, Pixels

SMALLEST_SIDE, LARGEST_FRAME = 64, 1_200_000  # px; anything larger is a scanned page, with ruled lines and text
TEAR = 1.25  # times the step between the neighbouring rows
UNRELATED, RELATED = 0.12, 0.55  # correlation of two rows' ridges; a sensor that skips a row leaves some
FEWEST_TEARS = 3
STREAKED = 2.5  # times as rough one way as across it
JAGGED = 0.75  # the step to the next row, over that to the one after; ridges are smoother
SHEARED = 1.25
WRAPPED = 0.6  # correlation of each row's end with the next one's beginning
FAINT = 4  # grey levels
RIDGES = 15  # px, over which a row's shading is taken out


def is_garbled(pixels: Pixels, aspect: float = 1) -> bool:
    """Rows or blocks are out of place, or were cut at the wrong width. `aspect` is dpi across over dpi down."""
    if min(pixels.shape) < SMALLEST_SIDE or pixels.size > LARGEST_FRAME:
        return False
    down, across = cv2.absdiff(pixels[1:], pixels[:-1]), cv2.absdiff(pixels[:, 1:], pixels[:, :-1])
    rows, columns = (
        [cv2.reduce(part, axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel() for part in (down, across)] for axis in (1, 0)
    )
    if _torn(pixels, *rows) or _torn(pixels.T, *columns[::-1]):
        return True
    streaks = _ratio(rows[0].sum(), aspect * rows[1].sum())
    if streaks > STREAKED and _jagged(pixels if rows[0].sum() > aspect * rows[1].sum() else pixels.T):
        return True
    return max(streaks, _slant(pixels)) > SHEARED and _wraps(pixels)


def _torn(pixels: Pixels, steps: Array, texture: Array) -> bool:
    """Several rows have ridges that go on from the row before, and have nothing to do with those of the next."""
    ridged = np.minimum(texture[2:-3], texture[3:-2]) > 0.3 * texture.max()
    usual = np.max([steps[:-4], steps[1:-3], steps[3:-1], steps[4:]], axis=0)
    sudden = np.flatnonzero(ridged & (steps[2:-2] > TEAR * usual)) + 2
    if len(sudden) < FEWEST_TEARS:
        return False
    before, here = (_correlation(pixels[rows], pixels[rows + 1]) for rows in (sudden - 1, sudden))
    return bool(((here < UNRELATED) & (before > RELATED)).sum() >= max(FEWEST_TEARS, len(sudden) / 3))


def _jagged(pixels: Pixels) -> bool:
    near, far = (cv2.norm(pixels[lag:], pixels[:-lag], cv2.NORM_L1) for lag in (1, 2))
    return near > JAGGED * far


def _wraps(pixels: Pixels) -> bool:
    return bool(_correlation(pixels[None, :-1, -1], pixels[None, 1:, 0])[0] > WRAPPED)


def _correlation(first: Pixels, second: Pixels) -> Array:
    """Of the ridges along each pair of rows; near 0 where there are none."""
    a, b = (rows - cv2.blur(rows.astype(np.float32), (RIDGES, 1)) for rows in (first, second))
    return np.asarray((a * b).mean(axis=1) / (a.std(axis=1) * b.std(axis=1) + FAINT**2))


def _slant(pixels: Pixels) -> float:
    return _ratio(
        cv2.norm(pixels[1:, 1:], pixels[:-1, :-1], cv2.NORM_L1), cv2.norm(pixels[1:, :-1], pixels[:-1, 1:], cv2.NORM_L1)
    )


def _ratio(a: float, b: float) -> float:
    return (max(a, b) + 1) / (min(a, b) + 1)
