"""Every finger in a file, ready for the desk: single prints as they are, slaps and cards split."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fingerdesk.analysis import analyse
from fingerdesk.analysis.reading import read_part, to_print
from fingerdesk.analysis.slaps import Segmentation, segment
from fingerdesk.desk.enrollment.touches import FingerPrints, is_poor, same_finger
from fingerdesk.files.contents import AS_FOUND, NO_IMAGE, Contents, File, Part, ReadOptions, only_part, read_contents
from fingerdesk.files.images import Scan
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.positions import Slap
from fingerdesk.language import tr
from fingerdesk.methods.sample import Refusal, Sample, read_or_refuse
from fingerdesk.model.errors import FingerdeskError, UnusablePrint
from fingerdesk.model.prints import Finger, Print
from fingerdesk.model.records import ImpressionKind
from fingerdesk.runtime import in_parallel

MOST_PRINTS = 500  # of one person; they are held in memory together
SMALLEST_SLAP = 600 * 400  # px², for two thumbs
SEVERAL = "several-prints"


class Found(NamedTuple):
    finger: Finger
    reading: Sample | Refusal
    split: bool = False  # cut from a slap or a card


def read_fingers(
    path: File, read_options: ReadOptions = AS_FOUND, slap: Slap | None = None, absent: Collection[int] = ()
) -> list[Sample | Refusal]:
    """The fingers of a print, slap, card or record.

    `slap` says what an image is, or chooses that slap of a record; `absent` are the fingers that it lacks.
    A finger whose position is in doubt is `Finger.UNKNOWN`, and a card gives each finger twice.
    """
    try:
        contents = _chosen(read_contents(path, read_options), slap)
        return [found.reading for found in fingers_in(contents, str(path), read_options, slap, absent)]
    except UnusablePrint as error:
        return [Refusal.of(str(path), error)]


def read_probe(path: File, read_options: ReadOptions = AS_FOUND) -> Sample | Refusal:
    """A print, or all the fingers of a slap, a card or a record."""
    reading = read_or_refuse(path, read_options)
    if isinstance(reading, Refusal) and reading.code == SEVERAL:
        fingers = [one for one in read_fingers(path, read_options) if isinstance(one, Sample)]
        if len(fingers) > 1 or any(one.finger for one in fingers):
            return replace(Sample.of_slap(fingers), source=str(path))
    return reading


class Readings(NamedTuple):
    """Of the files that are to be enrolled."""

    fingers: list[FingerPrints]
    refused: list[Refusal]

    def usable(self) -> list[FingerPrints]:
        """Raises if every file was refused."""
        if self.refused and not self.fingers:
            raise FingerdeskError(self.refused[0].code, tr("Nobody was enrolled. {0}").format(self.refused[0].reason))
        return self.fingers


def read_to_enroll(
    files: Sequence[tuple[File, Finger | Slap]], read_options: ReadOptions, absent: Collection[int] = ()
) -> Readings:
    """Each file with what it shows. Those of one finger, named or not, are its impressions."""

    def read(given: tuple[File, Finger | Slap]) -> list[Sample | Refusal]:
        file, shown = given
        if isinstance(shown, Slap):
            return read_fingers(file, read_options, shown, absent)
        return [read_or_refuse(file, read_options)]

    found = Readings([], [])
    singles: dict[Finger, list[Sample]] = {}
    for (_, shown), readings in zip(files, in_parallel(read, files), strict=True):
        for reading in readings:
            if isinstance(reading, Refusal):
                found.refused.append(reading)
            elif isinstance(shown, Slap):
                found.fingers.append(FingerPrints(reading.finger, [reading]))
            else:
                singles.setdefault(shown, []).append(reading)
    found.fingers.extend(FingerPrints(*one) for one in singles.items())
    return found


def _chosen(contents: Contents, slap: Slap | None) -> Contents:
    if slap and (chosen := [part for part in contents.slaps if part.slap is slap]):
        return Contents([], chosen, {})
    if slap and (contents.slaps or any(part.finger for part in contents.parts)):
        raise UnusablePrint("no-such-slap", tr("The record has no image of this kind: {0}.").format(slap.words))
    return contents


def shows_several(path: Path, read_options: ReadOptions) -> bool:
    """Whether a file is one picture of several fingers. One that is too small for that is not analysed."""
    try:
        contents = read_contents(path, read_options)
        if contents.slaps:
            return not contents.parts
        scan = only_part(contents).decode()
        if isinstance(scan, Scan) and scan.pixels.size > SMALLEST_SLAP:
            try:
                analyse(to_print(scan, read_options.dpi))
            except UnusablePrint as error:
                return error.code == SEVERAL
    except UnusablePrint:
        pass  # reading it as a print says why
    return False


def segment_file(path: Path, read_options: ReadOptions, slap: Slap | None = None) -> Segmentation:
    """For correction. Of a record, the slap named, or else its first."""
    contents = _chosen(read_contents(path, read_options), slap)
    part = contents.slaps[0] if contents.slaps else only_part(contents)
    return _segmented(read_part(part, read_options.dpi), part._replace(slap=part.slap or slap))


def corrected_fingers(segmentation: Segmentation, source: str) -> Sample:
    """Raises for a box that holds no usable finger, since someone is there to move it."""
    fingers = []
    for found in _cut_out(segmentation, source):
        if isinstance(found.reading, Refusal):
            words = tr("Move or remove the box of the {0}. {1}").format(found.finger.words, found.reading.reason)
            raise UnusablePrint(found.reading.code, words)
        fingers.append(found.reading)
    return Sample.of_slap(fingers)


def fingers_in(
    contents: Contents, source: str, read_options: ReadOptions, slap: Slap | None = None, absent: Collection[int] = ()
) -> list[Found]:
    """At least one reading, or refusal, for each part."""
    parts = contents.parts + contents.slaps or [only_part(contents)]
    if len(parts) > MOST_PRINTS:
        raise UnusablePrint("too-many-prints", tr("The file holds more than {0} prints.").format(MOST_PRINTS))
    found = []
    for part in parts:
        place = f"{source} {part.name}" if len(parts) + len(contents.skipped) > 1 else source
        part = part._replace(slap=part.slap or (None if part.finger else slap), absent=part.absent.union(absent))
        try:
            found += _in_part(part, place, read_options)
        except UnusablePrint as error:
            found.append(Found(part.finger, Refusal.of(place, error)))
    return _sequence_checked(found)


def _sequence_checked(found: list[Found]) -> list[Found]:
    """A slap's finger that matches none of a card's rolled prints is too faint to dispute its own."""

    def checked(one: Found) -> Found:
        plain = one.reading
        if not (isinstance(plain, Sample) and plain.kind is ImpressionKind.SLAP and one.finger in rolled):
            return one
        if any(same_finger(plain, other) for other in (rolled[one.finger], *rolled.values())):
            return one
        return one._replace(reading=Refusal(plain.source, "poor-print", tr("It does not match its rolled print.")))

    samples = [one.reading for one in found if isinstance(one.reading, Sample)]
    rolled = {
        one.finger: one for one in samples if one.finger and one.kind is ImpressionKind.ROLLED and not is_poor(one)
    }
    return list(map(checked, found))


def _in_part(part: Part, source: str, read_options: ReadOptions) -> list[Found]:
    taken = read_part(part, read_options.dpi)
    if not part.slap:
        try:
            kind = ImpressionKind.ROLLED if part.rolled else ImpressionKind.PLAIN
            return [Found(part.finger, replace(Sample.of(taken, source), kind=kind, finger=part.finger))]
        except UnusablePrint as error:
            if error.code != SEVERAL or part.finger:
                raise
    segmentation = _segmented(taken, part)
    if len(segmentation.boxes) < 2 and not any(box.finger for box in segmentation.boxes):
        raise UnusablePrint(
            "fingers-not-found", tr("The image's fingers cannot be told apart. Open it in the window, and mark them.")
        )
    return list(_cut_out(segmentation, source))


def _segmented(taken: Print | MinutiaeView, part: Part) -> Segmentation:
    if not isinstance(taken, Print):
        raise UnusablePrint("no-image", tr(NO_IMAGE))
    return segment(taken, part.slap, part.absent)


def _cut_out(segmentation: Segmentation, source: str) -> Iterator[Found]:
    for number, box in enumerate(segmentation.boxes, 1):
        place = tr("{0}, box {1} ({2})").format(source, number, box.finger.words)
        kind = ImpressionKind.ROLLED if box.rolled else ImpressionKind.SLAP
        try:
            yield Found(
                box.finger, replace(Sample.of(segmentation.cut(box), place), kind=kind, finger=box.finger), True
            )
        except UnusablePrint as error:
            yield Found(box.finger, Refusal.of(place, error), True)
