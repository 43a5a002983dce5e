"""An act of identifying: the search, then its visit and its audit entry."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from fingerdesk.desk.events.admitting import Purpose, admit, backdated, new_visit, note_false_claim, open_event
from fingerdesk.desk.identification.searching import check_claim, search, search_together
from fingerdesk.desk.ledger.ledger import Ledger, Who
from fingerdesk.methods.sample import Sample
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import NotAllowed, RegistryError
from fingerdesk.model.events import Ruling
from fingerdesk.model.records import Person
from fingerdesk.model.text import clean_reason
from fingerdesk.model.verdict import Ground, Verdict
from fingerdesk.model.visits import Admission, How, Visit, counted, last_visit


def identify(
    ledger: Ledger, sample: Sample, k: int, doubt: Verdict | None, earlier: Sequence[Verdict], purpose: Purpose
) -> Verdict:
    with ledger.reading():
        open_event(ledger, purpose)
        return _identified(ledger, search(ledger, sample, k, doubt, earlier), sample, earlier, purpose)


def identify_together(ledger: Ledger, samples: Sequence[Sample], k: int, purpose: Purpose) -> list[Verdict]:
    """All are searched for before any is recorded, since the last may contradict the first."""
    verdicts: list[Verdict] = []
    with ledger.reading():
        open_event(ledger, purpose)
        for sample, verdict in zip(samples, search_together(ledger, samples, k), strict=True):
            verdicts.append(_identified(ledger, verdict, sample, verdicts, purpose))
    return verdicts


def _identified(
    ledger: Ledger, verdict: Verdict, sample: Sample, earlier: Sequence[Verdict], purpose: Purpose
) -> Verdict:
    """A person whom an earlier finger has just identified makes no second visit."""
    if verdict.person:
        return _visited(ledger, verdict, verdict.person, How.IDENTIFIED, sample, earlier, purpose)
    return _audited(ledger, verdict, Action.DOUBTFUL if verdict.finalists else Action.NO_MATCH, verdict.finalists)


def verify(
    ledger: Ledger, sample: Sample, who: Who, doubt: Verdict | None, earlier: Sequence[Verdict], purpose: Purpose
) -> Verdict:
    with ledger.reading():
        open_event(ledger, purpose)
        verdict = check_claim(ledger, sample, person := ledger.find(who), doubt)
        if verdict.person:
            return _visited(ledger, verdict, person, How.VERIFIED, sample, earlier, purpose)
        if verdict.code == Ground.NOT_CLAIMED and purpose.event:
            verdict = _recorded(verdict, lambda: note_false_claim(ledger, person, purpose))
        return _audited(ledger, verdict, Action.NOT_VERIFIED, [person])


class CheckIn(NamedTuple):
    person: Person
    visit: Visit  # which was not kept if it was a double touch
    ruling: Ruling | None

    @property
    def time(self) -> str:
        return self.visit.time

    @property
    def admission(self) -> Admission | None:
        return self.ruling.admission if self.ruling else None


def check_in(ledger: Ledger, who: Who, reason: str, purpose: Purpose, at: datetime | None) -> CheckIn:
    with ledger.writing():
        person = ledger.find(who)
        visit = new_visit(ledger, person.key, How.CHECKED_IN, reason=clean_reason(reason))
        ruling = admit(ledger, person, visit := backdated(ledger, visit, at, purpose) if at else visit, purpose)
    return CheckIn(person, (ruling and ruling.visit) or visit, ruling)


def _visited(
    ledger: Ledger,
    verdict: Verdict,
    person: Person,
    how: How,
    sample: Sample,
    earlier: Sequence[Verdict],
    purpose: Purpose,
) -> Verdict:
    """The visit goes to the record that has the matching print, so that it parts with it."""

    def record() -> Ruling | None:
        with ledger.writing():
            current = ledger.find(person, "impressions", "flags")
            return admit(ledger, current, new_visit(ledger, owner, how, sample.digest), purpose)

    if first := next(
        (one for one in earlier if one.person and one.person.key in person.records and not one.unrecorded), None
    ):
        return replace(
            _audited(ledger, verdict, Action.LOOKED_UP, [person]), last_visit=first.last_visit, ruling=first.ruling
        )
    nearest = next((c.impression for c in verdict.poll.candidates if c.person.key == person.key), None)
    owner = person.impression(nearest).record if nearest else person.key
    last = last_visit(counted(ledger.registry.visits.of(person.records)))
    return _recorded(replace(verdict, last_visit=last), record)


def _audited(ledger: Ledger, verdict: Verdict, action: Action, people: Sequence[Person]) -> Verdict:
    return _recorded(verdict, lambda: ledger.session.log(action, *(person.key for person in people)))


def _recorded(verdict: Verdict, write: Callable[[], Ruling | None]) -> Verdict:
    """A verdict is not withheld because the registry cannot be written, but nobody is then admitted."""
    try:
        return replace(verdict, ruling=write())
    except NotAllowed:
        raise
    except RegistryError as error:
        return replace(verdict, unrecorded=error)
