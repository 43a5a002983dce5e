"""Fit the weights of the matcher's evidence, and the scale from its ratings to false-match probabilities.

python -m training.fit_matcher resources/matcher.json FOLDER...

It prints each folder's error rates under weights fitted without that folder. It needs `nbis-py`.
"""

import argparse
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fingerdesk.evaluation.rates import ErrorCurve
from fingerdesk.methods.minutiae.compare import evidence_against
from fingerdesk.methods.minutiae.scale import terms
from fingerdesk.model.prints import Array
from fingerdesk.runtime import in_parallel
from training.samples import Labelled, a_part, mirrored, nbis_minutiae, our_minutiae, real, synthetic

RIDGE = 0.5  # the penalty on standardized weights
MOST_IMPOSTORS = 30_000  # of one set of pairs
MEASURED = np.arange(0, 41, 5)  # scores read off the impostors' ratings; beyond them the tail is extrapolated
TAIL_FROM = 20  # the score from which the tail's slope is measured
TAIL_CAUTION = 1.15  # on that slope, for sensors unlike these
HIGHEST_SCORE = 1000


class Pairs(NamedTuple):
    source: str
    evidence: Array  # a row of terms a pair; it begins with 0 where the prints could not be aligned
    mated: Array

    def ratings(self, weights: Array) -> Array:
        return np.where(self.evidence[:, 0] > 0, self.evidence @ weights, -1e3)


def compare(source: str, first: Labelled, second: Labelled | None = None) -> Pairs:
    """Every mated pair, and a sample of the others. An image is never set against itself in another form."""
    rows, columns = np.triu_indices(len(first.fingers), 1)
    second = second or first
    mated = first.fingers[rows] == second.fingers[columns]
    kept = mated | (np.random.default_rng(1).random(len(rows)) < MOST_IMPOSTORS / len(rows))

    def row(place: int) -> Array:
        probe, others = (
            first.templates[place].detail,
            [second.templates[c].detail for c in columns[kept & (rows == place)]],
        )
        return evidence_against(probe, others)

    return Pairs(source, terms(np.vstack(list(in_parallel(row, range(len(first.fingers)))))), mated[kept])


def fit_weights(sets: list[Pairs]) -> Array:
    """Logistic regression by Newton's method."""
    evidence, mated = np.vstack([pairs.evidence for pairs in sets]), np.concatenate([pairs.mated for pairs in sets])
    evidence, mated = evidence[evidence[:, 0] > 0], mated[evidence[:, 0] > 0]
    deviation = evidence.std(axis=0) + 1e-9
    x = np.column_stack([(evidence - evidence.mean(axis=0)) / deviation, np.ones(len(mated))])
    penalty, weights = RIDGE * np.append(np.ones(evidence.shape[1]), 0), np.zeros(x.shape[1])
    for _ in range(20):
        chance = 0.5 + 0.5 * np.tanh(x @ weights / 2)
        weights += np.linalg.solve(
            x.T * chance * (1 - chance) @ x + np.diag(penalty), x.T @ (mated - chance) - penalty * weights
        )
    return np.asarray(weights[:-1] / deviation)


def calibrate(sets: list[Pairs]) -> dict[str, list[float]]:
    """The scale comes from real impostors alone, and its far tail is taken to be exponential."""
    weights = fit_weights(sets)
    impostors = np.concatenate([pairs.ratings(weights)[~pairs.mated] for pairs in sets if pairs.source != "synthetic"])
    ratings = np.quantile(impostors, 1 - 10 ** (-MEASURED / 10))
    ratings[0] = impostors[impostors > -1e3].min()
    slope = TAIL_CAUTION * np.polyfit(MEASURED[MEASURED >= TAIL_FROM], ratings[MEASURED >= TAIL_FROM], 1)[0]
    ratings = np.append(np.maximum.accumulate(ratings), ratings[-1] + slope * (HIGHEST_SCORE - MEASURED[-1]))
    fitted = {"weights": weights, "ratings": ratings, "scores": np.append(MEASURED, HIGHEST_SCORE)}
    return {name: values.round(5).tolist() for name, values in fitted.items()}


def collect(folders: list[Path]) -> tuple[list[Pairs], list[Pairs]]:
    """Pairs of images, each folder's own first; and pairs of which one or both are only minutiae."""
    images, others, minutiae = [], [], []
    for folder in folders:
        whole, name = real(folder), folder.name
        images.append(compare(name, whole))
        others += [compare(name, whole, real(folder, mirrored)), compare(name, whole, real(folder, a_part))]
        theirs = real(folder, nbis_minutiae)
        minutiae += [
            compare(name, theirs, whole),
            compare(name, theirs),
            compare(name, real(folder, our_minutiae), whole),
        ]
    twins = synthetic()
    return [*images, *others, compare("synthetic", twins)], [
        *minutiae,
        compare("synthetic", synthetic(our_minutiae), twins),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    images, minutiae = collect(args.folders)
    for pairs in images[: len(args.folders)]:
        ratings = pairs.ratings(fit_weights([other for other in images if other.source != pairs.source]))
        curve = ErrorCurve.of(ratings[pairs.mated], ratings[~pairs.mated])
        print(f"{pairs.source}: eer {100 * curve.equal_error_rate:.2f}, fmr1000 {100 * curve.misses_at(1e-3):.2f}")
    args.out.write_text(json.dumps({"images": calibrate(images), "minutiae": calibrate(minutiae)}, indent=1) + "\n")


if __name__ == "__main__":
    main()
