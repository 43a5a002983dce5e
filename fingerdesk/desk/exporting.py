"""Tables that leave the registry."""

from collections.abc import Iterator, Sequence

from fingerdesk.analysis import analyse
from fingerdesk.desk.desk import Desk
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.moments.invariants import as_printed, invariants
from fingerdesk.registry.records import Impression, Person
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress

Table = Iterator[Sequence[object]]


def moment_table(desk: Desk, method: Moments, printed: bool, progress: Progress = no_progress) -> Table:
    """Every impression's twelve values, laid out as Lafta and Abbas's Table 1."""

    def row(numbered: tuple[Person, int, Impression]) -> Sequence[object]:
        person, number, impression = numbered
        analysis = analyse(desk.stored_print(impression))
        return (
            person.id,
            analysis.pattern,
            number,
            *(as_printed if printed else invariants)(method.roi(analysis)).tolist(),
        )

    impressions = [(person, *numbered) for person in desk.people() for numbered in enumerate(person.impressions, 1)]
    yield "Person ID", "Class", "Image No.", *(f"{'Q' if printed else 'phi'}{number}" for number in range(1, 13))
    yield from with_progress(in_parallel(row, impressions), len(impressions), progress)
