"""Error rates from the scores of mated and impostor pairs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fingerdesk.model.prints import Array

STRICT_RATE = 1e-3  # of false matches, at which `fmr1000` counts the misses


class Pairs(NamedTuple):
    first: Array  # the images' places
    second: Array
    scores: Array

    def where(self, chosen: Array) -> "Pairs":
        return Pairs(*(part[chosen] for part in self))


@dataclass(frozen=True)
class ErrorCurve:
    """Shares from 0 to 1 at every threshold, lowest first. A pair passes when it scores the threshold or more."""

    false_matches: Array
    misses: Array

    @classmethod
    def of(cls, mated: Array, impostors: Array) -> "ErrorCurve":
        levels, ranks = np.unique(np.append(mated, impostors), return_inverse=True)
        return cls.of_counts(*(np.bincount(part, minlength=len(levels)) for part in np.split(ranks, [len(mated)])))

    @classmethod
    def of_counts(cls, mated: Array, impostors: Array) -> "ErrorCurve":
        """From how many pairs have each score, lowest first."""
        missed, refused = (np.append(0, np.cumsum(counts)) / counts.sum() for counts in (mated, impostors))
        return cls(1 - refused, missed)

    @property
    def equal_error_rate(self) -> float:
        """The mean of the two rates where they are closest."""
        closest = np.abs(self.false_matches - self.misses).argmin()
        return float(self.false_matches[closest] + self.misses[closest]) / 2

    def misses_at(self, false_matches: float) -> float:
        """The fewest misses with no more than this share of false matches."""
        return float(self.misses[self.false_matches <= false_matches + 1e-12].min())
