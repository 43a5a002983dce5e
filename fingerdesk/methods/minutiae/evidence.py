"""The few numbers that say whether two aligned prints are of one finger."""

import numpy as np

from fingerdesk.compiling import compiled
from fingerdesk.methods.minutiae.field import (
    CLARITY,
    HALF_TURN,
    NORMAL,
    PERIOD,
    PHASE,
    TURN,
    locate,
    phase_at,
    sample_places,
)
from fingerdesk.methods.minutiae.template import MinutiaeTemplate
from fingerdesk.methods.minutiae.warp import warp
from fingerdesk.model.prints import Array

EVIDENCE = [
    "fit",  # root of the pairs' summed fit under the warp
    "sure_fit",  # the same, favouring close fits of sure minutiae
    "cylinders",  # the pairs' mean similarity, by each part of the descriptor
    "flows",
    "kinds",  # share of pairs that join an ending to a bifurcation
    "missed",  # share of minutiae that the other print lacks, though it shows their skin
    "minutiae",  # log of the two counts' product; more give more chances to fit
    "sure_minutiae",  # the same, counting each by its squared confidence
    "area",  # log of the clear overlap
    "bend",  # mean difference of the ridges' direction in the overlap
    "spacing",  # and of their period
    "in_step",  # how well ridge lies on ridge, or on valley where one print is a negative
    "steady",  # how little that changes from place to place, which forgives an imperfect warp
    "in_step_area",  # the last two, times the overlap's root
    "steady_area",
    "overlap",  # log of all of it, clear or not
    "curve",  # how much its ridges turn; straight ones agree by chance
    "clash",  # share of it in which the ridges cross
]
EVIDENCE_COUNT = len(EVIDENCE)
MINUTIAE_EVIDENCE = EVIDENCE.index("area")  # those from there on need both images
CLASH = 0.35  # the sine of an angle between ridges


@compiled
def minutiae_evidence(
    a: MinutiaeTemplate, b: MinutiaeTemplate, pairs: Array, fits: Array, cylinder: Array, orientation: Array
) -> Array:
    fit = sure_fit = cylinders = orientations = kinds = 0.0
    for k in range(len(pairs)):
        i, j = pairs[k]
        fit += fits[k]
        sure_fit += fits[k] ** 2 * np.sqrt(a.confidence[i] * b.confidence[j])
        cylinders += cylinder[i, j]
        orientations += orientation[i, j]
        kinds += a.bifurcations[i] != b.bifurcations[j]
    missed = _unpaired(a, b, pairs) + _unpaired(b, a, pairs[:, ::-1].copy())
    count = len(pairs) + 2
    return np.array(
        [
            np.sqrt(fit),
            np.sqrt(sure_fit),
            cylinders / count,
            orientations / count,
            kinds / count,
            missed / (missed + count),
            np.log(len(a.points) * len(b.points)),
            np.log((a.confidence**2).sum() * (b.confidence**2).sum() + 1),
        ]
    )


@compiled
def _unpaired(a: MinutiaeTemplate, b: MinutiaeTemplate, pairs: Array) -> float:
    """The weight of a's minutiae that b lacks, although b shows that skin clearly."""
    places, _ = warp(a, b, pairs, a.points)
    weights = a.confidence**2
    weights[pairs[:, 0]] = 0
    total = 0.0
    for i in range(len(places)):
        row, column = locate(b.field, places[i])
        if row >= 0:
            total += weights[i] * (b.field[row, column, CLARITY] / 255) ** 2
    return total


@compiled
def ridge_evidence(a: MinutiaeTemplate, b: MinutiaeTemplate, pairs: Array) -> Array:
    rows, columns = np.nonzero(a.field[:, :, CLARITY])
    places, turns = warp(a, b, pairs, sample_places(rows, columns))
    shifts = np.zeros((a.field.shape[0] + 2, a.field.shape[1] + 2), np.complex64)  # weighted phase differences
    weights = np.zeros(shifts.shape, np.float32)
    bend = spacing = clash = overlap = 0.0
    heading = 0j
    for k in range(len(places)):
        row, column = locate(b.field, places[k])
        if row < 0:
            continue
        here, there = a.field[rows[k], columns[k]], b.field[row, column]
        weight = np.float32(here[CLARITY]) * np.float32(there[CLARITY]) / 255**2
        normal = HALF_TURN[there[NORMAL]]
        crossing = HALF_TURN[here[NORMAL]] * turns[k] * normal.conjugate()
        phase = phase_at(b.field, row, column, places[k])
        shift = here[PHASE] - (phase if crossing.real > 0 else -phase)
        shifts[rows[k], columns[k]] = weight * TURN[round(shift) & 255]
        weights[rows[k], columns[k]] = weight
        bend += float(weight * min(abs(crossing.imag), 0.5))
        overlap, heading = overlap + 1, heading + weight * normal * normal
        clash += float(weight) * (abs(crossing.imag) > CLASH)
        spacing += float(weight) * abs(float(here[PERIOD]) - there[PERIOD]) / (float(here[PERIOD]) + there[PERIOD])
    steady = neighbours = 0.0
    for k in range(len(places)):
        row, column = rows[k], columns[k]
        if weights[row, column]:
            steady += (shifts[row, column] * (shifts[row + 2, column] + shifts[row, column + 2]).conjugate()).real
            neighbours += weights[row, column] * (weights[row + 2, column] + weights[row, column + 2])
    area = weights.sum()
    in_step = abs(shifts.sum().real) / (area + 10)
    steady /= float(neighbours) + 10
    return np.array(
        [
            np.log(area + 10),
            (bend + 2) / (area + 10),
            (spacing + 0.5) / (area + 10),
            in_step,
            steady,
            in_step * np.sqrt(area),
            steady * np.sqrt(area),
            np.log(overlap + 10),
            1 - abs(heading) / (area + 1),
            clash / (area + 10),
        ]
    )
