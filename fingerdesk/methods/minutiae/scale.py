"""The matcher's scores, and how high one must be.

A score is -10 log10 of the chance that two different fingers look this alike: 50 is 1 in 100,000.
"""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from fingerdesk.prints import Array
from fingerdesk.runtime import resource

LOWEST_THRESHOLD = 50.0
STRANGERS_NAMED = 1e-3  # the most that searches may name, whatever the gallery's size
REVIEW_MARGIN = 10.0  # below the threshold, within which the verdict is `review`
SECOND_FINGER = 40.0  # with a first in the review band, this puts two different fingers 1,000 times past the threshold
SAME_SITTING = 30.0  # enough between impressions that someone says are of one finger


class Calibration(NamedTuple):
    """Fitted by training/fit_matcher.py."""

    weights: Array  # of the evidence; their sum is a rating
    ratings: Array  # rising
    scores: Array  # at those ratings

    def score(self, ratings: Array) -> Array:
        return np.asarray(np.interp(ratings, self.ratings, self.scores))


@cache
def calibration() -> Calibration:
    return Calibration(
        **{name: np.array(values) for name, values in json.loads(resource("matcher.json").read_text()).items()}
    )


def threshold(comparisons: int) -> float:
    """The score that makes a match in a search of so many impressions."""
    return max(LOWEST_THRESHOLD, float(10 * np.log10(max(comparisons, 1) / STRANGERS_NAMED)))
