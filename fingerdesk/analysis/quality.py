"""How much a print has to offer a matcher."""

import numpy as np

from fingerdesk.analysis.network import CELL, Maps
from fingerdesk.prints import Array, UnusablePrint

CLEAR_FLOW = 0.7  # length of the flow vector where ridges can be followed
SMALLEST_CLEAR_AREA = 90 * 90  # px²
NARROWEST_SKIN = 64  # px, about seven ridges
FEWEST_MINUTIAE = 4
LEAST_BEND = 0.005  # 1 - coherence of the whole flow; straight stripes have none
AMPLE_AREA = 250 * 250  # px², a flat finger well pressed
AMPLE_MINUTIAE = 25  # sure ones


def refuse_non_fingers(maps: Maps, mask: Array, minutiae: Array) -> None:
    """Raise for pictures that could match nobody. A merely poor print passes."""
    clear = maps.flow[mask & (np.abs(maps.flow) > CLEAR_FLOW)]
    clear_area = len(clear) * CELL**2
    if clear_area < SMALLEST_CLEAR_AREA and len(clear) <= mask.sum() / 2:
        raise UnusablePrint("No ridges can be seen in the image. Clean the glass and take the print again.")
    if clear_area < SMALLEST_CLEAR_AREA or _width(mask) < NARROWEST_SKIN:
        raise UnusablePrint("Too little of the finger is in the image. Lay it flat on the middle of the glass.")
    if len(minutiae) < FEWEST_MINUTIAE or 1 - abs(clear.sum()) / np.abs(clear).sum() < LEAST_BEND:
        raise UnusablePrint("The lines in the image do not bend and branch like a finger's. Take the print again.")


def _width(mask: Array) -> float:
    """Of a band with the mask's narrowest spread, in px."""
    return float(CELL * np.sqrt(12 * max(np.linalg.eigvalsh(np.cov(np.nonzero(mask)))[0], 0)))


def ridge_clarity(maps: Maps, mask: Array) -> float:
    """How surely the network tells ridge from valley, from 0 to 1."""
    return float(np.abs(maps.ridges[::2, ::2][mask]).mean())


def quality(maps: Maps, mask: Array, minutiae: Array) -> int:
    """0 to 100, from the ridges' clarity, their area and the number of sure minutiae."""
    clarity = np.clip((ridge_clarity(maps, mask) - 0.3) / 0.5, 0, 1)
    area = min((np.abs(maps.flow[mask]) > CLEAR_FLOW).sum() * CELL**2 / AMPLE_AREA, 1)
    detail = min((minutiae["confidence"] ** 2).sum() / (0.5 * AMPLE_MINUTIAE), 1)
    return round(100 * float(clarity * np.sqrt(area * detail)))
