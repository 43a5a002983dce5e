"""Lays one print over the other, stretched as the paired minutiae say, and pairs the rest."""

import numpy as np

from fingerdesk.compiling import compiled
from fingerdesk.methods.minutiae.template import MinutiaeTemplate
from fingerdesk.model.prints import Array

REACH = 28.0  # px over which a pair's pull stays strong
LEVER = 22.0  # px; a pair's own turn counts as much as that of a line this long
PLACE_TOLERANCE = 14.0  # px
TURN_TOLERANCE = 0.6  # radians


@compiled
def warp(a: MinutiaeTemplate, b: MinutiaeTemplate, pairs: Array, points: Array) -> tuple[Array, Array]:
    """Where `points` of a lie in b, and the turn there, by moving least squares (Schaefer et al., 2006).

    A point that is itself one of the paired minutiae is placed by the others alone.
    """
    x, y = points.real.copy(), points.imag.copy()
    sums = np.zeros((8, len(points)), np.float32)
    weight, ux, uy, vx, vy, spread, dot, cross = sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7]
    reach, lever = np.float32(REACH**2), np.float32(LEVER**2)
    home = b.points[pairs[0, 1]]  # subtracted to keep the sums small
    for i, j in pairs:
        here, there, turn = a.points[i], b.points[j] - home, b.directions[j] * a.directions[i].conjugate() * lever
        for k in range(len(points)):
            dx, dy = here.real - x[k], here.imag - y[k]
            squared = dx * dx + dy * dy
            pull = reach / (reach + squared)
            pull *= pull if squared > 0 else np.float32(1e-8)
            weight[k] += pull
            ux[k] += pull * dx
            uy[k] += pull * dy
            vx[k] += pull * there.real
            vy[k] += pull * there.imag
            spread[k] += pull * (squared + lever)
            dot[k] += pull * (there.real * dx + there.imag * dy + turn.real)
            cross[k] += pull * (there.imag * dx - there.real * dy + turn.imag)
    places, turns = np.empty_like(points), np.empty_like(points)
    for k in range(len(points)):
        u, v = complex(ux[k], uy[k]) * (1 / weight[k]), complex(vx[k], vy[k]) * (1 / weight[k])
        scaled_turn = complex(dot[k], cross[k]) - weight[k] * v * u.conjugate()
        places[k] = home + v - u * scaled_turn * (1 / (spread[k] - weight[k] * (u.real**2 + u.imag**2)))
        turns[k] = scaled_turn * (1 / np.sqrt(scaled_turn.real**2 + scaled_turn.imag**2 + 1e-30))
    return places, turns


@compiled
def pair_again(a: MinutiaeTemplate, b: MinutiaeTemplate, pairs: Array) -> tuple[Array, Array]:
    """The minutiae that are each other's best fit under the warp, and each pair's fit from 0 to 1."""
    places, turns = warp(a, b, pairs, a.points)
    partner, fit = np.zeros(len(a.points), np.int64), np.zeros(len(a.points), np.float32)
    best_in_b = np.zeros(len(b.points), np.float32)
    for i in range(len(a.points)):
        for j in range(len(b.points)):
            gap = places[i] - b.points[j]
            misfit = (gap.real * gap.real + gap.imag * gap.imag) / PLACE_TOLERANCE**2
            if misfit < 1:
                misfit += 2 * (1 - (a.directions[i] * turns[i] * b.directions[j].conjugate()).real) / TURN_TOLERANCE**2
                if 1 - misfit > fit[i]:
                    partner[i], fit[i] = j, 1 - misfit
        best_in_b[partner[i]] = max(best_in_b[partner[i]], fit[i])
    paired = np.flatnonzero((fit > 0) & (fit == best_in_b[partner]))
    return np.column_stack((paired, partner[paired])), fit[paired]
