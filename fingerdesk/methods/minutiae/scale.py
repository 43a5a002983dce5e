"""The matcher's scores, and how high one must be.

A score is -10 log10 of the chance that two different fingers look this alike: 50 is 1 in 100,000.
"""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from fingerdesk.language import tr
from fingerdesk.methods.minutiae.evidence import EVIDENCE
from fingerdesk.model.prints import Array
from fingerdesk.runtime import resource

MEASURED_UP_TO = 50.0  # beyond it too few real impostors are left to count
# However well it agrees, a smaller overlap never makes a match, nor supports one.
LEAST_FIT = 3.5  # about five closely fitting pairs
LEAST_AREA = 80  # clear field samples, about 3.5 mm square
LOWEST_THRESHOLD = 50.0
STRANGERS_NAMED = 1e-3  # the most that searches may name, whatever the gallery's size
REVIEW_MARGIN = 10.0  # below the threshold, within which the verdict is `review`
SECOND_FINGER = 40.0  # with a first in the review band, this puts two different fingers 1,000 times past the threshold
SAME_FINGER = 40.0  # enough between a record's finger and new prints that are given as that finger
SAME_SITTING = 30.0  # enough between impressions that someone says are of one finger


# Chosen one at a time, for how much each adds to the fit.
PRODUCTS = {
    "missed": ("fit", "overlap", "steady", "curve", "missed"),
    "steady": ("area", "curve", "in_step", "flows"),
    "fit": ("cylinders", "overlap"),
    "flows": ("curve",),
    "minutiae": ("sure_minutiae",),
}
LOGS = {"fit": 0.1, "sure_fit": 0.1, "spacing": 0.001}  # with what keeps each from 0
FEW_SURE = 4.25  # `sure_minutiae` of two prints with about eight each


def terms(evidence: Array) -> Array:
    """The evidence, some logs and products, and last how rich the two prints are, by which the scale is levelled."""
    of = dict(zip(EVIDENCE, evidence.T, strict=True))
    return np.column_stack(
        [
            evidence,
            *(np.log(of[name] + least) for name, least in LOGS.items()),
            *(of[name] * of[other] for name, others in PRODUCTS.items() for other in others),
            np.maximum(of["sure_minutiae"] - FEW_SURE, 0),
        ]
    )


class Calibration(NamedTuple):
    """Fitted by training/fit_matcher.py."""

    weights: Array  # of the `terms`; their sum is a rating
    ratings: Array  # rising
    scores: Array  # at those ratings

    def score(self, evidence: Array) -> Array:
        return np.asarray(np.interp((terms(evidence) * self.weights).sum(axis=1), self.ratings, self.scores))


@cache
def _calibrations() -> dict[str, Calibration]:
    fitted = json.loads(resource("matcher.json").read_text())
    return {
        kind: Calibration(**{name: np.array(values) for name, values in parts.items()})
        for kind, parts in fitted.items()
    }


def scores_of(evidence: Array) -> Array:
    """Comparisons in which either print has no image have a calibration of their own."""
    fit, area = evidence[:, EVIDENCE.index("fit")], evidence[:, EVIDENCE.index("area")]
    scores = np.where(area > 0, _calibrations()["images"].score(evidence), _calibrations()["minutiae"].score(evidence))
    slight = (fit**2 < LEAST_FIT) | ((area > 0) & (area < np.log(LEAST_AREA)))
    return np.asarray(np.where(slight, np.minimum(scores, SECOND_FINGER - 1), scores) * (fit > 0))


def in_words(score: float) -> str:
    """How often two different fingers score so high. Beyond the measured tail, no figure is claimed."""
    if score >= MEASURED_UP_TO:
        return tr("under 1 in {0:,.0f}").format(10 ** (MEASURED_UP_TO / 10))
    return tr("about 1 in {0:,.0f}").format(float(f"{10 ** (max(score, 0) / 10):.1g}"))


def threshold(comparisons: int) -> float:
    """The score that makes a match in a search of so many impressions."""
    return max(LOWEST_THRESHOLD, float(10 * np.log10(max(comparisons, 1) / STRANGERS_NAMED)))
