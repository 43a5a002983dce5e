"""Fit the weights of the matcher's evidence, and the scale from its ratings to false-match probabilities.

python -m training.fit_matcher resources/matcher.json SCALE_FOLDER FOLDER...

The weights come from the folders, and the scale from the impostors of those and of SCALE_FOLDER, which must be large.
It prints each folder's error rates under weights fitted without that folder, and how high each kind of impostor
gets. It needs `nbis-py`.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fingerdesk.evaluation.accuracy import labelled_fingers
from fingerdesk.evaluation.rates import ErrorCurve
from fingerdesk.methods.minutiae.compare import evidence_against
from fingerdesk.methods.minutiae.scale import MEASURED_UP_TO, terms
from fingerdesk.model.prints import Array
from fingerdesk.runtime import in_parallel
from training.logistic import fit_logistic
from training.samples import Labelled, a_part, as_it_is, mirrored, nbis_minutiae, our_minutiae, real, synthetic, worn

MEASURED = np.arange(0, MEASURED_UP_TO + 1, 5)  # scores that are read off the impostors' ratings
FEWEST_ABOVE = 10  # impostors above a rating, for it to count as measured
TAIL_FROM = 25  # the score from which a tail's slope is measured
TAIL_CAUTION = 1.15  # on that slope, beyond what is measured
MARGIN = 6.0  # taken off the higher scores, for sensors and people unlike these
WHOLE_WEIGHT = 3  # of the pairs of untreated prints, which the treated would outnumber
HIGHEST_SCORE = 1000
MOST_HARD = 150_000  # impostor pairs of one set with a worn print or a part
UNALIGNED = -1e3  # a rating
# Images of fcj2020 that do not show the finger that they name; model-labelled.
MISLABELLED = "101_5_1", "101_7_1", "102_4_1", "102_5_1", "102_6_1", "103_7_1", "111_6_1", "114_6_3", "124_5_1"


class Pairs(NamedTuple):
    source: str
    kind: str
    evidence: Array  # a row of terms a pair; it begins with 0 where the prints could not be aligned
    mated: Array

    def ratings(self, weights: Array) -> Array:
        return np.where(self.evidence[:, 0] > 0, self.evidence @ weights, UNALIGNED)


def compare(source: str, kind: str, first: Labelled, second: Labelled, most: float = np.inf) -> Pairs:
    """Every mated pair, and at `most` about so many others. No image meets itself, nor a finger its mirror image."""
    unlike = (
        np.tri(len(first.fingers), k=-1, dtype=bool) if first is second else ~np.eye(len(first.fingers), dtype=bool)
    )
    mated = first.fingers[:, None] == second.fingers
    unlike &= first.fingers[:, None] != -1 - second.fingers
    kept = unlike & (mated | (np.random.default_rng(1).random(mated.shape) < most / unlike.sum()))

    def row(place: int) -> Array:
        others = [second.templates[other].detail for other in np.flatnonzero(kept[place])]
        return terms(evidence_against(first.templates[place].detail, others)).astype(np.float32)

    return Pairs(source, kind, np.vstack(list(in_parallel(row, range(len(kept))))), mated[kept])


def of_images(folder: Path) -> Iterator[Pairs]:
    sound, name = np.array([path.stem not in MISLABELLED for path in labelled_fingers(folder)[0]]), folder.name
    whole, mirrors, hurried, parts = (
        real(folder, treat).only(sound) for treat in (as_it_is, mirrored, worn(0), a_part)
    )
    yield compare(name, "whole", whole, whole)
    yield compare(name, "whole", whole, mirrors)
    yield compare(name, "worn and whole", whole, hurried, MOST_HARD)
    yield compare(name, "worn", hurried, hurried, MOST_HARD)
    yield compare(name, "part and whole", whole, parts, MOST_HARD)


def of_minutiae(folder: Path) -> Iterator[Pairs]:
    """One print or both are only minutiae."""
    whole, theirs, name = real(folder), real(folder, nbis_minutiae), folder.name
    yield compare(name, "minutiae", theirs, whole)
    yield compare(name, "minutiae", theirs, theirs)
    yield compare(name, "minutiae", real(folder, our_minutiae), whole)


def fit_weights(sets: list[Pairs]) -> Array:
    sets = [
        *sets,
        *(pairs for pairs in sets if pairs.kind == "whole" and pairs.mated.any() for _ in range(WHOLE_WEIGHT - 1)),
    ]
    evidence, mated = np.vstack([pairs.evidence for pairs in sets]), np.concatenate([pairs.mated for pairs in sets])
    return fit_logistic(evidence[evidence[:, 0] > 0].astype(float), mated[evidence[:, 0] > 0])[:-1]


def levelled(weights: Array, sets: list[Pairs]) -> Array:
    """Strangers with many sure minutiae rate lower than poor ones. The last weight is set to make them rate alike."""
    richness = np.concatenate([pairs.evidence[~pairs.mated, -1] for pairs in sets])
    ratings = np.concatenate([pairs.ratings(weights)[~pairs.mated] for pairs in sets])
    bands = np.array_split(np.argsort(richness), 10)
    highest = [np.quantile(ratings[band], 1 - 10 * FEWEST_ABOVE / len(band)) for band in bands]
    return np.append(weights[:-1], weights[-1] - np.polyfit([richness[band].mean() for band in bands], highest, 1)[0])


def tail(impostors: Array) -> Array:
    """Their rating at each `MEASURED` score, and at the highest. Where they run out it is taken to be exponential."""
    seen = MEASURED[len(impostors) * 10 ** (-MEASURED / 10) >= FEWEST_ABOVE]
    ratings = np.maximum(np.quantile(impostors, 1 - 10 ** (-seen / 10)), impostors[impostors > UNALIGNED].min())
    slope = TAIL_CAUTION * np.polyfit(seen[seen >= TAIL_FROM], ratings[seen >= TAIL_FROM], 1)[0]
    return np.append(ratings, ratings[-1] + slope * (np.append(MEASURED[len(seen) :], HIGHEST_SCORE) - seen[-1]))


def calibrate(weights: Array, sets: list[Pairs]) -> dict[str, list[float]]:
    """A score holds for whichever kind of real impostor reaches it most easily."""
    weights = levelled(weights, sets)
    impostors = {
        kind: np.concatenate([pairs.ratings(weights)[~pairs.mated] for pairs in sets if pairs.kind == kind])
        for kind in dict.fromkeys(pairs.kind for pairs in sets)
    }
    ratings = np.max([tail(own) for own in impostors.values()], axis=0)
    scores = np.append(MEASURED - MARGIN * MEASURED / MEASURED[-1], HIGHEST_SCORE)
    for kind, own in impostors.items():
        own = np.interp(own, ratings, scores)
        reached = ", ".join(f"{np.count_nonzero(own >= score)} reach {score}" for score in (20, 30, 40, 50))
        print(f"{kind}: of {len(own)} impostors {reached}; the highest is {own.max():.0f}")
    fitted = {"weights": weights, "ratings": ratings, "scores": scores}
    return {name: values.round(5).tolist() for name, values in fitted.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("scale_folder", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    images = [pairs for folder in args.folders for pairs in of_images(folder)]
    minutiae = [pairs for folder in args.folders for pairs in of_minutiae(folder)]
    twins = synthetic()
    scaled = [*images, *of_images(args.scale_folder)]
    for folder in args.folders:
        own = next(pairs for pairs in images if pairs.source == folder.name)
        ratings = own.ratings(levelled(fit_weights([other for other in images if other.source != own.source]), scaled))
        curve = ErrorCurve.of(ratings[own.mated], ratings[~own.mated])
        print(f"{own.source}: eer {100 * curve.equal_error_rate:.2f}, fmr1000 {100 * curve.misses_at(1e-3):.2f}")
    with_images = fit_weights([*images, compare("synthetic", "twins", twins, twins, 20_000)])
    without = fit_weights([*minutiae, compare("synthetic", "twins", synthetic(our_minutiae), twins, 20_000)])
    fitted = {
        "images": calibrate(with_images, scaled),
        "minutiae": calibrate(without, minutiae),
    }
    args.out.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
