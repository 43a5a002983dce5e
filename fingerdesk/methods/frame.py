"""Where a picture lies on its print."""

from typing import NamedTuple

import numpy as np

from fingerdesk.model.prints import Array


class Frame(NamedTuple):
    corner: complex = 0j  # its first pixel's centre
    step: complex = 1  # to the next pixel in its row

    @classmethod
    def of_cells(cls, side: float) -> "Frame":
        return cls((side - 1) / 2 * (1 + 1j), side)

    @classmethod
    def round(cls, centre: complex, side: float, samples: int, turn: complex = 1) -> "Frame":
        """A square of `side` px and so many samples across."""
        step = turn * side / samples
        return cls(centre - step * (samples - 1) / 2 * (1 + 1j), step)

    @property
    def matrix(self) -> Array:
        """`on_print`, for OpenCV."""
        return np.array(
            [[self.step.real, -self.step.imag, self.corner.real], [self.step.imag, self.step.real, self.corner.imag]],
            float,
        )

    def in_picture(self, point: complex) -> complex:
        return (point - self.corner) / self.step

    def on_print(self, point: complex) -> complex:
        return self.corner + self.step * point
