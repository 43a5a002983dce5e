"""Error rates from the scores of mated and impostor pairs."""

from dataclasses import dataclass

import numpy as np

from fingerdesk.model.prints import Array


@dataclass(frozen=True)
class ErrorCurve:
    """Shares from 0 to 1 at every threshold, lowest first. A pair passes when it scores the threshold or more."""

    false_matches: Array
    misses: Array

    @classmethod
    def of(cls, mated: Array, impostors: Array) -> "ErrorCurve":
        thresholds = np.append(np.unique(np.concatenate([mated, impostors])), np.inf)
        return cls(
            1 - np.searchsorted(np.sort(impostors), thresholds) / len(impostors),
            np.searchsorted(np.sort(mated), thresholds) / len(mated),
        )

    @property
    def equal_error_rate(self) -> float:
        """The mean of the two rates where they are closest."""
        closest = np.abs(self.false_matches - self.misses).argmin()
        return float(self.false_matches[closest] + self.misses[closest]) / 2

    def misses_at(self, false_matches: float) -> float:
        """The fewest misses with no more than this share of false matches."""
        return float(self.misses[self.false_matches <= false_matches + 1e-12].min())
