"""One touch of a synthetic finger: placed, stretched, pressed and scanned a little differently each time."""

import cv2
import numpy as np
from numpy.random import Generator

from fingerdesk.model.prints import Array, Print
from fingerdesk.synthetic.finger import SyntheticFinger

WIDTH, HEIGHT = 360, 420  # px, the glass


def press(
    finger: SyntheticFinger, touch: int, *, pressure: float = 1.0, moisture: float = 0.0, shift: complex = 0
) -> Print:
    """The same `touch` gives the same print.

    `pressure` scales the area of contact; `moisture` runs from -1 (parched) to 1 (soaked);
    `shift` moves the finger, in px.
    """
    rng = np.random.default_rng([finger.seed, touch])
    y, x = np.mgrid[-HEIGHT // 2 : HEIGHT // 2, -WIDTH // 2 : WIDTH // 2]
    glass = ((x + 1j * y - shift - complex(*rng.normal(0, 8, 2))) * np.exp(1j * rng.normal(0, 0.12))).astype(
        np.complex64
    )
    mask = glass + complex(*rng.normal(0, 7, 2)) + 2 * (_blotches(rng, 150) + 1j * _blotches(rng, 150))
    mask += complex(*finger.relief.shape[::-1]) / 2
    relief = cv2.remap(finger.relief, mask.real.copy(), mask.imag.copy(), cv2.INTER_LINEAR)

    reach = np.sqrt(pressure) * rng.uniform(0.93, 1.05)
    outline = np.abs(glass.real / (142 * reach)) ** 2.3 + np.abs(glass.imag / (185 * reach)) ** 2.3
    contact = np.clip((1 - outline + 0.04 * _blotches(rng, 25)) * 4, 0, 1)
    wetness = 1.3 * moisture + rng.normal(0, 0.12) + 0.15 * _blotches(rng, 60)
    pores = np.clip(_blotches(rng, 3) - 1.4, 0, 1)
    height = relief + wetness + (0.25 + 0.3 * abs(moisture)) * _blotches(rng, 4) - 1.5 * pores - 1.5 * (1 - contact)
    ink = (0.5 + 0.5 * np.tanh(2 * height)) * np.minimum(3 * contact, 1) * (0.88 + 0.05 * _blotches(rng, 40))
    grey = cv2.GaussianBlur(248 - 230 * ink, (0, 0), 0.6) + rng.normal(0, 1.5, ink.shape)
    return Print(np.clip(grey, 0, 255).astype(np.uint8))


def _blotches(rng: Generator, size: int) -> Array:
    """Noise of about unit deviation, smooth over `size` px."""
    coarse = rng.standard_normal((HEIGHT // size + 2, WIDTH // size + 2), np.float32)
    return cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
