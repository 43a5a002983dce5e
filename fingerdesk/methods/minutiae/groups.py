"""Finds groups of minutia pairs that agree on how one print lies on the other."""

import numpy as np

from fingerdesk.compiling import compiled
from fingerdesk.methods.minutiae.template import MinutiaeTemplate
from fingerdesk.model.prints import Array

CANDIDATES = 80  # pairs
DISTANCE_TOLERANCE = 8.0, 0.22  # px, and a share of the distance: skin stretches
BEARING_TOLERANCE = 0.7  # radians
LEAST_AGREEMENT = 0.3  # of a pair with its group, on average
LONE_STANDING = 0.5  # in a small overlap a true pair may have no other to agree with


@compiled
def likeliest_pairs(similarity: Array) -> Array:
    """Rows of (index in a, index in b), favouring pairs that stand out in their row and column."""
    rows, columns = similarity.shape
    row_best, column_best = np.zeros(rows, np.float32), np.zeros(columns, np.float32)
    for i in range(rows):
        for j in range(columns):
            row_best[i] = max(row_best[i], similarity[i, j])
            column_best[j] = max(column_best[j], similarity[i, j])
    levels = np.empty((rows, columns), np.uint8)
    for i in range(rows):
        for j in range(columns):
            levels[i, j] = max(255 * (similarity[i, j] - 0.25 * (row_best[i] + column_best[j])) * 2, 0)
    counts = np.zeros(256, np.int32)
    for level in levels.ravel():
        counts[level] += 1
    lowest, above = 255, 0
    while lowest > 1 and above + counts[lowest] < CANDIDATES:
        above += counts[lowest]
        lowest -= 1
    pairs, found = np.empty((above + counts[lowest], 2), np.int64), 0
    for i in range(rows):
        for j in range(columns):
            if levels[i, j] >= lowest:
                pairs[found, 0], pairs[found, 1] = i, j
                found += 1
    return pairs[: 2 * CANDIDATES]


@compiled
def agreements(a: MinutiaeTemplate, b: MinutiaeTemplate, pairs: Array) -> Array:
    """How well each two pairs agree in distance, bearing and turn, from 0 to 1."""
    here, there = a.points[pairs[:, 0]], b.points[pairs[:, 1]]
    turns = b.directions[pairs[:, 1]] * a.directions[pairs[:, 0]].conj()
    ax, ay, bx, by = here.real.copy(), here.imag.copy(), there.real.copy(), there.imag.copy()
    cos, sin = turns.real.copy(), turns.imag.copy()
    one, least, share = np.float32(1), np.float32(DISTANCE_TOLERANCE[0]), np.float32(DISTANCE_TOLERANCE[1])
    agreement = np.empty((len(pairs), len(pairs)), np.float32)
    for i in range(len(pairs)):
        for j in range(len(pairs)):
            ux, uy, vx, vy = ax[j] - ax[i], ay[j] - ay[i], bx[j] - bx[i], by[j] - by[i]
            u, v = np.sqrt(ux * ux + uy * uy), np.sqrt(vx * vx + vy * vy)
            stretch = (u - v) / (least + share * min(u, v))
            # The sum of the cosines between the line's own turn and each pair's.
            along = ((ux * vx + uy * vy) * (cos[i] + cos[j]) + (ux * vy - uy * vx) * (sin[i] + sin[j])) / (u * v + one)
            misfit = stretch * stretch + (one + one - along) / np.float32(BEARING_TOLERANCE**2)
            agreement[i, j] = max(one - misfit, np.float32(0))
    return agreement


@compiled
def support(agreement: Array, weights: Array) -> Array:
    """Each pair's standing, after pairs have twice passed their own on to those that they agree with."""
    standing = weights.copy()
    for _ in range(2):
        passed = np.zeros_like(standing)
        for i in range(len(weights)):
            for j in range(len(weights)):
                passed[j] += agreement[i, j] * standing[i]
        standing = passed * weights
    standing += weights**3 * np.float32(LONE_STANDING)
    return standing


@compiled
def grow_group(seed: int, pairs: Array, agreement: Array, standing: Array) -> Array:
    """Indices of pairs, one-to-one, added to `seed` best first for as long as they agree with the rest."""
    group, size = np.empty(len(pairs), np.int64), 0
    total, free = np.zeros(len(pairs), np.float32), np.ones(len(pairs), np.bool_)
    while seed >= 0:
        group[size], size = seed, size + 1
        newest, seed, best = seed, -1, 0.0
        for i in range(len(pairs)):
            total[i] += agreement[newest, i]
            free[i] &= pairs[i, 0] != pairs[newest, 0] and pairs[i, 1] != pairs[newest, 1]
            if free[i] and total[i] > LEAST_AGREEMENT * size and total[i] * standing[i] > best:
                seed, best = i, total[i] * standing[i]
    return group[:size]
