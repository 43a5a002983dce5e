"""Compares two templates in full."""

import numpy as np

from fingerdesk.methods.minutiae.descriptors import similarities
from fingerdesk.methods.minutiae.evidence import minutiae_evidence, ridge_evidence
from fingerdesk.methods.minutiae.groups import agreements, grow_group, likeliest_pairs, support
from fingerdesk.methods.minutiae.template import MinutiaeTemplate
from fingerdesk.methods.minutiae.warp import pair_again
from fingerdesk.prints import Array
from fingerdesk.runtime import compiled

HYPOTHESES = 3  # ways of laying one print on the other
PAIRING_ROUNDS = 3
FEWEST_PAIRS = 3


@compiled
def best_alignment(a: MinutiaeTemplate, b: MinutiaeTemplate, weights: Array) -> tuple[Array, Array]:
    """The paired minutiae and the evidence of the alignment that `weights` rate highest; empty if there is none."""
    cylinder, flow = similarities(a.words, b.words)
    similarity = (cylinder + flow) * np.float32(0.5)
    candidates = likeliest_pairs(similarity)
    agreement = agreements(a, b, candidates)
    standing = support(agreement, np.array([similarity[i, j] for i, j in candidates], np.float32))
    untried = standing.copy()
    best, best_pairs, best_evidence = -np.inf, candidates[:0], np.zeros(0)
    for _ in range(HYPOTHESES):
        if not len(untried) or untried.max() <= 0.1 * standing.max():
            break
        group = grow_group(int(untried.argmax()), candidates, agreement, standing)
        untried[group] = 0
        pairs, fits = candidates[group], standing[group]
        for _ in range(PAIRING_ROUNDS):
            if len(pairs) >= FEWEST_PAIRS:
                pairs, fits = pair_again(a, b, pairs)
        if len(pairs) < FEWEST_PAIRS:
            continue
        evidence = np.concatenate((minutiae_evidence(a, b, pairs, fits, cylinder, flow), ridge_evidence(a, b, pairs)))
        rating = (weights * evidence).sum()
        if not len(best_pairs) or rating > best:
            best, best_pairs, best_evidence = rating, pairs, evidence
    return best_pairs, best_evidence
