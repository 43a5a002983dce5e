"""Turns a clean print, or a crop of one, into what live scanners see of worn fingers on a used glass."""

from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from fingerdesk.analysis.ink import ridge_depths

Field = NDArray[Any]


@cache
def _noise_sheet(grain: float) -> Field:
    sheet = np.random.default_rng(round(grain * 10)).standard_normal((1536, 1536), np.float32)
    smooth = cv2.GaussianBlur(sheet, (0, 0), grain)
    return np.asarray(smooth / smooth.std())


@cache
def places(shape: tuple[int, ...]) -> Field:
    """Of each pixel, as x + iy from the middle."""
    y, x = np.indices(shape)
    return np.asarray(x - shape[1] / 2 + 1j * (y - shape[0] / 2), np.complex64)


class Scan(NamedTuple):
    pixels: NDArray[np.uint8]
    glass: Field  # its grey where nothing touches
    depth: float  # of the finger's ridges, in grey levels
    framed: Field  # true inside the sensor's outline


class Wear:
    """Random faults, on pictures of one shape. Ink runs from 0 to 1."""

    def __init__(self, rng: Generator, shape: tuple[int, ...]) -> None:
        self.rng, self.shape, self.between = rng, shape, rng.uniform

    def sometimes(self, share: float) -> bool:
        return self.rng.random() < share

    def noise(self, *grains: float) -> Field:
        """Unit-variance noise, smooth over one of `grains` (px)."""
        sheet = _noise_sheet(grains[self.rng.integers(len(grains))])
        y, x = self.rng.integers(np.subtract(sheet.shape, self.shape))
        return sheet[y : y + self.shape[0], x : x + self.shape[1]]

    def _turned(self, centre: complex = 0) -> Field:
        return np.asarray((places(self.shape) - centre) * complex(np.exp(1j * self.between(0, 2 * np.pi))))

    def half_plane(self, nearest: float, farthest: float) -> Field:
        """Signed distance (px) from a random line, positive on the middle's side."""
        return np.asarray(self._turned().real + self.between(nearest, farthest))

    def touch(self, radius: float, centre: complex) -> Field:
        """Contact, from 0 to 1, of a round or long part of the finger: its pad, tip or side."""
        z = self._turned(centre)
        inside = radius - np.hypot(z.real, z.imag * self.between(0.6, 1)) + self.between(2, 9) * self.noise(8, 12, 24)
        return np.asarray(np.clip(0.5 + inside / self.between(4, 40), 0, 1))

    def lines(self, count: int, widths: list[int]) -> Field:
        """1 along folds, scars or scratches."""
        lines, rng = np.zeros(self.shape, np.float32), self.rng
        heading = self.between(0, np.pi)
        for _ in range(rng.integers(1, round(count * (lines.size / 128**2) ** 0.75) + 1)):
            angle = heading + rng.normal(0, 0.25) + self.sometimes(0.25) * np.pi / 2
            reach = self.between(15, 90) * np.array([np.cos(angle), np.sin(angle)])
            middle = self.between(0, self.shape[::-1])
            points = np.array([middle - reach, middle + rng.normal(0, 4, 2), middle + reach], np.int32)
            cv2.polylines(lines, [points], False, (1.0,), int(rng.choice(widths)))
        return cv2.GaussianBlur(lines, (0, 0), self.between(0.5, 1.2))

    def press(self, relief: Field, contact: Field) -> Field:
        """Ink, from ridge height (about +-1) and contact (0 to 1): fine, worn, parched or flooded."""
        between, noise, sometimes = self.between, self.noise, self.sometimes
        harshness, skin = self.rng.random(), self.rng.choice(["usual", "parched", "flooded"], p=[0.6, 0.22, 0.18])
        moisture = self.rng.normal(0, 0.25 + 0.45 * harshness) + 0.45 * harshness * noise(12, 24)
        if skin == "parched":  # only the highest points touch
            moisture = between(-1.15, -0.4) + 0.4 * harshness * noise(12, 16, 24)
        if skin == "flooded":  # the valleys fill, and the narrowest close
            relief = relief + between(0, 1) * (cv2.dilate(relief, np.ones((3, 3), np.uint8)) - relief)
            moisture = between(0.3, 1.15) + 0.4 * harshness * noise(12, 16, 24)
        height = relief * (1 - 0.6 * harshness * np.clip(noise(8, 16), 0, 1)) + np.clip(moisture, -1.25, 1.2)
        height += between(0, 0.25 + 0.65 * harshness) * noise(1, 1.5, 2.2)
        if sometimes(0.3):  # sweat pores
            height -= between(1, 3) * np.clip(noise(1, 1.5) - 1.2, 0, 1)
        if sometimes(0.2):  # drops of sweat or flakes of skin
            height += self.rng.choice([-3, 3]).item() * np.clip(noise(2.2, 4) - between(0.8, 1.8), 0, 1)
        if sometimes(0.4):
            height -= between(1.5, 5) * self.lines(7, [1, 1, 2, 2, 3, 4, 5, 7])
        height -= between(0, 3) * (1 - contact)
        height *= between(0.7, 3.0)
        ink = 0.5 + 0.5 * (np.tanh(height) if sometimes(0.6) else np.clip(0.7 * height, -1, 1))
        return np.asarray(ink * np.clip(contact * between(1, 3), 0, 1))

    def trace(self, relief: Field, skin: Field) -> Field:
        """What an earlier finger left: whole, beaded or partly wiped."""
        left = 0.5 + 0.5 * np.tanh(self.between(1, 2.5) * (relief + self.between(-0.5, 0.3)))
        if self.sometimes(0.4):
            left *= np.clip(1 + self.between(0.3, 1) * self.noise(1.5, 8, 24), 0, 1)
        return np.asarray(left * skin)

    def scan(self, ink: Field, trace: Field, ridge_depth: float) -> Scan:
        """The sensor's picture of a finger, whose ridges have about so much ink, over a trace."""
        between, noise, sometimes = self.between, self.noise, self.sometimes
        depth = float(np.exp(between(np.log(45 if sometimes(0.6) else 150), np.log(255))))
        ink = ink * np.clip(1 + between(0, 0.3) * noise(8, 16, 24), 0.25, 1.3)
        ink = np.maximum(ink, trace) if sometimes(0.5) else ink + trace * (1 - ink)
        if sometimes(0.2):  # dust
            ink = np.maximum(ink, np.clip(noise(1, 1.5, 2.2) - between(1.2, 2.8), 0, 1))
        if sometimes(0.15):  # stains and scratches on the prism
            marks = np.clip(noise(8, 12) - between(0.5, 1.8), 0, 1) if sometimes(0.6) else self.lines(2, [1, 2, 3])
            ink += between(0.15, 0.7) * marks * (1 - 0.7 * ink)
        glass = np.full(self.shape, between(depth, 275), np.float32)
        grey = glass - depth * ink
        if sometimes(0.5):
            grey += between(0, 14) * noise(12, 24)
        if sometimes(0.65):
            grey = cv2.GaussianBlur(grey, (0, 0), between(0.4, 1.4))
        if sometimes(0.75):
            grey += between(0, 0.27) ** 2 * depth * noise(0.3, 0.3, 0.6, 1)
        if sometimes(0.2):  # a capacitive sensor's columns, or a camera's scan lines
            rows = sometimes(0.5)
            stripes = noise(0.3, 1)[:, :1] if rows else noise(0.3, 1)[:1]
            if sometimes(0.4):
                along = places(self.shape).imag[:, :1] if rows else places(self.shape).real[:1]
                stripes = np.sin(along * between(0.4, np.pi))
            grey += between(0, 6) * stripes
        framed = (
            self.half_plane(min(self.shape) / 2 - 64, min(self.shape) / 2 - 4) > 0
            if sometimes(0.12)
            else np.ones(self.shape, bool)
        )
        grey = np.where(framed, grey, self.rng.choice([0, 255, 255, grey.mean()]).item())
        return Scan(np.clip(grey, 0, 255).astype(np.uint8), glass, 0.9 * depth * ridge_depth, framed)


def relief_of(contrast: Field) -> Field:
    """Ridge height, from a print's `local_contrast`."""
    return np.asarray(np.clip(-1.1 * contrast, -1.6, 1.6))


def ridge_depth(ink: Field) -> float:
    """The ink of the darkest patch's ridges."""
    return float(ridge_depths((255 * ink).astype(np.uint8)).max()) / 255
