"""The network's input: a print freed from its sensor's brightness and contrast."""

import cv2
import numpy as np
from numpy.typing import NDArray

WINDOW = (25, 25)  # px, between two and three ridges
DEVIATION_FLOOR = 8.0  # grey levels; keeps sensor noise and old prints on the glass faint


def local_contrast(image: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The image minus its local mean, over its local deviation plus a floor. Ridges are negative."""
    detail = _detail(image)
    deviation = np.asarray(cv2.blur(np.abs(detail), WINDOW), np.float32)
    deviation += DEVIATION_FLOOR
    return np.divide(detail, deviation, out=detail)


def local_deviation(image: NDArray[np.uint8]) -> NDArray[np.float32]:
    """How far, in grey levels, ridges and valleys lie from their mean."""
    return np.asarray(cv2.blur(np.abs(_detail(image)), WINDOW), np.float32)


def _detail(image: NDArray[np.uint8]) -> NDArray[np.float32]:
    detail = image.astype(np.float32)
    detail -= cv2.boxFilter(image, cv2.CV_32F, WINDOW)
    return detail
