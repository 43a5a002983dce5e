"""Compares templates in full."""

from collections.abc import Sequence

import numpy as np

from fingerdesk.methods.minutiae.descriptors import similarities
from fingerdesk.methods.minutiae.evidence import EVIDENCE_COUNT, MINUTIAE_EVIDENCE, minutiae_evidence, ridge_evidence
from fingerdesk.methods.minutiae.groups import agreements, grow_group, likeliest_pairs, support
from fingerdesk.methods.minutiae.template import MinutiaeTemplate, as_array, view
from fingerdesk.methods.minutiae.warp import pair_again
from fingerdesk.model.prints import Array
from fingerdesk.runtime import compiled

HYPOTHESES = 4  # ways of laying one print on the other
LEAST_STANDING = 0.15  # of a hypothesis's seed, against the first's
PAIRING_ROUNDS = 3
FEWEST_PAIRS = 4


def evidence_against(probe: bytes, others: Sequence[bytes]) -> Array:
    """A row of `EVIDENCE` for each of the others; all 0 where the two cannot be aligned, or either is empty."""
    if not probe:
        return np.zeros((len(others), EVIDENCE_COUNT))
    ends = np.cumsum([0, *map(len, others)])
    first = np.array([probe <= other for other in others], bool)  # a fixed order, so either may be the probe
    return _evidence_against(as_array(probe), as_array(b"".join(others)), ends, first)


def paired_minutiae(a: bytes, b: bytes) -> Array:
    """Rows of (index in a, index in b)."""
    return best_alignment(view(as_array(a)), view(as_array(b)))[0] if a <= b else paired_minutiae(b, a)[:, ::-1]


@compiled
def _evidence_against(probe: Array, others: Array, ends: Array, probe_first: Array) -> Array:
    evidence, own = np.zeros((len(probe_first), EVIDENCE_COUNT)), view(probe)
    for i in range(len(probe_first)):
        if ends[i] < ends[i + 1]:
            other = view(others[ends[i] : ends[i + 1]])
            a, b = (own, other) if probe_first[i] else (other, own)
            pairs, found = best_alignment(a, b)
            for place in range(MINUTIAE_EVIDENCE):
                evidence[i, place] = found[place]
            if len(pairs) and a.has_ridges and b.has_ridges:
                for place, value in enumerate(ridge_evidence(a, b, pairs)):
                    evidence[i, MINUTIAE_EVIDENCE + place] = value
    return evidence


@compiled
def best_alignment(a: MinutiaeTemplate, b: MinutiaeTemplate) -> tuple[Array, Array]:
    """The paired minutiae, and their evidence; none and zeros if there is no way to align the two."""
    cylinder, orientation = similarities(a.words, b.words)
    similarity = (cylinder + orientation) * np.float32(0.5)
    candidates = likeliest_pairs(similarity)
    agreement = agreements(a, b, candidates)
    standing = support(agreement, np.array([similarity[i, j] for i, j in candidates], np.float32))
    untried = standing.copy()
    best, best_pairs, best_evidence = 0.0, candidates[:0], np.zeros(MINUTIAE_EVIDENCE)
    for _ in range(HYPOTHESES):
        if not len(untried) or untried.max() <= LEAST_STANDING * standing.max():
            break
        group = grow_group(int(untried.argmax()), candidates, agreement, standing)
        for member in group:
            untried[member] = 0
        pairs, fits = candidates[group], standing[group]
        for _ in range(PAIRING_ROUNDS):
            if len(pairs) >= FEWEST_PAIRS - 1:
                pairs, fits = pair_again(a, b, pairs)
        if len(pairs) >= FEWEST_PAIRS:
            evidence = minutiae_evidence(a, b, pairs, fits, cylinder, orientation)
            promise = evidence[1] * (evidence[2] + evidence[3]) * (1 - evidence[5])  # sure fit, likeness, little missed
            if promise > best:
                best, best_pairs, best_evidence = promise, pairs, evidence
    return best_pairs, best_evidence
