"""Where the finger's reference point is, and how the finger is turned."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from fingerdesk.analysis.network import CELL, CELL_CENTRE
from fingerdesk.analysis.singularities import Singularities, cell_centres, smooth
from fingerdesk.model.prints import Array
from fingerdesk.runtime import resource

# Where an upright finger's flow is sampled, in px from its reference point.
GRID = (np.arange(-152, 153, 16) + 1j * np.arange(-168, 217, 16)[:, None]).ravel().astype(np.complex64)
TURNS = np.exp(2j * np.pi * np.arange(120) / 120).astype(np.complex64)
UPRIGHT_PREFERENCE = 0.06  # of agreement; settles prints, such as round whorls, that show no direction
BEND_SCALE = 16.0  # px over which an arch's bend is measured


@dataclass(frozen=True)
class Pose:
    point: complex  # the core nearest the fingertip, or the sharpest bend of an arch
    turn: complex  # of length 1; it is 1 when the fingertip points up


@cache
def _typical_orientations() -> Array:
    """Upright fingers' flows on `GRID`, fitted by training/fit_flows.py."""
    return np.asarray(np.load(resource("flows.npy")))


def find_pose(orientation: Array, mask: Array, singularities: Singularities) -> Pose:
    """Turn the print about each core until it looks most like a typical upright finger."""
    points = reference_candidates(orientation, mask, singularities)
    fits = [
        agreement(upright_orientation(orientation, mask, point, TURNS), _typical_orientations()).max(axis=1)
        for point in points
    ]
    turn = complex(TURNS[(np.max(fits, axis=0) + UPRIGHT_PREFERENCE * np.maximum(TURNS.real, 0)).argmax()])
    return Pose(min(points, key=lambda point: (point / turn).imag), turn)


def reference_candidates(orientation: Array, mask: Array, singularities: Singularities) -> list[complex]:
    return singularities.cores or [_sharpest_bend(orientation, mask)]


def upright_orientation(orientation: Array, mask: Array, point: complex, turns: Array, grid: Array = GRID) -> Array:
    """The flow on `grid`, a row for each turn that the finger might have; 0 off the skin."""
    cells = ((point - CELL_CENTRE * (1 + 1j) + turns[:, None] * grid) / CELL).astype(np.complex64)
    planes = (orientation * mask).astype(np.complex64)[..., None].view(np.float32)
    sampled = cv2.remap(planes, cells.real.copy(), cells.imag.copy(), cv2.INTER_LINEAR).view(np.complex64)[..., 0]
    return np.asarray(sampled * turns[:, None].conj() ** 2)


def agreement(orientations: Array, typical: Array) -> Array:
    """Of each flow with each typical one: the mean cosine, with a doubtful typical direction counting for less."""
    return np.asarray((orientations @ typical.conj().T).real / (np.abs(orientations).sum(axis=1, keepdims=True) + 10))


def _sharpest_bend(orientation: Array, mask: Array) -> complex:
    unit = orientation / np.maximum(np.abs(orientation), 1e-3)
    clarity = np.abs(orientation) * mask
    bend = (smooth(clarity, BEND_SCALE).real - np.abs(smooth(unit * clarity, BEND_SCALE))) * smooth(
        clarity, BEND_SCALE
    ).real
    weights = (np.maximum(bend, 0) / max(bend.max(), 1e-6)) ** 8
    centres = cell_centres(orientation.shape)
    weights *= np.abs(centres - centres.flat[bend.argmax()]) < 3 * BEND_SCALE
    return complex(np.average(centres, weights=weights + 1e-12))
