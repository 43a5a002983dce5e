"""Pictures that could match nobody, or more than one finger. A merely poor print passes."""

import cv2
import numpy as np

from fingerdesk.analysis.network import CELL, Maps
from fingerdesk.analysis.quality import CLEAR_ORIENTATION, ridge_clarity
from fingerdesk.analysis.singularities import find_singularities
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Array

SMALLEST_CLEAR_AREA = 90 * 90  # px²
LEAST_CLARITY = 0.4  # the network guesses at ridges even in noise, with less
NARROWEST_SKIN = 64  # px, about seven ridges
FEWEST_MINUTIAE = 4
LEAST_BEND = 0.005  # 1 - the coherence of the flow; straight stripes have none
FINGERTIP_AREA, FINGERTIP_BEND = 160 * 160, 0.2  # the joint below a fingertip is as large, but flatter
FINGERS_APART = 230  # px between two fingers' centres or cores
WIDE_SKIN = 520  # px; one flat finger is seldom so long
LARGEST_SKIN = 1000 * 1000  # px²; a rolled thumb with its next joint has less
CORE_DEPTH = 70  # px inside the skin


def refuse_unless_one_finger(maps: Maps, mask: Array, minutiae: Array) -> None:
    clear = maps.orientation[mask & (np.abs(maps.orientation) > CLEAR_ORIENTATION)]
    clear_area = len(clear) * CELL**2
    if (clear_area < SMALLEST_CLEAR_AREA and len(clear) <= mask.sum() / 2) or ridge_clarity(maps, mask) < LEAST_CLARITY:
        raise UnusablePrint(
            "no-ridges", tr("No ridges can be seen in the image. Clean the glass and take the print again.")
        )
    if clear_area < SMALLEST_CLEAR_AREA or (extent := _extent(mask))[0] < NARROWEST_SKIN:
        raise UnusablePrint(
            "too-little-finger", tr("Too little of the finger is in the image. Lay it flat on the middle of the glass.")
        )
    if len(minutiae) < FEWEST_MINUTIAE or bend(clear) < LEAST_BEND:
        raise UnusablePrint(
            "not-a-fingerprint",
            tr("The lines in the image do not bend and branch like a finger's. Take the print again."),
        )
    if (
        clear_area > LARGEST_SKIN
        or _apart(_fingertips(maps, mask))
        or (extent[1] > WIDE_SKIN and _apart(_cores(maps, mask)))
    ):
        raise UnusablePrint(
            "several-prints",
            tr("The image holds several prints. Say which slap it is, or save each print in a file of its own."),
        )


def _extent(mask: Array) -> Array:
    """The sides, in px and shorter first, of a rectangle with the mask's spread."""
    moments = cv2.moments(mask.astype(np.uint8))
    spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / moments["m00"]
    return np.asarray(CELL * np.sqrt(12 * np.maximum(np.linalg.eigvalsh(spread), 0)))


def bend(orientation: Array) -> float:
    """From 0, where the ridges are all parallel, to 1."""
    return float(1 - abs(orientation.sum()) / np.abs(orientation).sum())


def _fingertips(maps: Maps, mask: Array) -> list[complex]:
    _, patches, statistics, centres = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    large = np.flatnonzero(statistics[1:, cv2.CC_STAT_AREA] * CELL**2 > FINGERTIP_AREA) + 1
    return [
        CELL * complex(*centres[patch]) for patch in large if bend(maps.orientation[patches == patch]) > FINGERTIP_BEND
    ]


def _cores(maps: Maps, mask: Array) -> list[complex]:
    """For fingers that touch, and so make one patch. A rolled finger's edges have false cores."""
    depth = CELL * cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    cores = find_singularities(maps.orientation, mask, most=8).cores
    return [core for core in cores if depth[int(core.imag) // CELL, int(core.real) // CELL] > CORE_DEPTH]


def _apart(points: list[complex]) -> bool:
    return any(abs(a - b) > FINGERS_APART for a in points for b in points)
