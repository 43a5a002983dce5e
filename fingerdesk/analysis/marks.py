"""Punched holes, writing and blots: darker than a faint print, which would pass for a trace beside them."""

import cv2
import numpy as np

from fingerdesk.analysis.ink import BLOCK, DARKEST, ridge_depths
from fingerdesk.analysis.network import Maps
from fingerdesk.model.prints import Array

DARK = 0.75  # of the darkest patch's ink
LARGEST_MARKS = 150 * 150  # px²; more may be a smudged finger
LONGEST_TOUCH = 250  # px; what is longer, with so little ink, is a line of writing
BLOT, WRITING = 0.12, 0.35  # the most that their ink correlates with the ridges that the network sees there
FRINGE = 13  # px


def without_marks(maps: Maps, contrast: Array, ink: Array) -> tuple[Array, Array] | None:
    """The network's two inputs with the darkest parts rubbed out; None unless those are small and have no ridges."""
    dark = cv2.dilate((ink > DARK).astype(np.uint8), np.ones((BLOCK, BLOCK), np.uint8)) > 0
    if not 0 < np.count_nonzero(dark) < LARGEST_MARKS:
        return None
    ridges = cv2.resize(maps.ridges, None, fx=2, fy=2)[: ink.shape[0], : ink.shape[1]][dark]
    detail = (ink - cv2.blur(ink, (BLOCK * 2 + 1,) * 2))[dark]
    most = WRITING if max(cv2.boundingRect(dark.astype(np.uint8))[2:]) > LONGEST_TOUCH else BLOT
    if ridges @ detail > most * np.linalg.norm(ridges) * np.linalg.norm(detail):
        return None
    kept = cv2.dilate(dark.astype(np.uint8), np.ones((FRINGE, FRINGE), np.uint8)) == 0
    depth = ridge_depths((100 * ink * kept).astype(np.uint8)).max() / 100
    return (contrast * kept, np.minimum(ink * kept / np.float32(depth), DARKEST)) if depth else None
