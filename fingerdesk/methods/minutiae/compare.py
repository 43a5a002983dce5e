"""Compares templates in full."""

from collections.abc import Sequence

import numpy as np

from fingerdesk.compiling import compiled
from fingerdesk.methods.minutiae.descriptors import similarities
from fingerdesk.methods.minutiae.evidence import (
    EVIDENCE,
    EVIDENCE_COUNT,
    MINUTIAE_EVIDENCE,
    minutiae_evidence,
    ridge_evidence,
)
from fingerdesk.methods.minutiae.groups import agreements, grow_group, likeliest_pairs, support
from fingerdesk.methods.minutiae.template import MinutiaeTemplate, as_array, unpack, view
from fingerdesk.methods.minutiae.warp import pair_again
from fingerdesk.model.prints import Array

FEWEST_HYPOTHESES, MOST_HYPOTHESES = 4, 12  # ways of laying one print on the other
EFFORT = 20_000  # hypotheses times the two counts of minutiae: small prints are cheap to try, and hard to align
GLANCE = 2  # hypotheses in a quick comparison
LEAST_STANDING = 0.15  # of a hypothesis's seed, against the first's
PAIRING_ROUNDS = 3
FEWEST_PAIRS = 2
FINALISTS = 3  # hypotheses whose ridges are compared
STEADY_AREA = EVIDENCE.index("steady_area")


def evidence_against(probe: bytes, others: Sequence[bytes], quick: bool = False) -> Array:
    """A row of `EVIDENCE` for each of the others; all 0 where the two cannot be aligned, or either is empty.

    A quick comparison tries fewer alignments, and weighs the minutiae alone.
    """
    if not probe:
        return np.zeros((len(others), EVIDENCE_COUNT))
    ends = np.cumsum([0, *map(len, others)])
    first = np.array([probe <= other for other in others], bool)  # a fixed order, so either may be the probe
    return _evidence_against(as_array(probe), as_array(b"".join(others)), ends, first, quick)


def paired_minutiae(a: bytes, b: bytes) -> Array:
    """Rows of (index in a, index in b)."""
    return best_alignment(unpack(a), unpack(b), False)[0] if a <= b else paired_minutiae(b, a)[:, ::-1]


@compiled
def _evidence_against(probe: Array, others: Array, ends: Array, probe_first: Array, quick: bool) -> Array:
    evidence, own = np.zeros((len(probe_first), EVIDENCE_COUNT)), view(probe)
    for i in range(len(probe_first)):
        if ends[i] < ends[i + 1]:
            other = view(others[ends[i] : ends[i + 1]])
            a, b = (own, other) if probe_first[i] else (other, own)
            for place, value in enumerate(best_alignment(a, b, quick)[1]):
                evidence[i, place] = value
    return evidence


@compiled
def best_alignment(a: MinutiaeTemplate, b: MinutiaeTemplate, quick: bool) -> tuple[Array, Array]:
    """The paired minutiae, and their evidence; none and zeros if there is no way to align the two."""
    tries = min(max(EFFORT // max(len(a.points) * len(b.points), 1), FEWEST_HYPOTHESES), MOST_HYPOTHESES)
    alignments, evidence, promise = _alignments(a, b, GLANCE if quick else tries)
    best, highest = 0, 0.0
    for _ in range(FINALISTS):
        one = int(promise.argmax())
        if promise[one] and a.has_ridges and b.has_ridges and not quick:
            for place, value in enumerate(ridge_evidence(a, b, alignments[one])):
                evidence[one, MINUTIAE_EVIDENCE + place] = value
        worth = promise[one] + max(evidence[one, STEADY_AREA], 0) / 4
        if promise[one] and worth > highest:
            best, highest = one, worth
        promise[one] = 0
    return alignments[best], evidence[best]


@compiled
def _alignments(a: MinutiaeTemplate, b: MinutiaeTemplate, tries: int) -> tuple[list[Array], Array, Array]:
    """For each hypothesis: its pairs, their evidence, and how much that promises (0 where it came to nothing)."""
    cylinder, orientation = similarities(a.words, b.words)
    similarity = (cylinder + orientation) * np.float32(0.5)
    candidates = likeliest_pairs(similarity)
    agreement = agreements(a, b, candidates)
    standing = support(agreement, np.array([similarity[i, j] for i, j in candidates], np.float32))
    untried = standing.copy()
    alignments, evidence, promise = [candidates[:0]] * tries, np.zeros((tries, EVIDENCE_COUNT)), np.zeros(tries)
    for one in range(tries):
        if not len(untried) or untried.max() <= LEAST_STANDING * standing.max():
            break
        group = grow_group(int(untried.argmax()), candidates, agreement, standing)
        for member in group:
            untried[member] = 0
        pairs, fits = candidates[group], standing[group]
        for _ in range(PAIRING_ROUNDS):
            if len(pairs):
                pairs, fits = pair_again(a, b, pairs)
        if len(pairs) >= FEWEST_PAIRS:
            found = minutiae_evidence(a, b, pairs, fits, cylinder, orientation)
            for place, value in enumerate(found):
                evidence[one, place] = value
            _, sure_fit, cylinders, orientations, _, missed, _, _ = found
            alignments[one], promise[one] = pairs, (sure_fit + 1) * (cylinders + orientations) * (1 - missed)
    return alignments, evidence, promise
