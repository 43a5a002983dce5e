"""How much a print has to offer a matcher."""

import numpy as np

from fingerdesk.analysis.network import CELL, Maps
from fingerdesk.model.prints import Array

CLEAR_ORIENTATION = 0.7  # length of the flow vector where ridges can be followed
AMPLE_AREA = 260 * 260  # px², a flat finger well pressed
AMPLE_DETAIL = 20  # the minutiae's summed squared confidence; about 45 usual ones


def ridge_clarity(maps: Maps, mask: Array) -> float:
    """How surely the network tells ridge from valley, from 0 to 1."""
    return float(np.abs(maps.ridges[::2, ::2][mask]).mean())


def quality(maps: Maps, mask: Array, minutiae: Array) -> int:
    """0 to 100, from the ridges' clarity, their area and the number of sure minutiae."""
    clarity = np.clip((ridge_clarity(maps, mask) - 0.3) / 0.5, 0, 1)
    area = min((np.abs(maps.orientation[mask]) > CLEAR_ORIENTATION).sum() * CELL**2 / AMPLE_AREA, 1)
    detail = min((minutiae["confidence"] ** 2).sum() / AMPLE_DETAIL, 1)
    return round(100 * float(clarity * detail * np.sqrt(area)))
