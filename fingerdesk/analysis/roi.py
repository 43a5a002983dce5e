"""The region of interest: a square round the core."""

import cv2
import numpy as np

from fingerdesk.model.prints import Pixels

SMALLEST_ROI_SIZE = 32  # px
LARGEST_ROI_SIZE = 320


def roi_corner(centre: complex, size: int) -> complex:
    """The square's first pixel."""
    return complex(round(centre.real) - size // 2, round(centre.imag) - size // 2)


def crop_roi(pixels: Pixels, centre: complex, size: int) -> Pixels:
    """`size` x `size` pixels, copied without resampling; white where the square leaves the image."""
    corner = roi_corner(centre, size)
    shift = np.array([[1, 0, -corner.real], [0, 1, -corner.imag]], np.float32)
    return np.asarray(
        cv2.warpAffine(pixels, shift, (size, size), flags=cv2.INTER_NEAREST, borderValue=(255,)), np.uint8
    )
