"""Tells a negative from a print with dark ridges: round a finger, bare glass is as bright as the valleys."""

import cv2
import numpy as np

from fingerdesk.analysis.ink import clear_glass, ink_on, ridge_depths
from fingerdesk.model.prints import Pixels

BLOCK = 16  # px
FLAT_SHARE = 0.3  # of the ridges' contrast, below which a block is bare
RIM = 0.2  # of each side; a soaked finger's middle is flat too, but dark
LEAST_BARE = 0.12  # of the rim
LEAST_DARKNESS = 0.6  # of the ridges' contrast, by which the glass must be darker than the finger
LEAST_DEPTH = 0.8  # of the dark marks', for the light ones'; with less, the glass only darkens towards its rim


def with_dark_ridges(pixels: Pixels) -> Pixels:
    return 255 - pixels if _is_negative(pixels) else pixels


def within_canvas(pixels: Pixels) -> Pixels:
    """Without any border of one exact grey."""
    left, top, width, height = cv2.boundingRect(cv2.absdiff(pixels, np.full_like(pixels, pixels[0, 0])))
    return pixels[top : top + height, left : left + width]


def _is_negative(pixels: Pixels) -> bool:
    pixels = within_canvas(pixels)
    height, width = pixels.shape
    rows, columns = height // BLOCK, width // BLOCK
    if min(rows, columns) < 4:
        return False
    inside = pixels[: rows * BLOCK, : columns * BLOCK]
    means = cv2.resize(inside, (columns, rows), interpolation=cv2.INTER_AREA)
    detail = cv2.absdiff(inside, cv2.resize(means, inside.shape[::-1]))
    contrast = cv2.resize(detail, (columns, rows), interpolation=cv2.INTER_AREA)
    ridges = max(float(np.sort(contrast, axis=None)[-min(contrast.size // 10, 100)]), 1)
    rim = np.ones(means.shape, bool)
    rim[round(RIM * rows) : -round(RIM * rows), round(RIM * columns) : -round(RIM * columns)] = False
    bare = rim & (contrast < FLAT_SHARE * ridges)
    if bare.sum() < LEAST_BARE * rim.sum() or not (finger := means[contrast > ridges / 2]).size:
        return False
    if np.median(means[bare]) >= np.median(finger) - LEAST_DARKNESS * ridges:
        return False
    as_it_is, inverted = (ridge_depths(ink_on(clear_glass(one), one)).max() for one in (pixels, 255 - pixels))
    return bool(inverted > LEAST_DEPTH * as_it_is)
