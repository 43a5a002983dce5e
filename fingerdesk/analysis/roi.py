"""The region of interest: a square round the core."""

import cv2
import numpy as np

from fingerdesk.model.prints import Pixels

DEFAULT_ROI_SIZE = 128  # px
SMALLEST_ROI_SIZE = 32
LARGEST_ROI_SIZE = 320


def crop_roi(pixels: Pixels, centre: complex, size: int) -> Pixels:
    """`size` x `size` pixels, copied without resampling; white where the square leaves the image."""
    left, top = round(centre.real) - size // 2, round(centre.imag) - size // 2
    shift = np.array([[1, 0, -left], [0, 1, -top]], np.float32)
    return np.asarray(
        cv2.warpAffine(pixels, shift, (size, size), flags=cv2.INTER_NEAREST, borderValue=(255,)), np.uint8
    )
