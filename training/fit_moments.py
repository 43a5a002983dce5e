"""Fit the ridge-flow picture's twelve weights, and the typical spread of its invariants.

python -m training.fit_moments resources/moments.json MINEX_FOLDER CROSSMATCH_FOLDER
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.singularities import cell_centres
from fingerdesk.evaluation.accuracy import analysis_of, labelled_fingers
from fingerdesk.methods.moments import USUAL_SIDES
from fingerdesk.methods.moments.flow import RINGS, flow_measures, flow_picture
from fingerdesk.methods.moments.invariants import invariants
from fingerdesk.methods.moments.space import amplitudes, mates_differences, robust_covariance, whitening
from fingerdesk.model.prints import Array

# The loss has many minima of like depth. Of those reached from random starts, this held up best on other sensors.
START = np.array([0.62, 0.09, 0.08, 0.18, -0.22, 0.25, -0.05, -0.13, 0.3, 0.17, -0.2, 0.16])
STEPS = 25
DEEPEST_SHADE = 0.95  # the weights are scaled so that the picture stays positive
Labelled = tuple[Array, Array]  # flow measures, and their fingers


def cut(analysis: Analysis, rng: np.random.Generator) -> Analysis:
    """As a smaller sensor would see it."""
    places = cell_centres(analysis.mask.shape) - analysis.core - complex(*rng.normal(0, [30, 40]))
    inside = np.hypot(places.real / rng.uniform(100, 160), places.imag / rng.uniform(120, 200)) < 1
    return replace(analysis, mask=analysis.mask & inside, chosen_core=analysis.core)


def read(folder: Path) -> list[Labelled]:
    """The folder's prints whole, and cut."""
    rng, (paths, fingers) = np.random.default_rng(1), labelled_fingers(folder)
    usable = {place: analysis for place, analysis in enumerate(map(analysis_of, paths)) if analysis}
    return [
        (np.array([flow_measures(analysis, USUAL_SIDES["flow"]) for analysis in analyses]), fingers[list(usable)])
        for analyses in (usable.values(), [cut(analysis, rng) for analysis in usable.values()])
    ]


def scaled(free: Array) -> Array:
    weights = free.reshape(3, RINGS)
    return weights * DEEPEST_SHADE / np.linalg.norm(np.hypot(weights[0], weights[1]) + np.abs(weights[2]), 8)


def features(measures: Array, weights: Array) -> Array:
    return amplitudes(invariants(flow_picture(measures, weights)))


def within(differences: Array) -> Array:
    return robust_covariance(differences, np.diag(differences.var(axis=0)), 3)


def loss(free: Array, sets: list[Labelled]) -> float:
    """How far strangers outweigh each mate among a print's neighbours; a hopeless pair counts for a fixed amount."""
    total = 0.0
    for measures, fingers in sets:
        found = features(measures, scaled(free))
        places = found @ whitening(within(mates_differences(found, fingers)))
        nearness = (1 + cdist(places, places, "sqeuclidean") / 12) ** -8
        same = fingers[:, None] == fingers
        first, second = np.nonzero(same & ~np.eye(len(same), dtype=bool))
        outweighed = np.log1p((nearness * ~same).sum(axis=1)[first] / nearness[first, second])
        total += np.mean(6 * np.tanh(outweighed / 6))
    return total / len(sets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    sets = [labelled for folder in args.folders for labelled in read(folder)]
    fit = minimize(loss, START, (sets,), "L-BFGS-B", options={"maxiter": STEPS, "eps": 1e-4})
    print(f"loss {fit.fun:.3f}")
    weights = scaled(fit.x).round(3)
    found = [(features(measures, weights), fingers) for measures, fingers in sets[::2]]
    everyone = np.concatenate([vectors for vectors, _ in found])
    fitted = {
        "weights": weights,
        "mean": everyone.mean(axis=0),
        "deviation": everyone.std(axis=0),
        "within": within(np.concatenate([mates_differences(*labelled) for labelled in found])),
    }
    args.out.write_text(json.dumps({name: part.tolist() for name, part in fitted.items()}, indent=1) + "\n")


if __name__ == "__main__":
    main()
