"""A print's pictures with the finger centred and pointing up, for the methods that compare place with place."""

from dataclasses import dataclass

import cv2
import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.network import CELL
from fingerdesk.methods.frame import Frame
from fingerdesk.model.prints import Array

SIDE = 288  # px, the square that is cut into tiles
LEAST_SKIN = 0.8  # of a tile, for it to count

# A pose is found to within a few degrees and pixels, so a probe is tried at each of these turns and shifts too.
_SHIFTS = [0, *(14 * np.exp(2j * np.pi * np.arange(6) / 6)), -30j, 30j]
POSES = [
    (complex(np.exp(1j * np.radians(degrees))), complex(shift)) for degrees in (0, -7, 7, -14, 14) for shift in _SHIFTS
]


def upright_frame(analysis: Analysis, side: float, samples: int) -> Frame:
    return Frame.round(analysis.core, side, samples, analysis.pose.turn)


def stand_up(picture: Array, centre: complex, turn: complex, side: float, samples: int, step: float = 1) -> Array:
    """The square of `side` px about `centre`, as `samples` x `samples`. `picture` has a value every `step` px."""
    frame = Frame.round(centre, side, samples, turn)
    to_picture = Frame(Frame.of_cells(step).in_picture(frame.corner), frame.step / step).matrix
    return cv2.warpAffine(picture, to_picture, (samples, samples), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


@dataclass(frozen=True)
class Upright:
    planes: Array  # a value a cell: skin, the doubled-angle flow's two parts, and one more of the method's own
    centre: complex
    turn: complex

    @classmethod
    def of(cls, analysis: Analysis, mask: Array, orientation: Array, other: Array) -> "Upright":
        return cls(
            np.dstack([mask, orientation.real, orientation.imag, other]).astype(np.float32),
            analysis.core,
            analysis.pose.turn,
        )

    def views(self, samples: int, poses: int = 1) -> tuple[Array, Array, Array]:
        """Skin, flow and the other plane in the first so many `POSES`, each of shape (poses, samples, samples)."""
        turns = np.array([self.turn * turn for turn, _ in POSES[:poses]], np.complex64)
        centres = [self.centre + self.turn * shift for _, shift in POSES[:poses]]
        seen = np.array(
            [stand_up(self.planes, *pose, SIDE, samples, CELL) for pose in zip(centres, turns.tolist(), strict=True)]
        )
        return seen[..., 0], (seen[..., 1] + 1j * seen[..., 2]) * turns[:, None, None].conj() ** 2, seen[..., 3]


def tiles(pictures: Array, grid: int) -> Array:
    """(..., side, side) -> (..., grid * grid, tile, tile), row by row."""
    *rest, side, _ = pictures.shape
    size = side // grid
    return pictures.reshape(*rest, grid, size, grid, size).swapaxes(-3, -2).reshape(*rest, grid * grid, size, size)


def untiled(pieces: Array, grid: int) -> Array:
    size = pieces.shape[-1]
    return pieces.reshape(grid, grid, size, size).swapaxes(1, 2).reshape(grid * size, grid * size)


def on_skin(features: Array, mask: Array, grid: int, least: float = LEAST_SKIN) -> Array:
    """`features` of shape (poses, tiles, n), with NaN for the tiles that are off the skin."""
    return np.where(tiles(mask, grid).mean(axis=(-2, -1))[..., None] >= least, features, np.nan).astype(np.float32)
