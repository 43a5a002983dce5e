"""What the inspector shows of a method at work on the registry."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

from fingerdesk.analysis import Analysis, analyse
from fingerdesk.desk.desk import Desk
from fingerdesk.methods.masked import evenly
from fingerdesk.methods.method import Method, Stage
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.moments.invariants import as_printed, invariants
from fingerdesk.methods.roughsets import RoughSets
from fingerdesk.model.prints import Array, Print
from fingerdesk.model.records import Impression, Person
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress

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
    with ExitStack() as held:
        return method.stages(analysis, lambda: held.enter_context(desk.gallery(method)))


def moment_map(
    desk: Desk, analysis: Analysis, method: Moments, k: int, progress: Progress = no_progress
) -> MomentMap | None:
    """None while nobody is enrolled."""

    desk.prepare(progress, method)
    with desk.gallery(method) as gallery:
        if not len(gallery):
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


def moment_table(
    desk: Desk, method: Moments, printed: bool, progress: Progress = no_progress
) -> Iterator[Sequence[object]]:
    """Every impression's twelve values, laid out as Lafta and Abbas's Table 1."""

    def row(numbered: tuple[Person, int, Impression]) -> Sequence[object]:
        person, number, impression = numbered
        if not isinstance(print_ := desk.stored(impression), Print):
            return person.id, "no image", number
        analysis = analyse(print_)
        return (
            person.id,
            analysis.pattern,
            number,
            *(as_printed if printed else invariants)(method.roi(analysis)).tolist(),
        )

    desk.permit_export("moments")
    impressions = [(person, *numbered) for person in desk.people() for numbered in enumerate(person.impressions, 1)]
    yield "Person ID", "Class", "Image No.", *(f"{'Q' if printed else 'phi'}{number}" for number in range(1, 13))
    yield from with_progress(in_parallel(row, impressions), len(impressions), progress)
