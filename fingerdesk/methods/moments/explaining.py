"""Why `moments` ranks as it does, in numbers for the inspector to draw."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from fingerdesk.analysis import Analysis, analyse
from fingerdesk.methods.frame import Frame
from fingerdesk.methods.gallery import Gallery, Template
from fingerdesk.methods.masked import evenly
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.moments.space import MomentSpace
from fingerdesk.model.prints import Array, Print

MOST_POINTS = 3000
BAND = 5, 95  # percentiles: the spread of everyone's values
NORMAL_BAND = -1.645, 1.645  # the same, of a normal distribution


class Points(NamedTuple):
    """Enrolled impressions."""

    impressions: Array
    persons: Array
    places: Array  # complex: on the two axes along which the enrolled differ most


class Explanation(NamedTuple):
    space: MomentSpace
    everyone: Array  # (2, invariants): the `BAND`'s edges, standardized
    chosen: Array  # (impressions, invariants): the values of the chosen person's nearest finger
    chosen_keys: Sequence[int]  # of that finger's impressions
    probe: complex  # as `Points.places`
    enrolled: Points  # `MOST_POINTS` of them
    neighbours: Points  # nearest first
    distances: Array  # the neighbours'
    shares: Array  # (neighbours, invariants): of each squared distance
    other_class: Array


def typical_band(method: Moments) -> Array:
    return np.tile(NORMAL_BAND, (method.count, 1)).T


def explain(
    method: Moments, probe: Template, gallery: Gallery, k: int, fingers: Sequence[Sequence[int]] = ()
) -> Explanation | None:
    """`fingers` are a chosen person's, each as its impressions' keys; one band over them all would be everyone's.

    With nobody enrolled, it is against typical prints, where the picture has any.
    """
    if not len(gallery):
        nothing, space = np.zeros((0, method.count)), method.typical_space()
        nobody, none = Points(*nothing.T[:3]), nothing[:, 0]
        band = typical_band(method)
        return Explanation(space, band, nothing, (), 0j, nobody, nobody, none, nothing, none) if space else None
    (space, places), vectors = method.space(gallery), method.vectors(gallery)
    place, shown = space.place(method.vector(probe)), evenly(len(gallery), MOST_POINTS)
    scores = method.scores(probe, gallery)
    nearest = np.argsort(-scores, kind="stable")[:k]
    finger = max(fingers, key=lambda keys: scores[np.isin(gallery.impressions, keys)].max(initial=-np.inf), default=())
    centred = places[shown] - places[shown].mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1]
    plane = axes[:, -1] + 1j * axes[:, -2]
    squares = (places[nearest] - place) ** 2
    totals = squares.sum(axis=1, keepdims=True)

    def points(rows: Array) -> Points:
        return Points(gallery.impressions[rows], gallery.persons[rows], places[rows] @ plane)

    return Explanation(
        space=space,
        everyone=np.percentile(space.standardized(vectors[shown]), BAND, axis=0),
        chosen=vectors[np.isin(gallery.impressions, finger)],
        chosen_keys=finger,
        probe=complex(place @ plane),
        enrolled=points(shown),
        neighbours=points(nearest),
        distances=np.sqrt(totals[:, 0]),
        shares=squares / np.maximum(totals, 1e-12),
        other_class=method.other_class(probe, gallery)[nearest],
    )


def moved(analysis: Analysis, degrees: float, shift: complex) -> Analysis:
    """The print's pixels turned clockwise about its core and shifted, then analysed afresh. None are cut off."""
    if not degrees and not shift:
        return analysis
    height, width = analysis.pixels.shape
    turn, core = np.exp(1j * np.radians(degrees)), analysis.core
    corners = np.abs(np.array([0, width, 1j * height, width + 1j * height]) - core)
    side = int(2 * (corners.max() + abs(shift)))
    frame = Frame(side / 2 * (1 + 1j) + shift - turn * core, turn)
    ground = (float(np.median(analysis.pixels[[0, -1]])),)  # so that the picture's edge does not show
    pixels = cv2.warpAffine(analysis.pixels, frame.matrix, (side, side), flags=cv2.INTER_CUBIC, borderValue=ground)
    found = analyse(Print(np.asarray(pixels, np.uint8)))
    return found if analysis.chosen_core is None else found.with_core(complex(frame.on_print(core) - found.origin))
