"""Distances between sets of tiles, some of which are missing."""

from dataclasses import dataclass

import numpy as np

from fingerdesk.model.prints import Array


@dataclass(frozen=True)
class Tiled:
    """Rows of tiles' features, laid out so that comparing many with many is three matrix products."""

    values: Array  # (rows, tiles * features), 0 where missing
    present: Array  # (rows, tiles)
    squares: Array  # (rows, tiles)

    @classmethod
    def of(cls, features: Array) -> "Tiled":
        """`features` has the shape (rows, tiles, n), and NaN throughout a missing tile. It is overwritten."""
        missing = np.isnan(features[..., 0])
        features[missing] = 0
        squares = np.einsum("rtn,rtn->rt", features, features)
        return cls(features.reshape(len(features), -1), (~missing).astype(np.float32), squares)

    def squared_distances(self, other: "Tiled") -> Array:
        """Summed over the tiles that both have, of shape (these rows, the other's rows)."""
        lengths = self.squares @ other.present.T + self.present @ other.squares.T
        return np.asarray(np.maximum(lengths - 2 * (self.values @ other.values.T), 0))


def masked_mean(features: Array, prior: Array | float, prior_weight: float) -> Array:
    """Over the first axis, ignoring NaN, and leaning to `prior` where there is little to go by."""
    counts = (~np.isnan(features)).sum(axis=0)
    return np.asarray((np.nansum(features, axis=0) + prior_weight * prior) / (counts + prior_weight), np.float32)


def evenly(count: int, most: int) -> Array:
    """At most so many row numbers, evenly spread: enough to fit a model on."""
    return np.arange(0, count, max(-(-count // most), 1))
