"""One person at the Enroll tab: what their ID is, which finger is due, and what the operator has answered for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from fingerdesk.desk.enrollment.draft import EnrollmentDraft, HeldBack
from fingerdesk.desk.enrollment.enrolling import Enrollment, EnrollmentOptions, enroll
from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.methods.sample import Sample
from fingerdesk.model.directory import Directory
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.history.changes import Link
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import Consent, Person
from fingerdesk.model.refusals import AlreadyEnrolled, ConsentRefused
from fingerdesk.model.text import clean_id, clean_reason
from fingerdesk.search.comparing import find_enrolled

Holding = tuple[str, Person | None]  # an ID, and whose it is


class IdStatus(StrEnum):
    NEW = "new"
    SIMILAR = "similar"  # new, but like somebody's
    ON_ROSTER = "on-roster"  # known, without prints
    ENROLLED = "enrolled"
    REFUSED = "refused"  # known, and has refused consent


def id_status(directory: Directory, typed: str) -> tuple[IdStatus, Person | None]:
    if not (person := directory.by_id.get(person_id := clean_id(typed))):
        like = directory.with_like_id(person_id)
        return IdStatus.SIMILAR if like else IdStatus.NEW, like
    if person.has_refused:
        return IdStatus.REFUSED, person
    return IdStatus.ENROLLED if person.impressions else IdStatus.ON_ROSTER, person


class HolderChanged(FingerdeskError):
    def __init__(self) -> None:
        words = tr("The record that had this ID has been erased or given another ID, so nothing was saved.")
        super().__init__("changed-elsewhere", words)


class Unanswered(FingerdeskError):
    """The consent question."""

    def __init__(self) -> None:
        super().__init__("consent-needed", tr("Record the answer to the consent question first."))


@dataclass(frozen=True)
class Answers:
    """Each is about the person who was shown, and lapses if another ID is typed."""

    person_id: str = ""
    vouched: Person | None = None  # it is this record's holder
    retake: bool = False
    override: str = ""
    distinct_from: Person | None = None
    consents_now: Person | None = None  # who had refused


class EnrollmentSession:
    """Its methods raise the refusals of model/refusals.py as questions. After an answer, try again."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.draft = EnrollmentDraft()
        self._touched_as = ""  # the ID that was typed at the last touch
        self._answers = Answers()
        self._shown: Holding = "", None
        self._apart: dict[int, tuple[Person, str]] = {}  # those with like fingers who are other people, and why

    def look_up(self, directory: Directory, typed: str) -> tuple[IdStatus, Person | None]:
        """What the operator is told of the ID. Raises if it has left the record that they were told of."""
        shown, self._shown = self._shown, ("", None)
        status, person = id_status(directory, typed)
        self._shown = clean_id(typed), None if status is IdStatus.SIMILAR else person
        _require_same_holder(shown, *self._shown)
        return status, person

    def answer(self, person_id: str, **answers: Any) -> None:
        self._answers = replace(self._answered(person_id), **answers)

    def keep_apart(self, other: Person, reason: str) -> None:
        self._apart[other.key] = other, clean_reason(reason)

    def _answered(self, person_id: str) -> Answers:
        person_id = clean_id(person_id)
        return self._answers if self._answers.person_id == person_id else Answers(person_id)

    @property
    def unfinished(self) -> Finger | None:
        """The finger that is due, unless enough has been done: a retake needs only one."""
        return None if self._answers.retake and self.draft.fingers else self.draft.finger

    def redraft(self, change: Callable[[EnrollmentDraft], EnrollmentDraft]) -> EnrollmentDraft:
        self.draft = change(self.draft)
        return self.draft

    def note_consent(self, consent: Consent | None) -> EnrollmentDraft:
        """No touch is taken, or kept, from someone who refuses."""
        if consent and not consent.given:
            self.draft = EnrollmentDraft({}, None)
        elif not self.draft.touches:
            self.draft = EnrollmentDraft()
        return self.draft

    def touch(self, sample: Sample, person_id: str) -> EnrollmentDraft:
        """Somebody else's finger is found at once, and is not taken.

        The operator cannot see the touches that are held, so they lapse if another ID is typed.
        """
        if person_id.strip() != self._touched_as:
            self.draft, self._touched_as = replace(self.draft, held=()), person_id.strip()
        is_slap = sample.others or sample.finger
        try:
            draft, faults = self.draft.adding_slap(sample) if is_slap else (self.draft.adding(sample), [])
        except HeldBack as held:
            self.draft = held.draft
            raise
        fingers = sample.fingers
        with self._ledger.reading() as people:
            holder = people.by_id.get(clean_id(person_id)) if person_id.strip() else None
            for hit in find_enrolled([one.template for one in fingers], self._ledger.galleries.of(MATCHER)):
                other = people.by_key[hit.person]
                if other is not holder and other.key not in self._apart and not self._known_pair(holder, other):
                    raise AlreadyEnrolled(other, other.impression(hit.impression), fingers[hit.place].digest)
        self.draft = draft
        if faults:
            raise FingerdeskError("fingers-left-out", " ".join(faults))
        return draft

    def _known_pair(self, holder: Person | None, other: Person) -> bool:
        """Whether the two are already flagged against each other, or kept apart."""
        if holder is None:
            return False
        (derivation := self._ledger.derivation()).read(holder.records)
        records = derivation.records()
        links = (records[record].links for record in holder.records)
        apart = any(link.get(key) is Link.APART for link in links for key in other.records)
        return apart or any(flag.other == other.key for flag in holder.flags)

    def save(
        self, person_id: str, name: str, consent: Consent | None, fields: Mapping[str, str], photo: bytes | None
    ) -> Enrollment:
        """A known person's earlier consent stands, if there is no new answer."""
        answers = self._answered(person_id)
        with self._ledger.reading() as people:
            holder = people.by_id.get(answers.person_id)
        _require_same_holder(self._shown, answers.person_id, holder)
        if consent is None and not (holder and holder.consent and holder.consent.given):
            raise Unanswered
        if holder and holder.has_refused and consent and consent.given and holder != answers.consents_now:
            raise ConsentRefused(holder)
        options = EnrollmentOptions(
            consent=consent,
            fields=fields,
            photo=photo,
            exceptions=self.draft.exceptions,
            same_person=answers.vouched or False,
            retake=answers.retake,
            distinct_id=answers.distinct_from or False,
        )
        if self._apart:
            options["apart_from"] = [other for other, _ in self._apart.values()]
            options["kept_apart"] = " ".join(reason for _, reason in self._apart.values())
        if answers.override:
            options["override"] = answers.override
        return enroll(self._ledger, person_id, name, self.draft.fingers, options)


def _require_same_holder(shown: Holding, person_id: str, holder: Person | None) -> None:
    if shown[0] == person_id and shown[1] and not (holder and shown[1].key in holder.records):
        raise HolderChanged
