"""Fit the weights of the matcher's evidence, and the scale from its ratings to false-match probabilities.

python -m training.fit_matcher resources/matcher.json FOLDER...

It prints each folder's error rates under weights fitted on the other folders alone.
"""

import argparse
import json
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fingerdesk.evaluation.rates import ErrorCurve
from fingerdesk.methods.minutiae.compare import best_alignment
from fingerdesk.methods.minutiae.evidence import EVIDENCE
from fingerdesk.methods.minutiae.template import unpack
from fingerdesk.prints import Array
from fingerdesk.runtime import in_parallel
from training.samples import packed_templates, synthetic_templates

RIDGE = 1.0  # the penalty on standardized weights
MEASURED = np.arange(0, 36, 5)  # scores read off the impostors' ratings; beyond them the tail is extrapolated
TAIL_FROM = 20  # the score from which the tail's slope is measured
HIGHEST_SCORE = 1000


class Pairs(NamedTuple):
    evidence: Array  # a row a pair; NaN where the prints could not be aligned
    mated: Array

    def ratings(self, weights: Array) -> Array:
        return np.nan_to_num(self.evidence @ weights, nan=-1e3)


def compare_all(templates: list[bytes], fingers: Array, weights: Array) -> Pairs:
    def row(first: int) -> Array:
        found = np.full((len(templates) - first - 1, len(weights)), np.nan)
        for place, other in enumerate(templates[first + 1 :]):
            a, b = sorted([templates[first], other])
            if a and len(evidence := best_alignment(unpack(a), unpack(b), weights)[1]):
                found[place] = evidence
        return found

    mated = np.array([a == b for a, b in combinations(fingers, 2)])
    return Pairs(np.vstack(list(in_parallel(row, range(len(templates))))), mated)


def fit_weights(sets: list[Pairs]) -> Array:
    """Logistic regression by Newton's method."""
    evidence, mated = np.vstack([pairs.evidence for pairs in sets]), np.concatenate([pairs.mated for pairs in sets])
    aligned = ~np.isnan(evidence[:, 0])
    evidence, mated = evidence[aligned], mated[aligned]
    x = np.column_stack([(evidence - evidence.mean(axis=0)) / evidence.std(axis=0), np.ones(len(mated))])
    penalty, weights = RIDGE * np.append(np.ones(evidence.shape[1]), 0), np.zeros(x.shape[1])
    for _ in range(25):
        chance = 0.5 + 0.5 * np.tanh(x @ weights / 2)
        weights += np.linalg.solve(
            x.T * chance * (1 - chance) @ x + np.diag(penalty), x.T @ (mated - chance) - penalty * weights
        )
    return np.asarray(weights[:-1] / evidence.std(axis=0))


def fit_scale(impostors: list[Array]) -> tuple[Array, Array]:
    """Ratings, and the scores at them. Each sensor counts equally; the far tail is taken to be exponential."""
    shares = np.concatenate([np.full(len(ratings), 1 / len(ratings)) for ratings in impostors])
    aligned = np.concatenate(impostors) > -1e3
    ratings = np.quantile(np.concatenate(impostors), 1 - 10 ** (-MEASURED / 10), weights=shares, method="inverted_cdf")
    ratings[0] = np.concatenate(impostors)[aligned].min()
    slope = np.polyfit(MEASURED[MEASURED >= TAIL_FROM], ratings[MEASURED >= TAIL_FROM], 1)[0]
    return np.append(ratings, ratings[-1] + slope * (HIGHEST_SCORE - MEASURED[-1])), np.append(MEASURED, HIGHEST_SCORE)


def report_held_out(folders: list[Path], sets: list[Pairs]) -> None:
    for folder, pairs in zip(folders, sets, strict=False):
        ratings = pairs.ratings(fit_weights([other for other in sets if other is not pairs]))
        curve = ErrorCurve.of(ratings[pairs.mated], ratings[~pairs.mated])
        print(f"{folder.name}: eer {100 * curve.equal_error_rate:.2f}, fmr1000 {100 * curve.misses_at(1e-3):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    templates = [packed_templates(folder) for folder in args.folders] + [synthetic_templates()]
    weights = np.eye(len(EVIDENCE))[EVIDENCE.index("sure_fit")]
    for _ in range(2):  # the weights also choose among alignments
        sets = [compare_all(*folder, weights) for folder in templates]
        weights = fit_weights(sets)
    report_held_out(args.folders, sets)
    ratings, scores = fit_scale([pairs.ratings(weights)[~pairs.mated] for pairs in sets[:-1]])
    fitted = {"weights": weights, "ratings": ratings, "scores": scores}
    args.out.write_text(
        json.dumps({name: values.round(5).tolist() for name, values in fitted.items()}, indent=1) + "\n"
    )


if __name__ == "__main__":
    main()
