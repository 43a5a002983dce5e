"""What the inspector shows of a method at work on the registry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from fingerdesk.analysis import Analysis, analyse
from fingerdesk.desk.desk import Desk
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.method import Method, Stage
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.moments.explaining import Explanation, explain
from fingerdesk.methods.moments.invariants import as_printed, invariants
from fingerdesk.methods.sample import Sample
from fingerdesk.model.actions import Action
from fingerdesk.model.prints import Array, Print
from fingerdesk.model.records import Impression, Person
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress


def _gallery(desk: Desk | None, method: Method, progress: Progress, held: ExitStack) -> Gallery:
    """With no desk, nobody is enrolled."""
    if desk is None:
        return Gallery.from_templates({}, np.zeros(0, int))
    desk.prepare(progress, method)
    return held.enter_context(desk.gallery(method))


def enrolled_sample(desk: Desk, person: Person, impression: Impression) -> Sample:
    """Opening someone's print is audited as a view of their record."""
    desk.person(person)
    return Sample.of(desk.stored(impression))


def stages(desk: Desk | None, analysis: Analysis, method: Method, progress: Progress = no_progress) -> list[Stage]:
    with ExitStack() as held:
        return method.stages(analysis, lambda: _gallery(desk, method, progress, held))


def explanation(
    desk: Desk | None,
    analysis: Analysis,
    method: Moments,
    k: int,
    person: Person | None = None,
    progress: Progress = no_progress,
) -> Explanation | None:
    """It names the enrolled and gives the person's values, so it is audited as a listing and a view."""
    probe, fingers = method.extract(analysis), defaultdict(list)
    if desk:
        desk.ledger.note_look(Action.LISTED)
    if desk and person:
        desk.ledger.note_look(Action.VIEWED, person.key)
        for impression in person.impressions:
            fingers[impression.finger].append(impression.key)
    with ExitStack() as held:
        return explain(method, probe, _gallery(desk, method, progress, held), k, list(fingers.values()))


def printed_moments(desk: Desk, impressions: Iterable[Impression], method: Moments) -> Array:
    """A row for each image, by the formulas as the paper prints them."""
    prints = (one for one in map(desk.stored, impressions) if isinstance(one, Print))
    return np.array([as_printed(method.roi(analyse(one))) for one in prints]).reshape(-1, 12)


def moment_table(
    desk: Desk, method: Moments, printed: bool, progress: Progress = no_progress
) -> Iterator[Sequence[object]]:
    """Every impression's twelve values, laid out as Lafta and Abbas's Table 1. As printed, they are of grey."""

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

    method = replace(method, picture="grey") if printed else method
    desk.permit_export("moments")
    impressions = [(person, *numbered) for person in desk.people() for numbered in enumerate(person.impressions, 1)]
    yield "Person ID", "Class", "Image No.", *(f"{'Q' if printed else 'phi'}{number}" for number in range(1, 13))
    yield from with_progress(in_parallel(row, impressions), len(impressions), progress)
