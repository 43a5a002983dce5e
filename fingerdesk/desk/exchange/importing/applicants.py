"""Enrolls one person of an import, and says what became of each of their files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.enrollment.touches import FingerPrints, is_poor, same_finger
from fingerdesk.desk.exchange.importing.lines import ImportLine, Outcome
from fingerdesk.desk.exchange.importing.sources import Read, Source
from fingerdesk.language import tr
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.concerns import better_capture
from fingerdesk.model.errors import FingerdeskError, RegistryError
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import Person
from fingerdesk.model.refusals import AlreadyEnrolled, FingersDiffer


@dataclass
class Applicant:
    id: str
    name: str = ""
    notes: str = ""
    row: str = ""  # theirs in a roster, if any
    sources: list[Source] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    photo: Path | bytes | None = None
    person: Person | None = None  # once enrolled


class _Touch(NamedTuple):
    group: object  # the touches of one group must be of one finger
    finger: Finger
    sample: Sample
    place: str
    number: str

    @property
    def is_named(self) -> bool:
        """Or is otherwise meant to be one certain finger, so that a stranger's would differ from it."""
        return bool(self.number) or self.group is not self.sample


def enroll_applicant(desk: Desk, applicant: Applicant, reads: Sequence[Read]) -> Iterator[ImportLine]:
    attempt = _Attempt(desk, applicant)
    readings = [found.reading for read in reads for found in read.found]
    attempt.refused |= {reading.source: reading for reading in readings if isinstance(reading, Refusal)}
    touches = attempt.vouched_for(list(_touches(applicant.sources, reads)))
    if touches or applicant.row:
        attempt.enroll(touches)
    for source, why in (skipped for read in reads for skipped in read.skipped.items()):
        yield ImportLine(source, applicant.id, Outcome.SKIPPED, why)
    bare = tr("The person is enrolled without it.") * (applicant.row in attempt.saved)
    for source in [reading.source for reading in readings] or [applicant.row]:
        if refusal := attempt.refused.get(source):
            yield ImportLine(source, applicant.id, Outcome.REFUSED, f"{refusal.reason} {bare}".strip(), refusal.code)
        else:
            outcome = Outcome.ENROLLED if source in attempt.saved else Outcome.UNCHANGED
            yield ImportLine(source, applicant.id, outcome, attempt.remarks.get(source, ""))


def _touches(sources: Sequence[Source], reads: Sequence[Read]) -> Iterator[_Touch]:
    """A record's own positions count for more than its file's name."""
    for source, read in zip(sources, reads, strict=True):
        for found in read.found:
            if isinstance(sample := found.reading, Sample):
                named = source.finger if isinstance(source.finger, Finger) and not found.split else None
                finger = found.finger or named or Finger.UNKNOWN
                group = finger if finger or (named is not None and not source.alone) else sample
                yield _Touch(group, finger, sample, source.place, source.number)


class _Attempt:
    def __init__(self, desk: Desk, applicant: Applicant) -> None:
        self._desk, self._applicant = desk, applicant
        self.saved: set[str] = set()
        self.refused: dict[str, Refusal] = {}
        self.remarks: dict[str, str] = {}  # where hands that were mixed up were put right
        self._on_record: set[Finger] = set()

    def vouched_for(self, touches: list[_Touch]) -> list[_Touch]:
        """The ID in a second place may be a namesake's, unless it names its finger or shows one of the first's."""
        kept: list[_Touch] = []
        for place in dict.fromkeys(touch.place for touch in touches):
            new = [touch for touch in touches if touch.place == place]
            numbers = {touch.number for touch in kept}
            named = all(touch.is_named for touch in kept + new) and new[0].number not in numbers - {""}
            if not kept or named or any(same_finger(one.sample, other.sample) for one in new for other in kept):
                kept += new
            else:
                words = tr("The ID is already in {0}, with another finger. If both are one person's, name them.")
                self._refuse(new, FingerdeskError("id-repeated", words.format(kept[0].place)))
        return kept

    def enroll(self, touches: list[_Touch]) -> None:
        """A stranger's print is refused by itself, where the others show that it is a stranger's."""
        rest = touches
        while error := self._try(rest):
            if not (odd := _strangers(error, rest)) or len(odd) == len(rest):
                self._refuse(rest, error)
                self.refused |= {} if rest else {self._applicant.row: Refusal.of(self._applicant.row, error)}
                break
            self._refuse(odd, error)
            rest = [touch for touch in rest if touch not in odd]
        self._let_the_record_decide(touches)

    def _let_the_record_decide(self, touches: list[_Touch]) -> None:
        """Of impressions that disagree, those that match the record's finger are theirs."""
        disputed = [
            touch
            for touch in touches
            if (refusal := self.refused.get(touch.sample.source))
            and refusal.code in ("impressions-differ", "fingers-differ")
        ]
        if disputed and not self._on_record and (person := self._desk.directory().by_id.get(self._applicant.id)):
            self._on_record = set(person.fingers)
        for touch in disputed:
            if touch.finger in self._on_record - self._new_fingers(touches) and not self._try([touch]):
                del self.refused[touch.sample.source]

    def _new_fingers(self, touches: list[_Touch]) -> set[Finger]:
        return {touch.finger for touch in touches if touch.sample.source in self.saved}

    def _try(self, touches: list[_Touch]) -> FingerdeskError | None:
        who = self._applicant
        groups: dict[tuple[object, Finger], list[Sample]] = {}
        for touch in touches:
            groups.setdefault(touch[:2], []).append(touch.sample)
        fingers = [FingerPrints(finger, samples) for (_, finger), samples in groups.items()]
        try:
            done = self._desk.enroll(who.id, who.name, fingers, notes=who.notes, fields=who.fields, only_blanks=True)
        except RegistryError:
            raise
        except FingerdeskError as error:
            return error
        self.refused |= {refusal.source: refusal for refusal in done.refused}
        self.saved |= {sample.source for sample in done.enrolled}
        corrections = dict(zip(done.corrected, done.corrections, strict=True))
        self.remarks |= {
            one.source: note for one in done.enrolled if is_poor(one) and (note := better_capture(done.person))
        }
        self.remarks |= {t.sample.source: corrections[t.finger] for t in touches if t.finger in corrections}
        if done.changed and not done.enrolled and self._applicant.row:
            self.saved.add(self._applicant.row)
        self._on_record, who.person = set(done.person.fingers), done.person
        return None

    def _refuse(self, touches: list[_Touch], error: FingerdeskError) -> None:
        self.refused |= {touch.sample.source: Refusal.of(touch.sample.source, error) for touch in touches}


def _strangers(error: FingerdeskError, touches: list[_Touch]) -> list[_Touch]:
    """Someone else's finger is a stray file only if the two have another finger in common, which could differ."""
    if isinstance(error, FingersDiffer):
        return [touch for touch in touches if touch.finger == error.finger]
    if isinstance(error, AlreadyEnrolled):
        groups = [touch.group for touch in touches if touch.sample.digest == error.digest]
        odd = [touch for touch in touches if touch.group in groups]
        if any(touch.finger and touch.finger in error.holder.fingers for touch in touches if touch not in odd):
            return odd
    return []
