"""An act of identifying: the search, then its visit and its audit entry."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from fingerdesk.desk.identification.searching import check_claim, search
from fingerdesk.desk.ledger.ledger import Ledger, Who
from fingerdesk.methods.sample import Sample
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import NotAllowed, RegistryError
from fingerdesk.model.records import How, Person, Visit, last_visit, local_day, new_key, now
from fingerdesk.model.text import clean_reason
from fingerdesk.model.verdict import Verdict


def identify(
    ledger: Ledger,
    sample: Sample,
    k: int,
    doubt: Verdict | None,
    earlier: Sequence[Verdict] = (),
    *,
    visit: bool = True,
) -> Verdict:
    """A person whom an earlier finger has just identified makes no second visit."""
    with ledger.reading():
        verdict = search(ledger, sample, k, doubt, earlier)
        first = next((one for one in earlier if one.person and not one.unrecorded), None)
        if verdict.person and first:
            return replace(_audited(ledger, verdict, Action.LOOKED_UP, [verdict.person]), last_visit=first.last_visit)
        if verdict.person:
            return _visited(ledger, verdict, verdict.person, How.IDENTIFIED if visit else None, sample.digest)
        return _audited(ledger, verdict, Action.DOUBTFUL if verdict.finalists else Action.NO_MATCH, verdict.finalists)


def verify(ledger: Ledger, sample: Sample, who: Who, *, visit: bool = True) -> Verdict:
    with ledger.reading():
        verdict = check_claim(ledger, sample, person := ledger.find(who))
        if verdict.person:
            return _visited(ledger, verdict, person, How.VERIFIED if visit else None, sample.digest)
        return _audited(ledger, verdict, Action.NOT_VERIFIED, [person])


def check_in(ledger: Ledger, who: Who, reason: str) -> Visit:
    with ledger.writing():
        person = ledger.find(who)
        visit = Visit(
            new_key(), person.key, now(), ledger.session.operator.name, How.CHECKED_IN, reason=clean_reason(reason)
        )
        ledger.registry.add_visit(visit)
        ledger.session.log(Action.CHECKED_IN, person.key)
    return visit


def _visited(ledger: Ledger, verdict: Verdict, person: Person, how: How | None, digest: str) -> Verdict:
    """The visit goes to the record that has the matching print, so that it parts with it."""

    def record() -> None:
        with ledger.writing():
            ledger.find(person, "impressions", "flags")
            visits = ledger.registry.visits(person.records)
            if how and not any(one.digest == digest and local_day(one.time) == date.today() for one in visits):
                ledger.registry.add_visit(Visit(new_key(), owner, now(), ledger.session.operator.name, how, digest))
            ledger.session.log(Action(how.value) if how else Action.LOOKED_UP, person.key)

    nearest = next((c.impression for c in verdict.poll.candidates if c.person.key == person.key), None)
    owner = person.impression(nearest).record if nearest else person.key
    last = last_visit(ledger.registry.visits(person.records))
    return _recorded(replace(verdict, last_visit=last), record)


def _audited(ledger: Ledger, verdict: Verdict, action: Action, people: Sequence[Person]) -> Verdict:
    return _recorded(verdict, lambda: ledger.session.log(action, *(person.key for person in people)))


def _recorded(verdict: Verdict, write: Callable[[], None]) -> Verdict:
    """A verdict is not withheld because the registry cannot be written."""
    try:
        write()
    except NotAllowed:
        raise
    except RegistryError as error:
        return replace(verdict, unrecorded=error)
    return verdict
