"""Enrolls a labelled folder, a person at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.enrollment import FingerPrints
from fingerdesk.desk.sample import Refusal, Sample, read_or_refuse
from fingerdesk.files.folders import LabelledImage, labelled_images
from fingerdesk.prints import Finger, FingerdeskError
from fingerdesk.registry.errors import RegistryError
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress

MOST_IMAGES = 500  # of one person; they are held in memory together


class Outcome(StrEnum):
    ENROLLED = "enrolled"
    UNCHANGED = "unchanged"  # the registry already held it
    REFUSED = "refused"


@dataclass(frozen=True)
class ImportLine:
    source: str
    person: str
    outcome: Outcome
    reason: str = ""


def import_folder(
    desk: Desk, folder: Path, dpi: float | None = None, progress: Progress = no_progress
) -> Iterator[ImportLine]:
    """A line a file, once its person is saved. Stopping keeps those saved; importing again adds the rest."""
    persons: dict[str, list[LabelledImage]] = defaultdict(list)
    for image in labelled_images(folder):
        persons[image.person].append(image)
        if len(persons[image.person]) > MOST_IMAGES:
            raise FingerdeskError(
                f"More than {MOST_IMAGES} images are filed under {image.person}. Is this the right folder?"
            )
    paths = [image.path for images in persons.values() for image in images]
    read = with_progress(in_parallel(lambda path: read_or_refuse(path, dpi), paths), len(paths), progress)
    for person_id, images in persons.items():
        readings = list(islice(read, len(images)))
        fingers: dict[object, tuple[Finger, list[Sample]]] = {}
        for image, reading in zip(images, readings, strict=True):
            if isinstance(reading, Sample):
                # Unnamed images in a person's own folder may be of any of their fingers.
                any_finger = image.finger is Finger.UNKNOWN and image.path.parent != folder
                fingers.setdefault(image.path if any_finger else image.finger, (image.finger, []))[1].append(reading)
        yield from import_person(desk, person_id, readings, [FingerPrints(*finger) for finger in fingers.values()])
    progress(len(paths), len(paths))


def import_person(
    desk: Desk, person_id: str, readings: Sequence[Sample | Refusal], fingers: Sequence[FingerPrints]
) -> Iterator[ImportLine]:
    reasons = {reading.source: reading.reason for reading in readings if isinstance(reading, Refusal)}
    enrolled: list[Sample] = []
    try:
        if fingers:
            enrollment = desk.enroll(person_id, fingers=fingers)
            reasons |= {refusal.source: refusal.reason for refusal in enrollment.refused}
            enrolled = enrollment.enrolled
    except RegistryError:
        raise
    except FingerdeskError as error:
        reasons = {reading.source: str(error) for reading in readings} | reasons
    for reading in readings:
        outcome = (
            Outcome.REFUSED
            if reading.source in reasons
            else Outcome.ENROLLED
            if reading in enrolled
            else Outcome.UNCHANGED
        )
        yield ImportLine(reading.source, person_id, outcome, reasons.get(reading.source, ""))
