"""Cluster the ridge flows of the MINEX prints, which stand upright, into typical ones.

python -m training.fit_flows MINEX_FOLDER resources/flows.npy
"""

import argparse
from pathlib import Path

import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.pose import agreement, reference_candidates, upright_orientation
from fingerdesk.evaluation.accuracy import analysis_of
from fingerdesk.model.prints import Array

CLUSTERS = 40
ROUNDS = 12
LEANS = np.exp(1j * np.radians(np.arange(-12, 13, 3))).astype(np.complex64)  # how far from upright a card's print is
GRID_COLUMNS = 20


def leaning_flows(analysis: Analysis) -> list[Array]:
    """The print's flow at each lean, and its mirror image's."""
    flow, mask = analysis.maps.orientation, analysis.mask
    point = min(reference_candidates(flow, mask, analysis.singularities), key=lambda core: core.imag)
    flows = upright_orientation(flow, mask, point, LEANS)
    return [flows, flows.reshape(len(LEANS), -1, GRID_COLUMNS)[..., ::-1].reshape(flows.shape).conj()]


def cluster(flows: Array) -> Array:
    """k-means that also chooses each print's lean. `flows` has the shape (prints, leans, places)."""
    upright = flows[:, len(LEANS) // 2]
    members, aligned = np.random.default_rng(1).integers(CLUSTERS, size=len(flows)), upright
    for done in range(ROUNDS):
        groups = [aligned[members == number] for number in np.unique(members)]
        typical = np.array([group.sum(axis=0) / (np.abs(group).sum(axis=0) + 0.5) for group in groups])
        fits = np.array([agreement(leans, typical) for leans in flows])
        if done < ROUNDS // 2:  # clusters form before leans may blur them
            members = fits[:, len(LEANS) // 2].argmax(axis=1)
        else:
            members, aligned = (
                fits.max(axis=1).argmax(axis=1),
                flows[np.arange(len(flows)), fits.max(axis=2).argmax(axis=1)],
            )
    return typical


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prints", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    analyses = (analysis_of(path) for path in sorted(args.prints.glob("*.png")))
    flows = [flow for found in analyses if found and found.quality >= 30 for flow in leaning_flows(found)]
    np.save(args.out, cluster(np.array(flows)).astype(np.complex64))


if __name__ == "__main__":
    main()
