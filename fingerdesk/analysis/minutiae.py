"""Ridge endings and bifurcations, read off the network's peaks."""

import cv2
import numpy as np

from fingerdesk.analysis.network import CELL, CELL_CENTRE, Maps
from fingerdesk.model.prints import MINUTIA, Array

LOWEST_PEAK = 0.2
MOST_MINUTIAE = 128


def find_minutiae(maps: Maps, mask: Array) -> Array:
    """`MINUTIA` records, the surest first."""
    peaks = (maps.heat == cv2.dilate(maps.heat, np.ones((3, 3), np.uint8))) & (maps.heat > LOWEST_PEAK) & mask
    surest = np.argsort(-maps.heat[peaks], kind="stable")[:MOST_MINUTIAE]
    rows, columns = (axis[surest] for axis in np.nonzero(peaks))
    minutiae = np.empty(len(rows), MINUTIA)
    minutiae["x"] = CELL * columns + CELL_CENTRE + maps.offset[rows, columns].real
    minutiae["y"] = CELL * rows + CELL_CENTRE + maps.offset[rows, columns].imag
    minutiae["angle"] = np.angle(maps.direction[rows, columns])
    minutiae["confidence"] = maps.heat[rows, columns]
    minutiae["bifurcation"] = maps.bifurcation[rows, columns]
    return minutiae
