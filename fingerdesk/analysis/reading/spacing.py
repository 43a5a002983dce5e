"""The distance between ridges, measured without knowing the resolution."""

import cv2
import numpy as np

from fingerdesk.model.prints import Pixels

PATCH = 128  # px
PATCHES = 7
PERIODS = (3.0, 40.0)  # px, the range searched
LEAST_PROMINENCE = 12.0  # of a patch's strongest wave over the average one

_TAPER = np.outer(np.hanning(PATCH), np.hanning(PATCH)).astype(np.float32)
_FREQUENCY = np.hypot(*np.meshgrid(np.fft.rfftfreq(PATCH), np.fft.fftfreq(PATCH))).ravel()
_SEARCHED = np.flatnonzero((1 / PERIODS[1] < _FREQUENCY) & (1 / PERIODS[0] > _FREQUENCY))


def ridge_spacing(pixels: Pixels) -> float | None:
    """In pixels of the image as it is, from the spectrum of its busiest patches; None if it has no ridges."""
    rows, columns = (side // PATCH for side in pixels.shape)
    if not rows or not columns:
        return None
    top, left = (side % PATCH // 2 for side in pixels.shape)
    grid = pixels[top : top + rows * PATCH, left : left + columns * PATCH]
    patches = grid.reshape(rows, PATCH, columns, PATCH).swapaxes(1, 2).reshape(-1, PATCH, PATCH)
    busyness = [cv2.norm(patch[2:, 2:], patch[:-2, :-2], cv2.NORM_L1) for patch in patches]
    busiest = patches[np.argsort(busyness)[-PATCHES:]].astype(np.float32)
    spectra = np.fft.rfft2((busiest - busiest.mean(axis=(1, 2), keepdims=True)) * _TAPER)
    # Blotches of uneven pressure fall off with frequency; ridges do not.
    power = np.abs(spectra.reshape(len(spectra), -1)[:, _SEARCHED]) ** 2 * _FREQUENCY[_SEARCHED]
    periods = 1 / _FREQUENCY[_SEARCHED[power.argmax(axis=1)]][power.max(axis=1) > LEAST_PROMINENCE * power.mean(axis=1)]
    if not len(periods):
        return None
    spacing = float(np.median(periods))
    return spacing if (np.abs(np.log(periods / spacing)) < 0.25).sum() > len(busiest) / 2 else None
