"""Finds the fingertips in a picture of several."""

from dataclasses import dataclass

import cv2
import numpy as np

from fingerdesk.analysis.contrast import local_contrast
from fingerdesk.analysis.ink import relative_ink
from fingerdesk.analysis.network import CELL, Maps, run_network
from fingerdesk.analysis.pose import find_pose
from fingerdesk.analysis.refusals import bend
from fingerdesk.analysis.singularities import cell_centres, find_singularities
from fingerdesk.model.prints import Array, Pixels

STRIP, OVERLAP = 1024, 64  # rows that the network sees at once, so that a page needs little memory
CLEAR_RIDGES = 0.56  # handwriting, text and the grain of paper are less clear
THINNEST = 52  # px from a patch's middle to its edge; a child's little finger has more
WAIST = 14  # px by which a patch must narrow for two fingers to be touching there
LEAST_BEND = 0.12  # the joints below a fingertip are flatter


@dataclass(frozen=True, eq=False)
class Tip:
    """A patch of skin whose ridges arch as a fingertip's do."""

    points: Array  # its cells' centres, as x + iy
    turn: complex  # of length 1; it is 1 when the ridges say that the fingertip points up
    weight: float  # larger for more skin and more bend

    @property
    def centre(self) -> complex:
        return complex(self.points.mean())

    def turned(self, turn: complex, shift: complex = 0) -> "Tip":
        return Tip(self.points * turn + shift, self.turn * turn, self.weight)


def find_tips(pixels: Pixels) -> list[Tip]:
    from skimage.measure import regionprops  # slow to import

    skin, orientation = _skin(pixels)
    tips = []
    for patch in regionprops(_patches(skin)):  # type: ignore[no-untyped-call]
        flow, mask = orientation[patch.slice], _trimmed(patch.image)
        if (arching := bend(flow[mask])) > LEAST_BEND:
            corner = CELL * complex(patch.bbox[1], patch.bbox[0])
            turn = find_pose(flow, mask, find_singularities(flow, mask)).turn
            tips.append(Tip(corner + cell_centres(mask.shape)[mask], turn, float(min(arching, 0.5) * mask.sum())))
    return tips


def _skin(pixels: Pixels) -> tuple[Array, Array]:
    """The cells with clear ridges, and the ridges' orientation."""
    contrast, ink, strips = local_contrast(pixels), relative_ink(pixels, several=True), []
    for top in range(0, len(pixels), STRIP):
        above = min(top, OVERLAP)
        rows = slice(top - above, top + STRIP + OVERLAP)
        maps = run_network(contrast[rows], ink[rows])
        kept = slice(above // CELL, (above + STRIP) // CELL)
        strips.append((_clear(maps)[kept], maps.orientation[kept]))
    skin, orientation = map(np.vstack, zip(*strips, strict=True))
    return skin, orientation


def _clear(maps: Maps) -> Array:
    sureness = cv2.resize(np.abs(maps.ridges), maps.foreground.shape[::-1], interpolation=cv2.INTER_AREA)
    return np.asarray((cv2.blur(sureness, (7, 7)) > CLEAR_RIDGES) & (maps.foreground > 0.5))


def _patches(skin: Array) -> Array:
    """A number for each patch's cells. Fingers that touch are parted where they narrow."""
    from skimage.morphology import h_maxima
    from skimage.segmentation import watershed

    solid: Array = np.pad(skin, 1).astype(np.uint8)
    outlines, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    holes = [one for one in outlines if cv2.contourArea(one) * CELL**2 < (4 * THINNEST) ** 2]  # scars, blots, punches
    for hole in holes:
        cv2.drawContours(solid, [hole], -1, (1,), cv2.FILLED)
    solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, _disc(THINNEST * 3 // 4))
    depth = np.rint(CELL * cv2.distanceTransform(solid, cv2.DIST_L2, 5)).astype(np.int32)
    peaks = h_maxima(depth, WAIST) & (depth >= THINNEST)  # type: ignore[no-untyped-call]
    _, seeds = cv2.connectedComponents(cv2.dilate(peaks.astype(np.uint8), _disc(THINNEST)))
    return np.asarray(watershed(-depth, seeds, mask=solid)[1:-1, 1:-1])  # type: ignore[no-untyped-call]


def _trimmed(patch: Array) -> Array:
    """Without the slivers of other prints that cling to it."""
    solid = np.pad(patch, 1).astype(np.uint8)
    depth = CELL * cv2.distanceTransform(solid, cv2.DIST_L2, 5).max()
    return np.asarray(cv2.morphologyEx(solid, cv2.MORPH_OPEN, _disc(0.6 * depth))[1:-1, 1:-1] > 0)


def _disc(radius: float) -> Array:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * int(radius / CELL) + 1,) * 2))
