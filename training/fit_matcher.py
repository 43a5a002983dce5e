"""Fit the weights of the matcher's evidence, and the scale from its ratings to false-match probabilities.

python -m training.fit_matcher resources/matcher.json SCALE_FOLDER FOLDER...

The weights come from the folders, and the scale from the impostors of those and of SCALE_FOLDER, which must be large.
It prints each folder's error rates under weights fitted without that folder, and each kind of impostor's tail. It needs
`nbis-py`.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fingerdesk.evaluation.rates import ErrorCurve
from fingerdesk.evaluation.suspects import Witness, find_suspects
from fingerdesk.methods.minutiae.compare import evidence_against
from fingerdesk.methods.minutiae.scale import MEASURED_UP_TO, terms
from fingerdesk.model.prints import Array
from fingerdesk.runtime import in_parallel
from training.logistic import fit_logistic
from training.samples import Labelled, a_part, mirrored, nbis_minutiae, our_minutiae, real, synthetic, worn

MEASURED = np.arange(0, MEASURED_UP_TO + 1, 5)  # scores that are read off the impostors' ratings
FEWEST_ABOVE = 10  # impostors above a rating, for it to count as measured
TAIL_FROM = 25  # the score from which a tail's slope is measured
TAIL_CAUTION = 1.15  # on that slope, beyond what is measured
MARGIN = 3.0  # taken off the higher scores, for sensors and people unlike these
HIGHEST_SCORE = 1000
MOST_HARD = 150_000  # impostor pairs of one set with a worn print or a part
UNALIGNED = -1e3  # a rating


class Pairs(NamedTuple):
    source: str
    kind: str
    evidence: Array  # a row of terms a pair; it begins with 0 where the prints could not be aligned
    mated: Array

    def ratings(self, weights: Array) -> Array:
        return np.where(self.evidence[:, 0] > 0, self.evidence @ weights, UNALIGNED)


def compare(source: str, kind: str, first: Labelled, second: Labelled, most: float = np.inf) -> Pairs:
    """Every mated pair, and at `most` about so many others. An image is never set against itself in another form."""
    unlike = (
        np.tri(len(first.fingers), k=-1, dtype=bool) if first is second else ~np.eye(len(first.fingers), dtype=bool)
    )
    mated = first.fingers[:, None] == second.fingers
    kept = unlike & (mated | (np.random.default_rng(1).random(mated.shape) < most / unlike.sum()))

    def row(place: int) -> Array:
        others = [second.templates[other].detail for other in np.flatnonzero(kept[place])]
        return terms(evidence_against(first.templates[place].detail, others)).astype(np.float32)

    return Pairs(source, kind, np.vstack(list(in_parallel(row, range(len(kept))))), mated[kept])


def of_images(folder: Path) -> Iterator[Pairs]:
    """Without the images that the matcher takes to be mislabelled."""
    whole, name = real(folder), folder.name
    suspects = find_suspects([Witness(one, 100) if one.detail else None for one in whole.templates], whole.fingers)
    sound = ~np.isin(np.arange(len(whole.fingers)), [one.place for one in suspects])
    mirrors, hurried, parts = (real(folder, treat).only(sound) for treat in (mirrored, worn(0), a_part))
    whole = whole.only(sound)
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
    evidence, mated = np.vstack([pairs.evidence for pairs in sets]), np.concatenate([pairs.mated for pairs in sets])
    return fit_logistic(evidence[evidence[:, 0] > 0].astype(float), mated[evidence[:, 0] > 0])[:-1]


def tail(impostors: Array) -> Array:
    """Their rating at each `MEASURED` score, and at the highest. Where they run out it is taken to be exponential."""
    seen = MEASURED[len(impostors) * 10 ** (-MEASURED / 10) >= FEWEST_ABOVE]
    ratings = np.maximum(np.quantile(impostors, 1 - 10 ** (-seen / 10)), impostors[impostors > UNALIGNED].min())
    slope = TAIL_CAUTION * np.polyfit(seen[seen >= TAIL_FROM], ratings[seen >= TAIL_FROM], 1)[0]
    return np.append(ratings, ratings[-1] + slope * (np.append(MEASURED[len(seen) :], HIGHEST_SCORE) - seen[-1]))


def calibrate(weights: Array, sets: list[Pairs]) -> dict[str, list[float]]:
    """A score holds for whichever kind of real impostor reaches it most easily."""
    tails = []
    for kind in dict.fromkeys(pairs.kind for pairs in sets):
        impostors = np.concatenate([pairs.ratings(weights)[~pairs.mated] for pairs in sets if pairs.kind == kind])
        tails.append(tail(impostors))
        print(f"{kind}: {len(impostors)} impostors, rated {tails[-1][:-1].round(2)}; at most {impostors.max():.2f}")
    scores = np.append(MEASURED - MARGIN * MEASURED / MEASURED[-1], HIGHEST_SCORE)
    fitted = {"weights": weights, "ratings": np.max(tails, axis=0), "scores": scores}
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
    for folder in args.folders:
        own = next(pairs for pairs in images if pairs.source == folder.name)
        ratings = own.ratings(fit_weights([other for other in images if other.source != own.source]))
        curve = ErrorCurve.of(ratings[own.mated], ratings[~own.mated])
        print(f"{own.source}: eer {100 * curve.equal_error_rate:.2f}, fmr1000 {100 * curve.misses_at(1e-3):.2f}")
    with_images = fit_weights([*images, compare("synthetic", "twins", twins, twins, 20_000)])
    without = fit_weights([*minutiae, compare("synthetic", "twins", synthetic(our_minutiae), twins, 20_000)])
    fitted = {
        "images": calibrate(with_images, [*images, *of_images(args.scale_folder)]),
        "minutiae": calibrate(without, minutiae),
    }
    args.out.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
