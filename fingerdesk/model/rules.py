"""The rules that a record obeys, as they bind a change made at this desk.

Every change is tried first: people are derived from the histories with it and without it. What the result breaks, a
merge can only flag (model/history/people.py); here it is refused, unless the operator has answered for it.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.history.changes import Detail, Link, Parts, combined, linking
from fingerdesk.model.records import FlagKind, Person, ReviewFlag, Status
from fingerdesk.model.refusals import AlreadyEnrolled, ConsentRefused, FingersDiffer, IdInUse, SimilarId

KEPT_DAYS = 30  # for removed prints, and for backups that were made without being asked for


@dataclass(frozen=True)
class Permits:
    """What the operator has answered for."""

    like_fingers: Collection[int] | bool = False  # with anybody, or with the people who have these records
    like_id: Collection[int] | bool = False  # likewise
    differing_fingers: bool = False  # an administrator's override


@dataclass(frozen=True)
class Trial:
    before: Mapping[int, Person]  # by record
    after: Collection[Person]
    new_prints: Collection[int]
    regroups: bool  # it is meant to join or to separate

    def was(self, person: Person) -> list[Person]:
        return list({self.before[key].key: self.before[key] for key in person.records if key in self.before}.values())

    @cached_property
    def by_key(self) -> dict[int, Person]:
        return {person.key: person for person in self.after}

    @cached_property
    def arrived(self) -> set[int]:
        """The prints that come into use."""
        return in_use(self.after) - in_use(self.before.values())

    @cached_property
    def parted(self) -> set[int]:
        """The prints of people who were one person with somebody else."""
        return in_use([p for p in self.after if any(not set(was.records) <= set(p.records) for was in self.was(p))])

    @cached_property
    def unsearched(self) -> set[int]:
        """The prints that have not been searched for among everybody else's."""
        return self.arrived | self.parted

    def new_flags(self, person: Person, kind: FlagKind) -> list[ReviewFlag]:
        if not (flags := [flag for flag in person.flags if flag.kind is kind]):
            return []
        old = [flag for was in self.was(person) for flag in was.flags if flag.kind is kind]
        if kind is FlagKind.DUPLICATE:  # prints that come back into use are flagged; new ones are asked about
            return [
                flag
                for flag in flags
                if flag.impressions[0] in self.new_prints and all(one.other != flag.other for one in old)
            ]
        gains = len(self.was(person)) > 1 or any(one.key in self.arrived for one in person.impressions)
        # Prints that a new consent or a release brings back are flagged too.
        set_aside = (
            any(was.has_refused or was.status is Status.HELD for was in self.was(person)) and not self.new_prints
        )
        return [
            flag
            for flag in flags
            if gains and not set_aside and not any(set(flag.impressions) <= set(one.impressions) for one in old)
        ]

    def new_namesakes(self, person: Person) -> list[Person]:
        """Those whose ID is like the one that this person is being given."""
        if (
            self.regroups
            or not person.conflicts
            or any(was.given_id == person.given_id and was.status is not Status.CANCELLED for was in self.was(person))
        ):
            return []
        return [self.by_key[conflict.other] for conflict in person.conflicts if conflict.other]


def in_use(people: Collection[Person]) -> set[int]:
    return {one.key for person in people if person.status is Status.ENROLLED for one in person.impressions}


def amendments(trial: Trial, permits: Permits) -> Parts:
    """What the change must also say, to have only its intended effect and to record the operator's answers."""
    return combined(*_pins(trial), *(parts for person in trial.after for parts in _answers(trial, person, permits)))


def _pins(trial: Trial) -> Iterator[Parts]:
    """Only a merge, a join or a separation regroups records, and only a merge holds one back."""
    for person in trial.after:
        if person.held_by and all(was.status is not Status.HELD for was in trial.was(person)):
            yield {person.key: {Detail.RELEASED.of(erased): True for erased in person.held_by}}
    if trial.regroups:
        return
    now_in = {record: person.key for person in trial.after for record in person.records}
    for was in trial.before.values():
        yield from (linking(was.key, copy, Link.WITH) for copy in was.copies if now_in.get(copy) != now_in.get(was.key))
    for person in trial.after:
        # Taking out the finger that two desks had in common does not make their other prints doubtful.
        sure = [was for was in trial.was(person) if all(flag.other for flag in was.flags)]
        if sure and any(flag.kind is FlagKind.NO_COMMON_FINGER for flag in person.flags):
            keys = {one.key for one in sure[0].impressions}.union(trial.new_prints)
            yield {person.key: {Detail.CONFIRMED: sorted(keys)}} if sure[0].impressions else {}
        sides = [was.own_records for was in trial.was(person)] + [
            (key,) for key in person.records if key not in trial.before
        ]
        for ours, theirs in combinations(sides, 2):
            yield from (linking(one, other, Link.SEPARATE) for one, other in product(ours, theirs))


