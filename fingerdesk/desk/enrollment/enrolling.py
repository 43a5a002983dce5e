"""Turns an enrollment into a change to a record."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from fingerdesk.desk.enrollment.retaking import NewPrints, retaken
from fingerdesk.desk.enrollment.touches import FingerPrints, is_poor, sound_touches
from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.desk.ledger.saving import Proposal, define, save
from fingerdesk.desk.records.parts import answering, field_values, kept_photo, on_own_records, photographing, removing
from fingerdesk.files.photos import PhotoSource
from fingerdesk.language import tr
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.actions import Action
from fingerdesk.model.concerns import better_capture
from fingerdesk.model.history.changes import Detail, Values, combined
from fingerdesk.model.history.record import described
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import BiometricException, Consent, Impression, Person, Status, new_key, now
from fingerdesk.model.refusals import ChangedElsewhere, IdInUse
from fingerdesk.model.roles import Role
from fingerdesk.model.rules import Permits
from fingerdesk.model.text import clean_id, clean_name, clean_notes, clean_reason, fold, names_agree
from fingerdesk.search.comparing import Comparer


class EnrollmentOptions(TypedDict, total=False):
    consent: Consent | None
    exceptions: Sequence[BiometricException]  # for fingers that gave no print
    notes: str
    fields: Mapping[str, str]  # by name; a new name makes a field
    only_blanks: bool  # the values that the record has in them stay
    photo: PhotoSource | None
    same_person: bool | Person  # the operator vouches that the ID's record, or the one that they saw, is this person's
    retake: bool  # the new impressions replace the record's earlier ones of the same fingers
    kept_apart: str  # the operator's reason for enrolling a finger that matches someone else's
    apart_from: Collection[Person]  # whose; by default, anybody's
    distinct_id: bool | Person  # an ID like somebody's, or like this person's, is meant to be another
    override: str  # an administrator's reason for adding prints that do not match the record's of that finger


@dataclass(frozen=True)
class Enrollment:
    person: Person
    enrolled: list[Sample]  # without the images that the record already held
    refused: list[Refusal]
    changed: bool
    corrected: dict[Finger, Finger] = field(default_factory=dict)  # from the name given to the record's for that finger

    @property
    def corrections(self) -> list[str]:
        words = tr("The prints given as the {0} match the record's {1}, and were filed there.")
        return [words.format(given.words, filed.words) for given, filed in self.corrected.items()]

    @property
    def remarks(self) -> list[str]:
        return [*self.corrections, *filter(None, [better_capture(self.person) if self.enrolled else ""])]


def enroll(
    ledger: Ledger, person_id: str, name: str, fingers: Sequence[FingerPrints], options: EnrollmentOptions
) -> Enrollment:
    person_id, name, time = clean_id(person_id), clean_name(name), now()
    sound, refused = sound_touches(fingers)
    photo = kept_photo(options.get("photo"))
    groups = [
        {Impression(new_key(), 0, finger, time, s.dpi, s.digest, s.reader, s.kind, is_poor(s)): s for s in samples}
        for finger, samples in sound
    ]
    given = {one.key: one.finger for group in groups for one in group}
    if groups:
        ledger.prepare()  # so that other desks do not wait for it
    with ledger.writing(Role.ADMINISTRATOR if "override" in options else Role.OPERATOR):
        derivation = ledger.derivation({one.key: sample.template for group in groups for one, sample in group.items()})
        holder = _holder(ledger, derivation, person_id, name, [one for group in groups for one in group], options)
        person = holder or Person(person_id)
        derivation.read(person.records)
        replaced: list[Impression] = []
        if holder and options.get("retake"):
            groups, replaced = retaken(holder, groups, derivation)
        prints, new_images = _placed(person, groups, derivation), {one.digest for group in groups for one in group}
        fields, new_fields = field_values(ledger, options.get("fields", {}))
        if options.get("only_blanks"):
            fields = {key: value for key, value in fields.items() if key not in person.fields}
        changed = {Detail.FIELD.of(key): value for key, value in fields.items() if value != person.fields.get(key, "")}
        replacing, photos = photographing(derivation, person, photo)
        parts = combined(
            replacing,
            on_own_records(person, _details(holder, person_id, name, options) | changed),
            answering(ledger, person, options.get("consent")),
            *({one.record: {Detail.PRINT.of(one.key): described(one)}} for one in prints),
            removing(derivation, person, [one for one in replaced if one.digest not in new_images]),
        )
        if parts:
            reasons = [
                clean_reason(why) for why in (options.get("kept_apart"), options.get("override")) if why is not None
            ]
            what = Action.RETAKEN if replaced else Action.ENROLLED
            save(ledger, Proposal(what, parts, " ".join(reasons), prints, photos, _permits(options)), derivation)
            define(ledger, new_fields)
        saved = ledger.find(person)
    corrected = {
        given[one.key]: one.finger
        for one in saved.impressions
        if given.get(one.key) not in (None, Finger.UNKNOWN, one.finger)
    }
    return Enrollment(saved, list(prints.values()), refused, bool(parts), corrected)


def _holder(
    ledger: Ledger, comparer: Comparer, person_id: str, name: str, prints: list[Impression], options: EnrollmentOptions
) -> Person | None:
    """New prints must match the record's. Where either has none, the names must not differ."""
    first, vouched = ledger.people.by_id.get(person_id), options.get("same_person")
    if isinstance(vouched, Person) and ledger.find(vouched, "label") is not first:
        raise ChangedElsewhere
    if first and vouched:
        return first
    like = [person for person in ledger.people.with_like_id(person_id) if person.status is Status.ENROLLED]
    holders = [person for person in like if person_id in (person.id, person.given_id)]
    for person in holders:
        if comparer.match(prints, person.impressions):
            return person
    named = [p for p in holders if not (prints and p.impressions) and names_agree(name, p.name)]
    if first and (not named or (prints and len(named) > 1)):
        raise IdInUse(first)
    if not holders and not prints:  # a roster's row for a record that has since been joined into another
        named = [p for p in like for other in p.joined if other.id == person_id and fold(name) == fold(other.name)]
    return next(iter(named), None)


