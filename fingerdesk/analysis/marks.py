"""A card's punched holes and writing: darker than a faint print, which would pass for a trace beside them.

Any other blot stays, since it may be a smudged touch beside a stranger's trace.
"""

import cv2
import numpy as np

from fingerdesk.analysis.ink import BLOCK, DARKEST, ridge_depths, square
from fingerdesk.analysis.network import Maps
from fingerdesk.model.prints import Array, Pixels

DARK = 0.75  # of the darkest patch's ink
WIDEST_STROKE, FRINGE = 21, 13  # px
MOST_INK, LONGEST_TOUCH = 150 * 150, 250  # px² and px
PAPER = 0.4  # the most ink that lies between strokes; a mottled smudge has more
WORD, LINE = 0.12, 0.35  # the most that writing correlates with the ridges seen there; if longer than a touch
BLACK, PITCH_BLACK, SHARP = 60, 32, 28  # grey levels: at a hole's edge, within it, and their rise a px at the edge
HOLE_AREA, CONVEX = (1500, 30_000), 0.94  # px²; its share of its hull


def without_marks(pixels: Pixels, maps: Maps, contrast: Array, ink: Array) -> tuple[Array, Array] | None:
    """The network's two inputs with the marks rubbed out; None if there are none."""
    holes = _holes(pixels)
    strokes = ((ink > DARK) > holes).astype(np.uint8)
    marks = holes | strokes if _is_writing(strokes, maps, ink) else holes
    if not marks.any():
        return None
    kept = cv2.dilate(marks, square(BLOCK + FRINGE)) == 0
    depth = ridge_depths((100 * ink * kept).astype(np.uint8)).max() / 100
    return (contrast * kept, np.minimum(ink * kept / np.float32(depth), DARKEST)) if depth else None


def _holes(pixels: Pixels) -> Array:
    """Blacker, smoother and sharper than any touch. The image's edge may cut one off."""
    holes = np.zeros_like(pixels)
    if cv2.dilate(pixels[::4, ::4], square(5)).min() > BLACK:
        return holes
    black = cv2.morphologyEx((pixels < BLACK).astype(np.uint8), cv2.MORPH_OPEN, square(3))
    for outline in cv2.findContours(black, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        area = cv2.contourArea(outline)
        if HOLE_AREA[0] < area < HOLE_AREA[1] and area > CONVEX * cv2.contourArea(cv2.convexHull(outline)):
            disc = cv2.fillPoly(np.zeros_like(pixels), [outline], (1,))
            rise = np.hypot(*np.gradient(pixels.astype(np.float32)))[(disc > cv2.erode(disc, square(3)))]
            within = pixels[disc > 0]
            if np.median(within) < PITCH_BLACK and np.mean(within < BLACK) > 0.99 and np.median(rise) > SHARP:
                holes[cv2.dilate(disc, square(FRINGE)) > 0] = 1
    return holes


def _is_writing(strokes: Array, maps: Maps, ink: Array) -> bool:
    dark = cv2.dilate(strokes, square(BLOCK)) > 0
    if not 0 < np.count_nonzero(dark) < MOST_INK or cv2.erode(strokes, square(WIDEST_STROKE)).any():
        return False
    ridges = cv2.resize(maps.ridges, None, fx=2, fy=2)[: ink.shape[0], : ink.shape[1]][dark]
    detail = (ink - cv2.blur(ink, (BLOCK * 2 + 1,) * 2))[dark]
    most = LINE if max(cv2.boundingRect(strokes)[2:]) > LONGEST_TOUCH else WORD
    is_unlike_ridges = ridges @ detail < most * np.linalg.norm(ridges) * np.linalg.norm(detail)
    return bool(is_unlike_ridges and np.median(ink[dark > strokes]) < PAPER)
