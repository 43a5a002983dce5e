"""95% intervals, by resampling fingers: one finger's pairs err together, so pairs are not independent trials."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fingerdesk.evaluation.rates import STRICT_RATE, ErrorCurve, Pairs
from fingerdesk.model.prints import Array

RESAMPLES = 500
KEPT_IMPOSTORS = 10_000  # the highest so many count singly; as many again stand for the rest


class Interval(NamedTuple):
    low: float  # per cent
    high: float

    @classmethod
    def of(cls, shares: Array | list[float]) -> "Interval":
        return cls(*(100 * np.percentile(shares, [2.5, 97.5])).tolist())


def _draws(fingers: Array) -> Iterator[Array]:
    """How often each finger is drawn, by its number. The same every time."""
    rng, numbers = np.random.default_rng(0), np.unique(fingers)
    for _ in range(RESAMPLES):
        yield np.bincount(rng.choice(numbers, len(numbers)), minlength=fingers.max() + 1)


def share_interval(right: Array, fingers: Array) -> Interval:
    """Of the share of probes that are `right`; `fingers` are theirs."""
    return Interval.of([np.average(right, weights=drawn[fingers]) for drawn in _draws(fingers)])


def rate_intervals(mated: Pairs, impostors: Pairs, fingers: Array) -> tuple[Interval, Interval]:
    """Of the equal error rate, and of the misses at `STRICT_RATE`."""
    order = np.argsort(-impostors.scores)
    step = max(len(order) // KEPT_IMPOSTORS, 1)
    kept = impostors.where(np.append(order[:KEPT_IMPOSTORS], order[KEPT_IMPOSTORS::step]))
    stands_for = np.where(np.arange(len(kept.scores)) < KEPT_IMPOSTORS, 1, step)
    levels, ranks = np.unique(np.append(mated.scores, kept.scores), return_inverse=True)
    mated_ranks, impostor_ranks = np.split(ranks, [len(mated.scores)])
    rates = []
    for drawn in _draws(fingers):
        weights = drawn[fingers]
        mates = np.bincount(mated_ranks, weights[mated.first], len(levels))
        strangers = np.bincount(impostor_ranks, stands_for * weights[kept.first] * weights[kept.second], len(levels))
        if mates.any() and strangers.any():
            curve = ErrorCurve.of_counts(mates, strangers)
            rates.append((curve.equal_error_rate, curve.misses_at(STRICT_RATE)))
    equal, strict = np.transpose(rates)
    return Interval.of(equal), Interval.of(strict)
