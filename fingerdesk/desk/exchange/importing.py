"""Enrolls a labelled folder or a roster, a person at a time."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import NamedTuple

from fingerdesk.analysis.reading import read_part
from fingerdesk.desk.desk import Desk
from fingerdesk.desk.enrollment.touches import FingerPrints
from fingerdesk.files.contents import AS_FOUND, NO_FINGER, Part, ReadOptions, read_contents
from fingerdesk.files.folders import labelled_images
from fingerdesk.files.rosters import Roster
from fingerdesk.language import tr
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.errors import FingerdeskError, RegistryError, UnusablePrint
from fingerdesk.model.prints import Finger
from fingerdesk.runtime import Progress, in_parallel, no_progress

ROWS_AT_ONCE = 100
MOST_IMAGES = 500  # of one person; they are held in memory together


class Outcome(StrEnum):
    ENROLLED = "enrolled"
    UNCHANGED = "unchanged"  # the registry already held it
    REFUSED = "refused"
    SKIPPED = "skipped"  # a part of a record that is not one finger


@dataclass(frozen=True)
class ImportLine:
    source: str
    person: str
    outcome: Outcome
    reason: str = ""


class _Image(NamedTuple):
    path: Path
    finger: Finger
    alone: bool  # it need not be of the same finger as the person's other images of that name


@dataclass
class _Applicant:
    id: str
    name: str = ""
    notes: str = ""
    source: str = ""  # their roster row, if any
    images: list[_Image] = field(default_factory=list)


def import_folder(
    desk: Desk, folder: Path, read_options: ReadOptions = AS_FOUND, progress: Progress = no_progress
) -> Iterator[ImportLine]:
    """A line a file, once its person is saved. Stopping keeps those saved; importing again adds the rest."""
    applicants: dict[str, _Applicant] = {}
    for image in labelled_images(folder):
        alone = image.finger is Finger.UNKNOWN and image.path.parent != folder
        applicants.setdefault(image.person, _Applicant(image.person)).images.append(
            _Image(image.path, image.finger, alone)
        )
    return _import(desk, list(applicants.values()), read_options, progress)


def import_roster(
    desk: Desk, roster: Roster, read_options: ReadOptions = AS_FOUND, progress: Progress = no_progress
) -> Iterator[ImportLine]:
    """A line for each bad row, then one for each image, or for each row that names none."""
    applicants: dict[str, _Applicant] = {}
    for row in list(roster.rows()):
        if row.fault:
            yield ImportLine(f"row {row.number}", row.id, Outcome.REFUSED, row.fault)
        else:
            applicant = applicants.setdefault(row.id, _Applicant(row.id, row.name, row.notes, f"row {row.number}"))
            applicant.images += (_Image(path, finger, finger is Finger.UNKNOWN) for finger, path in row.images)
    yield from _import(desk, list(applicants.values()), read_options, progress)


def import_record(
    desk: Desk,
    path: Path,
    person_id: str = "",
    name: str = "",
    read_options: ReadOptions = AS_FOUND,
    progress: Progress = no_progress,
) -> Iterator[ImportLine]:
    """One person's ANSI/NIST or ISO file. Without an ID, that in one of our own exports, or else the file's name."""
    contents = read_contents(path, read_options)
    applicant = _Applicant(person_id or contents.id or path.stem, name or contents.name)
    applicant.images.append(_Image(path, Finger.UNKNOWN, alone=True))
    return _import(desk, [applicant], read_options, progress)


class _Found(NamedTuple):
    group: object  # readings of one group must be of one finger
    finger: Finger
    reading: Sample | Refusal
    skipped: bool = False


def _read(image: _Image, read_options: ReadOptions) -> list[_Found]:
    def one(part: Part) -> _Found:
        source, finger = f"{image.path} {part.name}" if several else str(image.path), part.finger or image.finger
        group = source if image.alone and not finger else finger
        try:
            return _Found(group, finger, Sample.of(read_part(part, read_options.dpi), source))
        except UnusablePrint as error:
            return _Found(group, finger, Refusal.of(source, error))

    try:
        contents = read_contents(image.path, read_options)
        several = len(contents.parts) + len(contents.skipped) > 1
        if len(contents.parts) > MOST_IMAGES:
            raise UnusablePrint("too-many-prints", tr("The file holds more than {0} prints.").format(MOST_IMAGES))
    except UnusablePrint as error:
        return [_Found(None, image.finger, Refusal.of(str(image.path), error))]
    found = [one(part) for part in contents.parts] or [
        _Found(None, image.finger, Refusal(str(image.path), "no-finger", tr(NO_FINGER)))
    ]
    return found + [
        _Found(None, image.finger, Refusal(f"{image.path} {name}", "no-finger", why), True)
        for name, why in (
            contents.skipped | {part.name: part.slap.words for part in contents.slaps if part.slap}
        ).items()
    ]


def _import(
    desk: Desk, applicants: list[_Applicant], read_options: ReadOptions, progress: Progress
) -> Iterator[ImportLine]:
    for applicant in applicants:
        if len(applicant.images) > MOST_IMAGES:
            raise FingerdeskError(
                "too-many-prints",
                tr("More than {0} images are filed under {1}. Is this the right folder?").format(
                    MOST_IMAGES, applicant.id
                ),
            )
    images = [image for applicant in applicants for image in applicant.images]
    read = in_parallel(partial(_read, read_options=read_options), images)
    done, total = 0, sum(len(applicant.images) or 1 for applicant in applicants)
    with closing(read):
        for batch in _batches(applicants):
            progress(done, total)
            readings = [list(chain.from_iterable(islice(read, len(applicant.images)))) for applicant in batch]
            if any(readings):
                desk.prepare()
            with desk.transaction():
                lines = [line for pair in zip(batch, readings, strict=True) for line in _enroll(desk, *pair)]
            yield from lines
            done += sum(len(applicant.images) or 1 for applicant in batch)


def _batches(applicants: list[_Applicant]) -> Iterator[list[_Applicant]]:
    """People without prints are quick to save, so many share a transaction."""
    for printed, run in groupby(applicants, lambda applicant: bool(applicant.images)):
        alike, size = list(run), 1 if printed else ROWS_AT_ONCE
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


def _enroll(desk: Desk, applicant: _Applicant, found: list[_Found]) -> Iterator[ImportLine]:
    fingers: dict[object, tuple[Finger, list[Sample]]] = {}
    for group, finger, reading, skipped in found:
        if isinstance(reading, Sample):
            fingers.setdefault(group, (finger, []))[1].append(reading)
        elif skipped:
            yield ImportLine(reading.source, applicant.id, Outcome.SKIPPED, reading.reason)
    readings = [one.reading for one in found if not one.skipped]
    sources = [reading.source for reading in readings] or [applicant.source]
    reasons = {reading.source: reading.reason for reading in readings if isinstance(reading, Refusal)}
    saved: set[str] = set()
    try:
        if fingers or applicant.source:
            enrollment = desk.enroll(
                applicant.id, applicant.name, [FingerPrints(*own) for own in fingers.values()], notes=applicant.notes
            )
            reasons |= {refusal.source: refusal.reason for refusal in enrollment.refused}
            saved = {sample.source for sample in enrollment.enrolled} | (
                {applicant.source} if enrollment.changed else set()
            )
    except RegistryError:
        raise
    except FingerdeskError as error:
        reasons = dict.fromkeys(sources, str(error)) | reasons
    for source in sources:
        outcome = Outcome.REFUSED if source in reasons else Outcome.ENROLLED if source in saved else Outcome.UNCHANGED
        yield ImportLine(source, applicant.id, outcome, reasons.get(source, ""))
