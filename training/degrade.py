"""Turns a crop of an inked card into what live scanners see."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Field = NDArray[Any]

SIZE = 128  # px, the side of a crop
Y, X = np.mgrid[:SIZE, :SIZE].astype(np.float32)


@cache
def _noise_sheet(grain: float) -> Field:
    sheet = np.random.default_rng(round(grain * 10)).standard_normal((1536, 1536), np.float32)
    smooth = cv2.GaussianBlur(sheet, (0, 0), grain)
    return np.asarray(smooth / smooth.std())


def noise(rng: Generator, *grains: float) -> Field:
    """Unit-variance noise, smooth over one of `grains` (px)."""
    sheet = _noise_sheet(grains[rng.integers(len(grains))])
    x, y = rng.integers(len(sheet) - SIZE, size=2)
    return sheet[y : y + SIZE, x : x + SIZE]


def half_plane(rng: Generator, nearest: float, farthest: float) -> Field:
    """Signed distance (px) from a random line, positive on the crop centre's side."""
    angle = rng.uniform(0, 2 * np.pi)
    across = (X - SIZE / 2) * float(np.cos(angle)) + (Y - SIZE / 2) * float(np.sin(angle))
    return across + rng.uniform(nearest, farthest)


def creases(rng: Generator) -> Field:
    """1 along folds and scars, which do not touch the glass."""
    lines = np.zeros((SIZE, SIZE), np.float32)
    heading = rng.uniform(0, np.pi)
    for _ in range(rng.integers(1, 8)):
        angle = heading + rng.normal(0, 0.25) + (rng.random() < 0.25) * np.pi / 2
        reach = rng.uniform(15, 90) * np.array([np.cos(angle), np.sin(angle)])
        middle = rng.uniform(0, SIZE, 2)
        points = np.array([middle - reach, middle + rng.normal(0, 4, 2), middle + reach], np.int32)
        cv2.polylines(lines, [points], False, (1.0,), int(rng.choice([1, 1, 2, 2, 3, 4, 7])))
    return cv2.GaussianBlur(lines, (0, 0), 1.0)


def press(rng: Generator, relief: Field, contact: Field) -> Field:
    """Ink from 0 to 1, from ridge height (about +-1) and contact (0 to 1): dry, wet, worn or fine."""
    harshness = rng.random()
    moisture = rng.normal(0, 0.25 + 0.45 * harshness) + 0.45 * harshness * noise(rng, 12, 24)
    height = relief * (1 - 0.6 * harshness * np.clip(noise(rng, 8, 16), 0, 1)) + np.clip(moisture, -1.2, 1.15)
    height += rng.uniform(0, 0.25 + 0.65 * harshness) * noise(rng, 1, 1.5, 2.2)
    if rng.random() < 0.3:  # sweat pores
        height -= rng.uniform(1, 3) * np.clip(noise(rng, 1, 1.5) - 1.2, 0, 1)
    if rng.random() < 0.2:  # drops of sweat or flakes of skin
        height += rng.choice([-3, 3]).item() * np.clip(noise(rng, 2.2, 4) - rng.uniform(0.8, 1.8), 0, 1)
    if rng.random() < 0.4:
        height -= rng.uniform(1.5, 4) * creases(rng)
    height -= rng.uniform(0.5, 3) * (1 - contact)
    ink = 0.5 + 0.5 * np.tanh(rng.uniform(0.7, 3.0) * height)
    return ink * np.clip(contact * 3, 0, 1)


def scan(rng: Generator, ink: Field, residue: Field) -> tuple[NDArray[np.uint8], Field]:
    """The sensor's picture, and where it is inside the frame. `residue` is an earlier print's ink."""
    depth = np.exp(rng.uniform(np.log(45), np.log(255)))
    ink = ink * np.clip(1 + rng.uniform(0, 0.3) * noise(rng, 8, 16, 24), 0.25, 1.3)
    if rng.random() < 0.3:
        ink = np.maximum(ink, residue * rng.uniform(0.03, min(0.22, 30 / depth)))
    if rng.random() < 0.2:  # dust
        ink = np.maximum(ink, np.clip(noise(rng, 1, 1.5, 2.2) - rng.uniform(1.2, 2.8), 0, 1))
    grey = rng.uniform(depth, 275) - float(depth) * ink
    if rng.random() < 0.6:
        grey += rng.uniform(0, 14) * noise(rng, 12, 24)
    if rng.random() < 0.6:
        grey = cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.4, 1.5))
    if rng.random() < 0.7:
        grey += float(rng.uniform(0, 0.3) ** 2 * depth) * noise(rng, 0.3, 0.6, 1)
    if rng.random() < 0.1:  # a capacitive sensor's columns
        grey += rng.uniform(0, 4) * noise(rng, 0.3, 1)[0]
    framed = half_plane(rng, 0, 60) > 0 if rng.random() < 0.15 else np.ones_like(grey, bool)
    grey = np.where(framed, grey, rng.choice([0, 255, grey.mean()]))
    return np.clip(grey, 0, 255).astype(np.uint8), framed
