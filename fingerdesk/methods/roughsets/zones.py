"""Nine features of any picture of lines, from morphology and 3 x 3 zones."""

import cv2
import numpy as np

from fingerdesk.methods.upright import tiles
from fingerdesk.model.prints import Array

FEATURES = 9
LENGTH = 5  # px, of the line elements
# Level, falling, steep and rising; an outline counts by the weights of the elements that fit along it.
ELEMENTS = [np.ones((1, LENGTH)), np.eye(LENGTH), np.ones((LENGTH, 1)), np.eye(LENGTH)[::-1]]
WEIGHTS = 1, 2, 1, 0


def outline(ink: Array) -> Array:
    """The morphological gradient: the same for thick lines as for thin."""
    return cv2.morphologyEx(
        ink.astype(np.uint8), cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    )


def zone_features(ink: Array, seen: Array | None = None) -> Array:
    """For each zone, row by row, its weighted outline per 100 px that are `seen`. `ink` is square."""
    edges = outline(ink)
    weighted = sum(w * cv2.erode(edges, element.astype(np.uint8)) for w, element in zip(WEIGHTS, ELEMENTS, strict=True))
    seen = np.ones(ink.shape) if seen is None else seen
    return np.asarray(100 * tiles(weighted * seen, 3).sum(axis=(1, 2)) / (tiles(seen, 3).sum(axis=(1, 2)) + 1))
