"""Where the finger is in the picture."""

import cv2
import numpy as np

from fingerdesk.analysis.network import CELL, SIZE_STEP, Maps
from fingerdesk.analysis.traces import in_cells, without_traces
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Array

FAINTEST_TEXTURE = 0.13  # mean local contrast of a block; ridges about 3 grey levels deep
LARGEST_TEXTURE = 2000 * 2000  # px², ten centimetres square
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
    """True for the cells on the finger."""
    skin = without_traces(maps.foreground > 0.5, ink)
    count, patches, statistics, _ = cv2.connectedComponentsWithStats(skin.astype(np.uint8))
    if count == 1 or np.mean(in_cells(np.abs(contrast), skin)[skin] > FAINTEST_PRINT) < 0.1:
        return np.zeros_like(skin)
    corners, sizes, areas = statistics[1:, :2], statistics[1:, 2:4], statistics[1:, cv2.CC_STAT_AREA]
    cut_off = ((corners == 0) | (CELL * (corners + sizes + 1) >= ink.shape[::-1])).any(axis=1)
    kept = np.append(False, areas > np.where(cut_off, WIDEST_SLIVER, SMALLEST_PATCH) * areas.max())
    return kept[np.asarray(patches, np.int32)]
