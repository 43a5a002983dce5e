"""Deepika et al.'s steps before the moments: binarization, the ROI and wavelet enhancement."""

from typing import NamedTuple

import cv2
import numpy as np
import pywt

from fingerdesk.analysis.network import CELL
from fingerdesk.analysis.singularities import smooth
from fingerdesk.model.prints import Array, Pixels

BLOCK = 16  # px
LEAST_CERTAINTY = 0.2  # of a block's direction, for it to hold ridges
CLEANING = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))  # in cells
DETAIL_GAIN = 1.5
DIRECTION_SCALE = 7.0  # px


class Prepared(NamedTuple):
    binary: Array  # true between the ridges
    roi: Array  # a value a cell
    enhanced: Array  # from about 0 to 255
    directions: Array  # of the enhanced ridges, a doubled-angle vector a cell


def prepare(pixels: Pixels) -> Prepared:
    pixels = np.pad(pixels, [(0, -side % BLOCK) for side in pixels.shape], "edge")
    binary = binarize(pixels)
    roi = find_roi(binary, pixels)
    enhanced = enhance(pixels, roi)
    orientation = block_directions(enhanced)
    return Prepared(binary, roi, enhanced, orientation / np.maximum(np.abs(orientation), 0.3))


def binarize(pixels: Pixels) -> Array:
    """Against the mean of each pixel's block."""
    means = cv2.resize(pixels, None, fx=1 / BLOCK, fy=1 / BLOCK, interpolation=cv2.INTER_AREA)
    return np.asarray(pixels >= means.repeat(BLOCK, axis=0).repeat(BLOCK, axis=1))


def block_directions(picture: Array) -> Array:
    """Doubled-angle vectors, a cell each, whose length from 0 to 1 is their certainty."""
    picture = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 1)
    dx, dy = cv2.Sobel(picture, cv2.CV_32F, 1, 0), cv2.Sobel(picture, cv2.CV_32F, 0, 1)
    xx, yy, xy = (
        cv2.resize(p, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA) for p in (dx * dx, dy * dy, dx * dy)
    )
    energy = smooth(xx + yy, DIRECTION_SCALE).real
    return np.asarray(smooth(yy - xx - 2j * xy, DIRECTION_SCALE) / (energy + 0.02 * energy.max() + 1e-6))


def find_roi(binary: Array, pixels: Pixels) -> Array:
    """The cells with a clear direction, opened to drop specks and closed to fill holes.

    Binarizing makes lines of bare glass too, so the grey image must agree.
    """
    certain = (np.minimum(*np.abs([block_directions(binary), block_directions(pixels)])) > LEAST_CERTAINTY).astype(
        np.uint8
    )
    return np.asarray(
        cv2.morphologyEx(
            cv2.morphologyEx(certain, cv2.MORPH_OPEN, CLEANING[::2, ::2].copy()), cv2.MORPH_CLOSE, CLEANING
        )
        > 0
    )


def enhance(pixels: Pixels, roi: Array) -> Array:
    """One level of db10: the approximation is equalized over the ROI, and the details are strengthened."""
    approximation, details = pywt.dwt2(pixels.astype(np.float32), "db10", "periodization")
    inside = approximation[::2, ::2][roi]
    shares = np.linspace(0, 1, 65)
    levels = np.quantile(inside if len(inside) else approximation, shares)
    equalized = np.interp(approximation, levels, 2 * 255 * shares).astype(np.float32)  # the transform doubles its scale
    return np.asarray(pywt.idwt2((equalized, [DETAIL_GAIN * detail for detail in details]), "db10", "periodization"))
