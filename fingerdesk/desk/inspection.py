"""What the inspector shows of a method at work on the registry."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.desk.desk import Desk
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.masked import evenly
from fingerdesk.methods.method import Method, Stage
from fingerdesk.methods.moments import Moments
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
    return desk.explain(method, lambda gallery: method.stages(analysis, gallery), progress)


def moment_map(
    desk: Desk, analysis: Analysis, method: Moments, k: int, progress: Progress = no_progress
) -> MomentMap | None:
    """None while nobody is enrolled."""

    def view(load: Callable[[], Gallery]) -> MomentMap | None:
        if not len(gallery := load()):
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

    return desk.explain(method, view, progress)
