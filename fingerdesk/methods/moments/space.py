"""A space in which invariants of very different sizes all count."""

from dataclasses import dataclass

import numpy as np

from fingerdesk.model.prints import Array


@dataclass(frozen=True)
class MomentSpace:
    """asinh(x / scale), standardized. Unlike sign(x) log|x|, it does not leap when a value changes sign."""

    scale: Array
    mean: Array
    deviation: Array

    @classmethod
    def fit(cls, vectors: Array) -> "MomentSpace":
        scale = np.median(np.abs(vectors), axis=0)
        scale = np.where(scale > 0, scale, 1)
        squeezed = np.arcsinh(vectors / scale)
        deviation = squeezed.std(axis=0)
        return cls(scale, squeezed.mean(axis=0), np.where(deviation > 1e-9, deviation, 1))

    def place(self, vectors: Array) -> Array:
        return np.asarray((np.arcsinh(vectors / self.scale) - self.mean) / self.deviation)


def closeness(distances: Array) -> Array:
    """A score from 100, for equal vectors, down towards 0."""
    return np.asarray(100 / (1 + distances))
