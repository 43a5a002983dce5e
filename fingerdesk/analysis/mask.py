"""Where the finger is in the picture."""

import cv2
import numpy as np

from fingerdesk.analysis.network import CELL, SIZE_STEP, Maps
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Array

FAINTEST_TEXTURE = 0.13  # mean local contrast of a block; ridges about 3 grey levels deep
LARGEST_TEXTURE = 2000 * 2000  # px², ten centimetres square
TRACE_SHARE = 0.55  # of the darkest patch's ink
FAINTEST_PRINT = 1 / 3  # mean local contrast; ridges about 12 grey levels deep
SMALLEST_PATCH = 0.15  # of the largest; smaller patches are dirt or an earlier print
WIDEST_SLIVER = 0.4  # likewise, for one that the image's edge cuts off: on a card, that is the next finger


def textured_box(contrast: Array) -> tuple[slice, slice]:
    """The rows and columns worth showing to the network."""
    blocks = cv2.blur(np.abs(contrast), (SIZE_STEP, SIZE_STEP))[
        SIZE_STEP // 2 :: SIZE_STEP, SIZE_STEP // 2 :: SIZE_STEP
    ]
    textured: Array = (blocks > FAINTEST_TEXTURE).astype(np.uint8)
    if textured.size:
        textured = cv2.morphologyEx(textured, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    if not textured.any():
        raise UnusablePrint("blank-image", tr("The image is blank. Put a finger on the glass, or choose another file."))
    x, y, width, height = (SIZE_STEP * value for value in cv2.boundingRect(textured))
    if width * height > LARGEST_TEXTURE:
        raise UnusablePrint(
            "several-prints", tr("The image holds more than one finger's worth of detail. Crop it to one print.")
        )
    return slice(max(y - SIZE_STEP, 0), y + height + SIZE_STEP), slice(max(x - SIZE_STEP, 0), x + width + SIZE_STEP)


def find_mask(maps: Maps, contrast: Array, ink: Array) -> Array:
    """True for the cells on the finger. The network leaves out most traces; any other is a fainter patch."""
    count, patches, statistics, _ = cv2.connectedComponentsWithStats((maps.foreground > 0.5).astype(np.uint8))
    areas = statistics[:, cv2.CC_STAT_AREA]
    if count == 1:
        return np.zeros(patches.shape, bool)

    def highest(picture: Array) -> Array:
        cells = cv2.blur(cv2.resize(picture, patches.shape[::-1], interpolation=cv2.INTER_NEAREST), (7, 7))
        return np.array([np.percentile(cells[patches == patch], 90) for patch in large])

    corners, sizes = statistics[1:, :2], statistics[1:, 2:4]
    cut_off = ((corners == 0) | (CELL * (corners + sizes + 1) >= ink.shape[::-1])).any(axis=1)
    large = np.flatnonzero(areas[1:] > np.where(cut_off, WIDEST_SLIVER, SMALLEST_PATCH) * areas[1:].max()) + 1
    darkness, texture = highest(ink), highest(np.abs(contrast))
    return np.isin(patches, large[(darkness > TRACE_SHARE * darkness.max()) & (texture > FAINTEST_PRINT)])
