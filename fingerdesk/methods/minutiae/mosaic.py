"""Lays impressions of one finger together, as one template that shows more of it than any of them."""

import cv2
import numpy as np

from fingerdesk.analysis.minutiae import LOWEST_PEAK, MOST_MINUTIAE
from fingerdesk.compiling import compiled
from fingerdesk.methods.minutiae.compare import paired_minutiae
from fingerdesk.methods.minutiae.field import CLARITY, HALF_TURN, NORMAL, PHASE, STEP, locate, phase_at, sample_places
from fingerdesk.methods.minutiae.template import MinutiaeTemplate, assemble, unpack
from fingerdesk.methods.minutiae.warp import warp
from fingerdesk.model.prints import Array

SEAM = (5, 5)  # samples over which the two prints' clarity is compared
CLEARER = 1.5  # times the first's, for the second's ridges to replace them
DOUBT = 0.6  # of its confidence, lost by a minutia that the other print lacks though it shows that skin clearly


def mosaic(first: bytes, second: bytes) -> bytes:
    """In the frame of the first. The two must be known to match, and both be from images."""
    a, b, pairs = unpack(first), unpack(second), paired_minutiae(first, second).copy()
    back = pairs[:, ::-1].copy()
    reach = warp(b, a, back, sample_places(*np.nonzero(b.field[..., CLARITY])))[0] / STEP
    spans = zip((reach.imag, reach.real), a.field.shape, strict=False)
    margins = [(max(1 - int(along.min()), 0), max(int(along.max()) + 2 - size, 0)) for along, size in spans]
    own, corner = np.pad(a.field, [*margins, (0, 0)]), STEP * complex(margins[1][0], margins[0][0])
    places = sample_places(*np.indices(own.shape[:2]).reshape(2, -1)) - corner
    other = _carried(b.field, *warp(a, b, pairs, places)).reshape(own.shape)
    ours, theirs = (cv2.blur(one[..., CLARITY], SEAM) * (one[..., CLARITY] > 0) for one in (own, other))
    field = np.where((theirs > CLEARER * ours)[..., None], other, own)

    points, turns = warp(b, a, back, b.points)
    points += (b.points - warp(a, b, pairs, points)[0]) * turns  # to where their ridges were carried
    sure_a, sure_b = _doubted(a, a.points + corner, other), _doubted(b, points + corner, own)
    sure_a[pairs[:, 0]], sure_b[pairs[:, 1]] = np.maximum(a.confidence[pairs[:, 0]], b.confidence[pairs[:, 1]]), 0
    confidence = np.concatenate([sure_a, sure_b])
    kept = np.argsort(-confidence, kind="stable")[: min((confidence > LOWEST_PEAK).sum(), MOST_MINUTIAE)]
    return assemble(
        np.concatenate([a.points, points])[kept] + corner,
        np.concatenate([a.directions, b.directions * turns])[kept],
        confidence[kept],
        np.concatenate([a.bifurcations, b.bifurcations])[kept],
        field,
        has_ridges=True,
    )


def _doubted(template: MinutiaeTemplate, places: Array, other: Array) -> Array:
    rows, columns = (
        np.clip(x // STEP, 0, size - 1).astype(int)
        for x, size in zip((places.imag, places.real), other.shape, strict=False)
    )
    return np.asarray(template.confidence * (1 - DOUBT * (other[rows, columns, CLARITY] / 255) ** 2), np.float32)


@compiled
def _carried(field: Array, places: Array, turns: Array) -> Array:
    """The field's samples at `places`, turned back."""
    samples = np.zeros((len(places), field.shape[2]), np.uint8)
    for k in range(len(places)):
        row, column = locate(field, places[k])
        if row >= 0:
            for byte in range(field.shape[2]):
                samples[k, byte] = field[row, column, byte]
            normal = round(np.angle(HALF_TURN[field[row, column, NORMAL]] * turns[k].conjugate()) * 256 / np.pi)
            phase = round(phase_at(field, row, column, places[k]))
            samples[k, NORMAL], samples[k, PHASE] = normal & 255, (phase if 0 <= normal < 256 else -phase) & 255
    return samples
