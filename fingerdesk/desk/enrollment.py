"""Enrolls a person: their details, their consent and their prints."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypedDict

from fingerdesk.desk.checks import FingerPrints, check_positions, find_twins, is_holder, sound_touches
from fingerdesk.desk.mirror import Mirror
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import BiometricException, Consent, Doubt, Impression, Person, new_row_key, now
from fingerdesk.model.text import clean_id, clean_name, clean_notes, clean_reason

SAME_FINGER = "the same finger"


class EnrollmentOptions(TypedDict, total=False):
    consent: Consent | None
    excuses: Sequence[BiometricException]  # for fingers that gave no print
    notes: str
    same_person: bool  # the operator vouches that the ID's record is this person's
    kept_apart: str  # the operator's reason for enrolling a finger that matches someone else's
    retake: bool  # the new impressions replace the record's earlier ones of the same fingers


@dataclass(frozen=True)
class Enrollment:
    person: Person
    enrolled: list[Sample]  # without the images that the record already held
    refused: list[Refusal]
    changed: bool


class IdInUse(FingerdeskError):
    def __init__(self, holder: Person) -> None:
        super().__init__(
            "id-in-use", f"The ID belongs to {holder.label}, and nothing shows that this is the same person."
        )
        self.holder = holder


class AlreadyEnrolled(FingerdeskError):
    def __init__(self, holder: Person, impression: int, sample: Sample) -> None:
        super().__init__("already-enrolled", f"This finger is already enrolled, as {holder.label}.")
        self.holder, self.impression, self.sample = holder, impression, sample


def enroll(
    mirror: Mirror, person_id: str, name: str, fingers: Sequence[FingerPrints], options: EnrollmentOptions
) -> Enrollment:
    person_id, name = clean_id(person_id), clean_name(name)
    touches, refused = sound_touches(fingers)
    templates = [sample.template for _, sample in touches]
    holder = mirror.by_id.get(person_id)
    if holder and not options.get("same_person") and not is_holder(mirror, holder, name, templates):
        raise IdInUse(holder)
    person = _with_details(holder or Person(person_id, edited=now()), name, options, mirror.registry.operator.name)
    if touches and person.consent and not person.consent.given:
        raise FingerdeskError(
            "consent-refused",
            tr("{0} has refused consent, so no print may be stored. Record their consent first.").format(person.label),
        )
    if options.get("retake"):
        person = _without(person, {finger for finger, _ in touches})
    check_positions(mirror, person, touches)
    for twin in find_twins(mirror, person, templates):
        if "kept_apart" not in options:
            raise AlreadyEnrolled(twin.person, twin.impression, touches[twin.place][1])
        person = replace(
            person, doubts=(*person.doubts, Doubt(twin.person.key, SAME_FINGER, clean_reason(options["kept_apart"])))
        )
        mirror.registry.log("kept two records apart", person.key, twin.person.key)
    person, added = _with_touches(person, touches)
    if changed := person != holder:
        _save(mirror, person, added)
    return Enrollment(person, list(added.values()), refused, changed)


def _with_details(person: Person, name: str, options: EnrollmentOptions, operator: str) -> Person:
    name, notes = person.name or name, person.notes or clean_notes(options.get("notes", ""))
    if (name, notes) != (person.name, person.notes):
        person = replace(person, name=name, notes=notes, edited=now())
    if consent := options.get("consent"):
        if person.impressions and not consent.given:
            raise FingerdeskError(
                "has-prints",
                tr("{0} has prints stored. To withdraw consent, an administrator erases the record.").format(
                    person.label
                ),
            )
        person = replace(
            person, consent=consent._replace(guardian=clean_name(consent.guardian), operator=operator, time=now())
        )
    excuses = {
        excuse.finger: BiometricException(excuse.finger, clean_reason(excuse.reason))
        for excuse in (*person.excuses, *options.get("excuses", ()))
    }
    return replace(person, excuses=tuple(excuses.values()))


def _without(person: Person, fingers: set[Finger]) -> Person:
    kept = tuple(impression for impression in person.impressions if impression.finger not in fingers)
    return replace(
        person, impressions=kept, removed=(*person.removed, *(i.key for i in person.impressions if i not in kept))
    )


def _with_touches(person: Person, touches: list[tuple[Finger, Sample]]) -> tuple[Person, dict[int, Sample]]:
    digests, impressions, added = {i.digest for i in person.impressions}, list(person.impressions), {}
    for finger, sample in touches:
        if sample.digest not in digests:
            digests.add(sample.digest)
            impressions.append(Impression(new_row_key(), finger, now(), sample.dpi, sample.digest))
            added[impressions[-1].key] = sample
    excuses = tuple(excuse for excuse in person.excuses if all(excuse.finger != finger for finger, _ in touches))
    return replace(person, impressions=tuple(impressions), excuses=excuses), added


def _save(mirror: Mirror, person: Person, added: dict[int, Sample]) -> None:
    registry = mirror.registry
    registry.save(person, {key: sample.file() for key, sample in added.items()})
    registry.templates.save(MATCHER.version, {key: sample.template for key, sample in added.items()})
    registry.log("enrolled", person.key)
