"""Saves a change made at this desk, if the rules allow it. Nothing is written until they have."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from fingerdesk.desk.ledger.deriving import Derivation
from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.sample import Sample
from fingerdesk.model import rules
from fingerdesk.model.actions import Action
from fingerdesk.model.history.changes import Change, Detail, Duplicate, History, Link, Parts, Values, combined
from fingerdesk.model.history.people import people_of
from fingerdesk.model.records import Impression, Person, Photo, new_key, now
from fingerdesk.model.rules import Permits, Trial
from fingerdesk.search.comparing import Comparer, find_enrolled
from fingerdesk.search.people import searched


@dataclass(frozen=True)
class Proposal:
    what: Action
    parts: Parts
    reason: str = ""
    prints: Mapping[Impression, Sample] = field(default_factory=dict)  # the new ones
    photos: Mapping[Photo, bytes] = field(default_factory=dict)  # likewise
    permits: Permits = field(default_factory=Permits)
    regroups: bool = False  # it is meant to join or to separate


def save(ledger: Ledger, proposal: Proposal, derivation: Derivation | None = None) -> None:
    """Inside the ledger's transaction. `derivation` may already know the new prints' templates and scores."""
    templates = {one.key: sample.template for one, sample in proposal.prints.items()}
    derivation = derivation or ledger.derivation(templates)
    parts, key, time = combined(proposal.parts), new_key(), now()
    derivation.read(parts, [values[Detail.ID] for values in parts.values() if values.get(Detail.ID)])
    duplicates: dict[int, list[Duplicate]] | None = None
    while True:
        before = derivation.before
        known = {member for record in parts if record in before for member in before[record].records} | parts.keys()
        parents = tuple(
            sorted(
                {head for record in known & derivation.histories.keys() for head in derivation.histories[record].heads}
            )
        )
        change = Change(
            key, parents, time, ledger.session.operator.name, proposal.what, {}, proposal.reason, ledger.batch
        )
        records = derivation.records(_with(derivation.histories, change, parts, duplicates or {}))
        trial = Trial(before, people_of(records, derivation), templates.keys(), proposal.regroups)
        if (amended := combined(parts, rules.amendments(trial, proposal.permits))) != parts:
            parts = amended
        elif duplicates is None and (duplicates := _search(ledger, derivation, trial)):
            derivation.read(duplicates)
        else:
            break
    rules.check(trial)
    derivation.save(records, trial.after)
    if proposal.prints:
        ledger.registry.add_images({one: sample.file() for one, sample in proposal.prints.items()})
        ledger.registry.templates.save(MATCHER.version, templates)
    if proposal.photos:
        ledger.registry.add_images(dict(proposal.photos.items()))
    _audit(ledger, proposal, parts)
    ledger.refresh()


def _with(
    stored: Mapping[int, History], change: Change, parts: Parts, duplicates: Mapping[int, list[Duplicate]]
) -> dict[int, History]:
    return {
        key: stored.get(key, History(key)).adding(
            [change._replace(values=parts[key])] if key in parts else [], duplicates.get(key, ())
        )
        for key in parts.keys() | duplicates.keys()
    }


def _search(ledger: Ledger, derivation: Derivation, trial: Trial) -> dict[int, list[Duplicate]]:
    probes = [(person, [one for one in searched(person) if one.key in trial.unsearched]) for person in trial.after]
    probes = [probe for probe in probes if probe[1]]
    return find_duplicates(ledger, derivation, probes, ledger.galleries.of(MATCHER)) if probes else {}


def find_duplicates(
    ledger: Ledger, comparer: Comparer, probes: Iterable[tuple[Person, list[Impression]]], gallery: Gallery
) -> dict[int, list[Duplicate]]:
    """What to add to each record's history, on both sides."""
    found: dict[int, list[Duplicate]] = {}
    for person, prints in probes:
        for hit in find_enrolled(comparer.templates(prints), gallery):
            ours, theirs = prints[hit.place], ledger.people.by_key[hit.person].impression(hit.impression)
            if theirs.record not in person.records:
                for one, other in (ours, theirs), (theirs, ours):
                    found.setdefault(one.record, []).append(Duplicate(one.key, other.record, other.key))
    return found


def _audit(ledger: Ledger, proposal: Proposal, parts: Parts) -> None:
    ledger.session.log(proposal.what, *combined(proposal.parts))
    overridden = [key for key, values in parts.items() if values.get(Detail.OVERRIDDEN)]
    apart = [key for key, values in parts.items() if any(value is Link.APART for value in values.values())]
    for action, records in (Action.OVERRIDDEN, overridden), (Action.KEPT_APART, apart):
        if records and proposal.what not in (action, Action.UNDONE):
            ledger.session.log(action, *records)


def define(ledger: Ledger, values: Values) -> None:
    """A change to the registry's own definitions, inside the ledger's transaction."""
    if values:
        history, operator = ledger.definitions.history, ledger.session.operator.name
        change = Change(new_key(), tuple(sorted(history.heads)), now(), operator, Action.DEFINED, values)
        ledger.registry.save_definitions(history.adding([change]))
        ledger.session.log(Action.DEFINED)
        ledger.refresh()
