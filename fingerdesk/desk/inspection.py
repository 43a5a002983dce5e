"""What the inspector shows of a method at work on the registry."""

from typing import NamedTuple

import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.desk.desk import Desk
from fingerdesk.methods.masked import evenly
from fingerdesk.methods.method import Method, Stage
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.roughsets import RoughSets
from fingerdesk.prints import Array
from fingerdesk.runtime import Progress, no_progress

MOST_POINTS = 3000


class MomentMap(NamedTuple):
    """Points, as complex numbers, on the two axes along which the enrolled impressions differ most."""

    enrolled: Array
    probe: complex
    neighbours: Array  # nearest first
    persons: list[int]  # the neighbours'


def stages(desk: Desk, analysis: Analysis, method: Method, progress: Progress = no_progress) -> list[Stage]:
    if isinstance(method, RoughSets):  # the one whose stages depend on who is enrolled
        desk.prepare(progress, method)
    with desk.reading() as mirror:
        return method.stages(analysis, lambda: mirror.gallery(method))


def moment_map(
    desk: Desk, analysis: Analysis, method: Moments, k: int, progress: Progress = no_progress
) -> MomentMap | None:
    """None while nobody is enrolled."""

    desk.prepare(progress, method)
    with desk.reading() as mirror:
        if not len(gallery := mirror.gallery(method)):
            return None
        probe = method.extract(analysis)
        place, enrolled = method.places(probe, gallery)
        nearest = np.argsort(-method.scores(probe, gallery), kind="stable")[:k]
        shown = enrolled[evenly(len(enrolled), MOST_POINTS)]
        _, axes = np.linalg.eigh(shown.T @ shown)
        plane = axes[:, -1] + 1j * axes[:, -2]
        return MomentMap(
            shown @ plane, complex(place @ plane), enrolled[nearest] @ plane, gallery.persons[nearest].tolist()
        )