def _answers(trial: Trial, person: Person, permits: Permits) -> Iterator[Parts]:
    def permitted(other: Person, permit: Collection[int] | bool) -> bool:
        return permit if isinstance(permit, bool) else any(key in permit for key in other.records)

    for other in trial.new_namesakes(person):
        if other.given_id != person.given_id and permitted(other, permits.like_id):
            yield linking(person.key, other.key, Link.DISTINCT)
    for flag in trial.new_flags(person, FlagKind.DUPLICATE):
        if permitted(trial.by_key[flag.other], permits.like_fingers):
            yield linking(person.key, flag.other, Link.APART)
    if permits.differing_fingers and trial.new_flags(person, FlagKind.FINGERS_DIFFER):
        yield vouching(person, Detail.OVERRIDDEN)


def vouching(person: Person, detail: Detail, *others: Person) -> Parts:
    """That the prints are one person's: CONFIRMED by an operator, or OVERRIDDEN by an administrator."""
    keys = {one.key for each in (person, *others) for one in each.impressions}
    keys.update(key for flag in person.flags if not flag.other for key in flag.impressions)
    return {person.key: {detail: sorted(keys)}}


def check(trial: Trial) -> None:
    for person in trial.after:
        _check_id(trial, person)
        _check_consent(trial, person)
        _check_fingers(trial, person)


def _check_id(trial: Trial, person: Person) -> None:
    """An ID names one record, and like IDs are never joined or told apart silently."""
    for other in sorted(trial.new_namesakes(person), key=lambda other: other.given_id != person.given_id):
        holder = trial.before.get(other.key, other)
        if person.given_id not in (holder.id, holder.given_id):
            raise SimilarId(person.given_id, holder)
        if trial.was(person):
            raise FingerdeskError("id-in-use", tr("The ID belongs to {0}.").format(holder.label))
        raise IdInUse(holder)


def _check_consent(trial: Trial, person: Person) -> None:
    """A refusal keeps prints out until a new consent is recorded on purpose, with the wording that was agreed to."""
    before = trial.was(person)
    refuser = next((was for was in before if was.has_refused), None)
    if refuser and not trial.regroups and not person.has_refused and not (person.consent and person.consent.wording):
        raise ConsentRefused(refuser)
    if refuser and refuser.status is not person.status is Status.CANCELLED:
        raise ConsentRefused(refuser)
    if (
        person.consent
        and person.consent.withdrawn
        and person.photo
        and all(was.photo != person.photo for was in before)
    ):
        raise ConsentRefused(refuser or person)
    withheld = {one.key for one in person.removed if one.withheld}
    if withheld - {one.key for was in before for one in was.removed if one.withheld}:
        if refuser or withheld.issubset(trial.new_prints):
            raise ConsentRefused(refuser or person)
        words = tr("{0} has prints stored. An administrator must withdraw their consent, which destroys them.")
        raise FingerdeskError("has-prints", words.format(person.label))


def _check_fingers(trial: Trial, person: Person) -> None:
    """A finger belongs to one record, and a named finger of a record is one finger."""
    for flag in trial.new_flags(person, FlagKind.DUPLICATE):
        holder, (ours, theirs) = trial.by_key[flag.other], flag.impressions
        raise AlreadyEnrolled(holder, holder.listed(theirs), person.listed(ours).digest)
    for flag in trial.new_flags(person, FlagKind.FINGERS_DIFFER):
        raise FingersDiffer(person, person.listed(flag.impressions[0]).finger)
    if trial.new_flags(person, FlagKind.NO_COMMON_FINGER) and (trial.new_prints or len(trial.was(person)) > 1):
        words = tr("Nothing shows that all the prints of {0} are one person's. Settle that in People first.")
        raise FingerdeskError("record-flagged", words.format(person.label))
