"""Takes earlier fingers' traces out of the skin.

The network knows a trace next to the finger, but farther off may take it for dry skin.
"""

import cv2
import numpy as np

from fingerdesk.analysis.ink import BLOCK
from fingerdesk.analysis.network import CELL
from fingerdesk.model.prints import Array

# Depths are shares of the darkest ridges' ink.
FAINT, FAINT_PATCH = 0.42, 0.62  # for a part of the finger's patch; for the deepest place in another
FADE, GENTLE = 20, 0.62  # within so many px of a faint part of the finger, the rest is no deeper than this
WIDEST_RIM, LONG_JOINT = 52, 360  # px
DEEPEST_SHADE = 0.5  # ink of the valleys, on glass that is greyer than its surround


def without_traces(skin: Array, ink: Array) -> Array:
    if not skin.any():
        return skin
    valleys = np.percentile(cv2.resize(ink, skin.shape[::-1], interpolation=cv2.INTER_NEAREST)[skin], 10)
    shade, peaks = min(valleys, DEEPEST_SHADE), cv2.dilate(cv2.blur(ink, (3, 3)), _square(BLOCK))
    depth = np.minimum((in_cells(peaks, skin) - shade) / (1 - shade), 1)
    return _without_faint_patches(_without_faint_parts(skin, depth), depth)


def _without_faint_parts(skin: Array, depth: Array) -> Array:
    """A narrow rim stays. So does a part that the finger fades gently into, or that adjoins it a long way."""
    faint = (skin & (depth < FAINT)).astype(np.uint8)
    _, parts = cv2.connectedComponents(faint)
    joints = cv2.dilate((skin & (faint == 0)).astype(np.uint8), _square(3)) > 0
    nearby = cv2.dilate(depth, _square(2 * FADE // CELL + 1))
    for part in np.unique(parts[cv2.erode(faint, _square(WIDEST_RIM // CELL)) > 0]):
        joint = nearby[joints & (parts == part)]
        gentle = np.count_nonzero(joint < GENTLE) >= max(WIDEST_RIM / CELL, len(joint) / 2)
        if not gentle and CELL * len(joint) < LONG_JOINT:
            skin = skin & (parts != part)
    return skin


def _without_faint_patches(skin: Array, depth: Array) -> Array:
    _, patches = cv2.connectedComponents(skin.astype(np.uint8))
    return np.isin(patches, np.unique(patches[skin & (depth >= max(FAINT_PATCH * depth[skin].max(initial=0), FAINT))]))


def in_cells(picture: Array, cells: Array) -> Array:
    """Its mean over about three ridges."""
    return cv2.blur(cv2.resize(picture, cells.shape[::-1], interpolation=cv2.INTER_NEAREST), (7, 7))


def _square(side: int) -> Array:
    return np.ones((side, side), np.uint8)
