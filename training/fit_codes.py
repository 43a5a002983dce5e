"""Fit the projection from a minutia's descriptor to its 256-bit search code, on the MINEX mates.

python -m training.fit_codes MINEX_FOLDER resources/codes.npy
"""

import argparse
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np

from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import LOWEST_THRESHOLD
from fingerdesk.methods.minutiae.shortlist import CODE_WORDS, descriptor_vectors
from fingerdesk.methods.minutiae.template import unpack
from fingerdesk.model.prints import Array
from training.samples import mirrored, real

DIMENSIONS = 128
SHRINKAGE = 1.0  # of the mates' differences towards plain noise


def mated_vectors(folder: Path) -> Iterator[Array]:
    """For each pair of mates, its paired minutiae's descriptors, of shape (2, pairs, length)."""
    for templates, fingers in real(folder), real(folder, mirrored):
        for i, j in combinations(range(len(templates)), 2):
            a, b = templates[i], templates[j]
            if fingers[i] == fingers[j] and a.detail and b.detail and MATCHER.score(a, b) >= LOWEST_THRESHOLD:
                pairs = MATCHER.paired(a, b).T
                yield np.array(
                    [descriptor_vectors(unpack(t.detail).words)[own] for t, own in zip((a, b), pairs, strict=True)]
                )


def fit_projection(vectors: Array) -> Array:
    """The directions in which minutiae differ most while mates differ least, spread over the bits by rotations."""
    everything = vectors.reshape(-1, vectors.shape[-1])
    noise = np.cov((vectors[0] - vectors[1]).T) / 2
    variances, axes = np.linalg.eigh(noise)
    whiten = axes / np.sqrt(variances + SHRINKAGE * variances.mean())
    spread, directions = np.linalg.eigh(np.cov((everything @ whiten).T))
    basis = whiten @ directions[:, -DIMENSIONS:] / spread[-DIMENSIONS:] ** 0.25
    rng = np.random.default_rng(1)
    rotations = [
        np.linalg.qr(rng.standard_normal((DIMENSIONS, DIMENSIONS)))[0] for _ in range(64 * CODE_WORDS // DIMENSIONS)
    ]
    projection = basis @ np.hstack(rotations)
    return np.vstack([projection, -everything.mean(axis=0) @ projection])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prints", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    np.save(args.out, fit_projection(np.concatenate(list(mated_vectors(args.prints)), axis=1)).astype(np.float16))


if __name__ == "__main__":
    main()
