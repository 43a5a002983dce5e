"""Fit the projection and the codebooks of the search codes, on the MINEX mates as they are and worn.

python -m training.fit_codes MINEX_FOLDER resources/codes.npy
"""

import argparse
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import numpy as np

from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.codes import BOOK, FINE_BYTES, ROUGH_BYTES, descriptor_bits, vectors_of
from fingerdesk.methods.minutiae.descriptors import ON_SKIN
from fingerdesk.methods.minutiae.scale import SAME_FINGER
from fingerdesk.methods.minutiae.template import unpack
from fingerdesk.model.prints import Array
from training.samples import Labelled, as_it_is, mirrored, real, worn

DIMENSIONS = 160
SHRINKAGE = 0.7  # of the mates' differences towards plain noise
EVENING = 0.4  # the power of its variance by which a dimension is divided; 0.5 would make all alike
ROUNDS = 10  # of k-means


def mated_words(sets: list[Labelled]) -> Iterator[Array]:
    """For each pair of mates, its paired minutiae's descriptors, of shape (2, words, pairs).

    The sets are one folder treated in several ways. Mates are always two different impressions.
    """
    for ours, theirs in product(sets, repeat=2):
        for i, j in combinations(range(len(ours.fingers)), 2):
            a, b = ours.templates[i], theirs.templates[j]
            if ours.fingers[i] == ours.fingers[j] and MATCHER.score(a, b) >= SAME_FINGER:
                pairs = MATCHER.paired(a, b).T
                yield np.array([unpack(t.detail).words[:, own] for t, own in zip((a, b), pairs, strict=True)])


def fit_projection(first: Array, second: Array) -> Array:
    """The directions in which minutiae differ most while mates differ least. A place off the skin counts as usual."""
    a, b, bits = descriptor_bits(first), descriptor_bits(second), 64 * ON_SKIN
    usual = a[:, :bits].sum(axis=0).reshape(ON_SKIN, 64) / a[:, bits:].sum(axis=0)
    centring = np.vstack([np.eye(bits), -np.hstack([np.diag(word) for word in usual])])
    spread, noise = (centring.T @ (x.T @ x) @ centring / len(a) for x in (a + b, a - b))
    variances, axes = np.linalg.eigh(noise)
    whiten = axes / np.sqrt(variances + SHRINKAGE * variances.mean())
    variances, axes = np.linalg.eigh(whiten.T @ (spread + noise) @ whiten)
    projection = centring @ whiten @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** EVENING
    return np.asarray(projection / np.abs(projection).max(), np.float32)


def fit_books(left: Array) -> Iterator[Array]:
    """Each by k-means, on what those before it leave of the vectors."""
    rng = np.random.default_rng(0)
    for _ in range(ROUGH_BYTES + FINE_BYTES):
        nearest = rng.integers(BOOK, size=len(left))
        for _ in range(ROUNDS):
            book = np.array([left[nearest == word].sum(axis=0) for word in range(BOOK)])
            book /= np.maximum(np.bincount(nearest, minlength=BOOK), 1)[:, None]
            nearest = (left @ book.T - (book**2).sum(axis=1) / 2).argmax(axis=1)
        left = left - book[nearest]
        yield book


def fit(hands: list[list[Labelled]]) -> Array:
    """`hands` are the sets of the prints, and those of their mirror images."""
    projection = fit_projection(*np.concatenate([pair for sets in hands for pair in mated_words(sets)], axis=2))
    words = [
        unpack(template.detail).words for sets in hands for one in sets for template in one.templates if template.detail
    ]
    vectors = np.vstack([vectors_of(some, projection) for some in words])
    return np.vstack([projection, *fit_books(vectors)]).astype(np.float16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prints", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    np.save(
        args.out, fit([[real(args.prints, treat), real(args.prints, worn(0, treat))] for treat in (as_it_is, mirrored)])
    )


if __name__ == "__main__":
    main()
