"""Cores and deltas: the points round which the ridge flow makes half a turn."""

from dataclasses import dataclass

import cv2
import numpy as np

from fingerdesk.analysis.network import CELL, CELL_CENTRE
from fingerdesk.model.prints import Array

SMOOTHING = 6.0  # px
EDGE_MARGIN = 8  # px of skin needed all round
SURROUNDINGS = 14.0  # px over which the flow's clarity is averaged
LEAST_CLARITY = 0.6


@dataclass(frozen=True)
class Singularities:
    cores: list[complex]
    deltas: list[complex]


def smooth(field: Array, deviation: float) -> Array:
    """Gaussian blur of a complex field of cells; `deviation` is in px."""
    planes = field.astype(np.complex64)[..., None].view(np.float32)
    return cv2.GaussianBlur(planes, (0, 0), deviation / CELL).view(np.complex64)[..., 0]


def cell_centres(shape: tuple[int, ...]) -> Array:
    rows, columns = np.indices(shape, np.float32)
    return np.asarray(CELL * (columns + 1j * rows) + CELL_CENTRE * (1 + 1j))


def find_singularities(orientation: Array, mask: Array, most: int = 2) -> Singularities:
    """By the Poincaré index round each corner where four cells meet; the `most` clearest of each kind."""
    field = smooth(orientation * mask, SMOOTHING)
    corners = [field[:-1, :-1], field[:-1, 1:], field[1:, 1:], field[1:, :-1]]
    turns = np.rint(sum(np.angle(corners[i] * corners[i - 1].conj()) for i in range(4)) / (2 * np.pi))
    reach = np.ones((2 * EDGE_MARGIN // CELL + 1,) * 2, np.uint8)
    inside = cv2.erode(mask.astype(np.uint8), reach, borderValue=(0,))
    clarity = (inside * smooth(np.abs(orientation) * mask, SURROUNDINGS).real)[:-1, :-1]
    places = cell_centres(turns.shape) + CELL / 2 * (1 + 1j)

    def clearest(index: int) -> list[complex]:
        found = (turns == index) & (clarity > LEAST_CLARITY)
        cells = np.argwhere(found)[np.argsort(-clarity[found])[:most]]
        return [complex(places[y, x]) + CELL * _zero_between(field[y : y + 2, x : x + 2]) for y, x in cells]

    return Singularities(cores=clearest(1), deltas=clearest(-1))


def _zero_between(corners: Array) -> complex:
    """Where the plane through a field's 2 x 2 values vanishes, in cells from their middle."""
    across, down, level = np.diff(corners, axis=1).mean(), np.diff(corners, axis=0).mean(), corners.mean()
    offset = np.linalg.lstsq([[across.real, down.real], [across.imag, down.imag]], [-level.real, -level.imag])[0]
    return complex(*offset.clip(-0.5, 0.5))
