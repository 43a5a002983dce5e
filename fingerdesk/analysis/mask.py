"""Where the finger is in the picture."""

import cv2
import numpy as np

from fingerdesk.analysis.contrast import local_deviation
from fingerdesk.analysis.network import CELL, SIZE_STEP, Maps
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Array, Pixels

FAINTEST_TEXTURE = 0.13  # mean local contrast of a block; ridges about 3 grey levels deep
LARGEST_TEXTURE = 2000 * 2000  # px², ten centimetres square
RESIDUE_SHARE = 0.2  # of the finger's local deviation, below which ridges are residue
FAINTEST_PRINT = 4  # grey levels of local deviation; anything fainter is residue alone
SMALLEST_PATCH = 0.15  # of the largest; smaller patches are dirt or an earlier print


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


def find_mask(maps: Maps, pixels: Pixels) -> Array:
    """True for the cells on the finger. The network also finds earlier prints on the glass; they are fainter."""
    foreground = maps.foreground > 0.5
    if foreground.any():
        strength = cv2.blur(cv2.resize(local_deviation(pixels), foreground.shape[::-1]), (7, 7))
        strongest = np.percentile(strength[foreground], 90)
        foreground &= (strength > RESIDUE_SHARE * strongest) & (strongest > FAINTEST_PRINT)
    _, patches, statistics, _ = cv2.connectedComponentsWithStats(foreground.astype(np.uint8))
    areas = statistics[:, cv2.CC_STAT_AREA] * CELL**2
    areas[0] = 0  # the background
    return np.asarray((areas > SMALLEST_PATCH * areas.max())[patches])