def _details(holder: Person | None, person_id: str, name: str, options: EnrollmentOptions) -> Values:
    """What the record already says is not overwritten."""
    known = holder or Person("")
    texts = (
        (Detail.ID, person_id, known.id),
        (Detail.NAME, name, known.name),
        (Detail.NOTES, clean_notes(options.get("notes", "")), known.notes),
    )
    values: Values = {detail: new for detail, new, old in texts if new and not old}
    for finger, reason in options.get("exceptions", ()):
        if (finger, reason := clean_reason(reason)) not in known.exceptions:
            values[Detail.EXCEPTION.of(finger)] = reason
    return values


def _placed(person: Person, groups: list[NewPrints], comparer: Comparer) -> dict[Impression, Sample]:
    """The images that are new to the person, each in the record that has its finger, so that it parts with it."""
    prints, digests = {}, {one.digest for one in person.impressions}
    own = next((one.record for one in person.impressions if one.record in person.own_records), person.key)
    for group in groups:
        record = next(
            (old.record for old in person.impressions if old.record != own and comparer.match(group, [old])), own
        )
        for one, sample in group.items():
            if one.digest not in digests:
                digests.add(one.digest)
                prints[one._replace(record=record)] = sample
    return prints


def _permits(options: EnrollmentOptions) -> Permits:
    seen, distinct = options.get("apart_from"), options.get("distinct_id", False)
    return Permits(
        like_fingers="kept_apart" in options and (seen is None or [person.key for person in seen]),
        like_id=[distinct.key] if isinstance(distinct, Person) else distinct,
        differing_fingers="override" in options,
    )
