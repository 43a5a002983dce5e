"""Ridge endings and bifurcations, read off the network's peaks."""

import cv2
import numpy as np

from fingerdesk.analysis.network import CELL, CELL_CENTRE, Maps
from fingerdesk.model.prints import MINUTIA, Array

LOWEST_PEAK, DOUBTFUL_PEAK = 0.1, 0.2
AMPLE_MINUTIAE = 32  # doubtful ones are kept only to make up so many
MOST_MINUTIAE = 128


def find_minutiae(maps: Maps, mask: Array) -> Array:
    """`MINUTIA` records, the surest first."""
    peaks = (maps.heat == cv2.dilate(maps.heat, np.ones((3, 3), np.uint8))) & (maps.heat > LOWEST_PEAK) & mask
    count = np.clip((maps.heat[peaks] > DOUBTFUL_PEAK).sum(), AMPLE_MINUTIAE, MOST_MINUTIAE)
    surest = np.argsort(-maps.heat[peaks], kind="stable")[:count]
    rows, columns = (axis[surest] for axis in np.nonzero(peaks))
    minutiae = np.empty(len(rows), MINUTIA)
    minutiae["x"] = CELL * columns + CELL_CENTRE + maps.offset[rows, columns].real
    minutiae["y"] = CELL * rows + CELL_CENTRE + maps.offset[rows, columns].imag
    minutiae["angle"] = np.angle(maps.direction[rows, columns])
    minutiae["confidence"] = maps.heat[rows, columns]
    minutiae["bifurcation"] = maps.bifurcation[rows, columns]
    return minutiae
