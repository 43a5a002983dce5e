"""Spaces in which invariants of very different sizes all count."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from fingerdesk.methods.masked import evenly
from fingerdesk.model.prints import Array
from fingerdesk.runtime import resource

# What the typical values count for beside a gallery's own: so many impressions, and so many pairs of one finger's.
TYPICAL_IMPRESSIONS, TYPICAL_PAIRS = 10, 40
MOST_PAIRS = 5000
FARTHEST_MATES = 6.0  # mean squared typical spreads; a person's impressions further apart are of different fingers
REWEIGHTINGS = 3


class Typical(NamedTuple):
    """Of the ridge-flow picture, fitted by training/fit_moments.py."""

    weights: Array  # of its measures, ring by ring
    mean: Array  # of the `amplitudes`
    deviation: Array
    within: Array  # the covariance of their differences between impressions of one finger


@cache
def typical() -> Typical:
    return Typical(**{name: np.array(part) for name, part in json.loads(resource("moments.json").read_text()).items()})


def amplitudes(values: Array) -> Array:
    """Seven or twelve invariants, each brought to the first degree in the moments, so that its noise is even.

    The squares lose theirs to a root. The products of two complex moments keep their phase, and take the
    geometric mean of the two lengths.
    """
    found = np.array(values, float)
    count = found.shape[-1]
    for square in (place for place in (1, 2, 3, 8, 9) if place < count):
        found[..., square] = np.sqrt(found[..., square])
    for product, first, second, power in (4, 2, 3, 3), (5, 1, 3, 2), (6, 2, 3, 3), (10, 9, 8, 2), (11, 9, 8, 2):
        if product < count:
            found[..., product] /= np.sqrt(found[..., first] * found[..., second] ** (2 * power - 1)) + 1e-300
    return found


@dataclass(frozen=True)
class MomentSpace:
    squeeze: Callable[[Array], Array]  # brings the invariants to one scale
    mean: Array
    deviation: Array
    whitening: Array | None = None  # of standardized values; each axis stays as near its own invariant as it can

    @classmethod
    def fit(cls, vectors: Array) -> "MomentSpace":
        """asinh(x / scale), standardized. Unlike sign(x) log|x|, it does not leap when a value changes sign."""
        scale = np.median(np.abs(vectors), axis=0)
        scale = np.where(scale > 0, scale, 1)
        squeezed = np.arcsinh(vectors / scale)
        deviation = squeezed.std(axis=0)
        return cls(lambda x: np.arcsinh(x / scale), squeezed.mean(axis=0), np.where(deviation > 1e-9, deviation, 1))

    @classmethod
    def of_flow(cls, vectors: Array, persons: Array) -> "MomentSpace":
        """Amplitudes, whitened by their spread within a finger. With few vectors, or none, the typical one serves."""
        count, found, usual = vectors.shape[1], amplitudes(vectors), typical()
        weight = len(found) + TYPICAL_IMPRESSIONS
        mean = (found.sum(axis=0) + TYPICAL_IMPRESSIONS * usual.mean[:count]) / weight
        squares = ((found - mean) ** 2).sum(axis=0) + TYPICAL_IMPRESSIONS * usual.deviation[:count] ** 2
        deviation = np.sqrt(squares / weight)
        prior = usual.within[:count, :count] / np.outer(deviation, deviation)
        differences = mates_differences(found / deviation, persons)
        differences = differences[mean_squares(differences, prior) < FARTHEST_MATES]
        return cls(amplitudes, mean, deviation, whitening(robust_covariance(differences, prior, TYPICAL_PAIRS)))

    def standardized(self, vectors: Array) -> Array:
        return np.asarray((self.squeeze(vectors) - self.mean) / self.deviation)

    def place(self, vectors: Array) -> Array:
        """Where plain distances count."""
        standardized = self.standardized(vectors)
        return standardized if self.whitening is None else np.einsum("...i,ij", standardized, self.whitening)


def mates_differences(vectors: Array, persons: Array) -> Array:
    """From each vector to its person's next two."""
    order = np.argsort(persons, kind="stable")
    pairs = np.concatenate([np.column_stack([order[:-step], order[step:]]) for step in (1, 2)])
    pairs = pairs[persons[pairs[:, 0]] == persons[pairs[:, 1]]]
    first, second = pairs[evenly(len(pairs), MOST_PAIRS)].T
    return np.asarray(vectors[first] - vectors[second])


def mean_squares(differences: Array, covariance: Array) -> Array:
    """Mahalanobis's squared distance, per axis."""
    return np.asarray((differences @ np.linalg.inv(covariance) * differences).mean(axis=-1))


def robust_covariance(differences: Array, prior: Array, prior_pairs: float) -> Array:
    """A pair counts for less the further apart it is, as under Student's t, so that a misplaced core does little."""
    covariance = prior
    for _ in range(REWEIGHTINGS):
        weights = 1.5 / (0.5 + mean_squares(differences, covariance))
        covariance = ((differences.T * weights) @ differences + prior_pairs * prior) / (weights.sum() + prior_pairs)
    return covariance


def whitening(covariance: Array) -> Array:
    """ZCA-cor (Kessy, Lewin and Strimmer, 2018)."""
    deviation = np.sqrt(np.diag(covariance))
    sizes, axes = np.linalg.eigh(covariance / np.outer(deviation, deviation))
    return np.asarray((axes / np.sqrt(sizes)) @ axes.T / deviation[:, None])


def closeness(distances: Array) -> Array:
    """A score from 100, for equal vectors, down towards 0."""
    return np.asarray(100 / (1 + distances))
