"""Enrolls a labelled folder, a roster or one person's file. An import is right, or it stops before saving and asks.

Each gives a line for a file or a row once its person is saved. Stopping keeps those saved; importing again adds the
rest. `desk.undo(batch)` takes the whole import back.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import groupby, islice
from pathlib import Path

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.exchange.fingers import MOST_PRINTS
from fingerdesk.desk.exchange.importing.applicants import Applicant, enroll_applicant
from fingerdesk.desk.exchange.importing.corrections import Correction, find_corrections
from fingerdesk.desk.exchange.importing.lines import ImportLine, Outcome
from fingerdesk.desk.exchange.importing.naming import FolderStudy
from fingerdesk.desk.exchange.importing.sources import Read, Source, read_source
from fingerdesk.files.contents import AS_FOUND, ReadOptions, read_contents
from fingerdesk.files.positions import Slap
from fingerdesk.files.rosters import Roster
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError, RegistryError
from fingerdesk.model.prints import Finger
from fingerdesk.runtime import Progress, in_parallel, no_progress

__all__ = ["ImportLine", "Outcome", "import_folder", "import_record", "import_roster", "rehearse"]

ROWS_AT_ONCE = 100
READ_AHEAD = 30  # files; the next person's are read while this one's are searched for

Enroll = Callable[[Applicant, list[Read]], Iterable[ImportLine]]


def import_folder(
    desk: Desk,
    folder: Path | FolderStudy,
    read_options: ReadOptions = AS_FOUND,
    progress: Progress = no_progress,
    *,
    pattern: str | None = None,
    batch: int = 0,
) -> Iterator[ImportLine]:
    """Raises, with nothing saved, unless the pattern or the names themselves say whose finger each file is."""

    def read(source: Source) -> Read:
        kept = study.read.pop(Path(source.name), None) if isinstance(source.finger, Finger) else None
        return kept or read_source(source, study.read_options)

    study = folder if isinstance(folder, FolderStudy) else FolderStudy(folder, read_options, progress)
    chosen, applicants = study.pattern(pattern), dict[str, Applicant]()
    for path, label in study.labels(chosen).items():
        if label:
            applicant = applicants.setdefault(label.person, Applicant(label.person, label.name))
            place = str(study.folder / chosen.place(study.files[path]))
            applicant.sources.append(Source(str(path), path, label.slap or label.finger, label.alone, place))
        else:
            words = tr("Its name does not follow the pattern {0}.").format(chosen.text)
            yield ImportLine(str(path), "", Outcome.REFUSED, words, "name-misfit")
    yield from _import(desk, list(applicants.values()), read, partial(enroll_applicant, desk), progress, batch)


def import_roster(
    desk: Desk,
    roster: Roster,
    read_options: ReadOptions = AS_FOUND,
    progress: Progress = no_progress,
    *,
    update: bool = False,
    batch: int = 0,
) -> Iterator[ImportLine]:
    """A line for each bad row, then one for each image, or for each row that names none.

    With `update`, the roster's names, notes, fields and photos replace the registry's.
    """

    def enroll(applicant: Applicant, reads: list[Read]) -> Iterable[ImportLine]:
        if correction := corrections.get(applicant.id):
            yield from _corrected(desk, applicant, reads, correction, update)
        else:
            yield from enroll_applicant(desk, applicant, reads)
        yield from _photographed(desk, applicant, update)

    rows, applicants = list(roster.rows()), dict[str, Applicant]()
    corrections = find_corrections(desk, rows)
    for row in rows:
        place = tr("row {0}").format(row.number)
        if row.fault:
            yield ImportLine(place, row.id, Outcome.REFUSED, row.fault, "bad-row")
            continue
        applicant = applicants.setdefault(row.id, Applicant(row.id, row.name, row.notes, place))
        applicant.fields |= {name: text for name, text in row.fields.items() if not applicant.fields.get(name)}
        applicant.photo = applicant.photo or row.photo
        for finger, heading, file, number in row.images:
            name = str(file) if isinstance(file, Path) else f"{place}, {heading}"
            applicant.sources.append(Source(name, file, finger, place=place, number=number))
    read = partial(read_source, read_options=read_options)
    yield from _import(desk, list(applicants.values()), read, enroll, progress, batch)


def _corrected(
    desk: Desk, applicant: Applicant, reads: list[Read], correction: Correction, update: bool
) -> Iterator[ImportLine]:
    """Prints that are not the record's show another person under the ID, whose name corrects nothing."""
    if update:
        applicant.name = ""
    lines = list(enroll_applicant(desk, applicant, reads)) if reads or update else []
    yield from (line for line in lines if reads or line.outcome is Outcome.REFUSED)
    if update and not any(line.code in ("id-in-use", "fingers-differ", "already-enrolled") for line in lines):
        desk.edit(applicant.id, name=correction.name, notes=correction.notes, fields=correction.fields)
        yield ImportLine(applicant.row, applicant.id, Outcome.UPDATED, correction.words)
    else:
        words = tr("The record says otherwise, and was left as it is. {0}").format(correction.words)
        yield ImportLine(applicant.row, applicant.id, Outcome.REFUSED, words, "details-differ")


def _photographed(desk: Desk, applicant: Applicant, update: bool) -> Iterator[ImportLine]:
    """A photo that cannot be kept does not keep the person out."""
    if applicant.photo and (person := applicant.person) and (update or not person.photo):
        source = str(applicant.photo) if isinstance(applicant.photo, Path) else tr("{0}, photo").format(applicant.row)
        try:
            if desk.edit(person, photo=applicant.photo).photo != person.photo:
                yield ImportLine(source, applicant.id, Outcome.UPDATED if person.photo else Outcome.ENROLLED)
        except RegistryError:
            raise
        except FingerdeskError as error:
            yield ImportLine(source, applicant.id, Outcome.REFUSED, str(error), error.code)


def import_record(
    desk: Desk,
    path: Path,
    person_id: str = "",
    name: str = "",
    read_options: ReadOptions = AS_FOUND,
    progress: Progress = no_progress,
    *,
    slap: Slap | None = None,
    batch: int = 0,
) -> Iterator[ImportLine]:
    """One person's record, slap or card. Without an ID, that in one of our own exports, or else the file's name."""
    contents = read_contents(path, read_options)
    applicant = Applicant(person_id or contents.id or path.stem, name or contents.name)
    applicant.sources.append(Source(str(path), path, slap or Finger.UNKNOWN))
    read = partial(read_source, read_options=read_options)
    return _import(desk, [applicant], read, partial(enroll_applicant, desk), progress, batch)


class _Rehearsed(Exception):
    """Rolls the transaction back."""


def rehearse(desk: Desk, lines: Iterator[ImportLine]) -> list[ImportLine]:
    """What an import would do, with nothing saved. Other desks' changes wait meanwhile."""
    found: list[ImportLine] = []
    desk.prepare()
    with suppress(_Rehearsed), desk.transaction():
        found += lines
        raise _Rehearsed
    return found


def _import(
    desk: Desk,
    applicants: list[Applicant],
    read: Callable[[Source], Read],
    enroll: Enroll,
    progress: Progress,
    batch: int,
) -> Iterator[ImportLine]:
    for applicant in applicants:
        if len(applicant.sources) > MOST_PRINTS:
            words = tr("More than {0} images are filed under {1}. Is this the right folder?")
            raise FingerdeskError("too-many-prints", words.format(MOST_PRINTS, applicant.id))
    reads = in_parallel(read, [source for applicant in applicants for source in applicant.sources], READ_AHEAD)
    done, total = 0, sum(len(applicant.sources) or 1 for applicant in applicants)
    with closing(reads):
        for group in _groups(applicants):
            progress(done, total)
            theirs = [list(islice(reads, len(applicant.sources))) for applicant in group]
            if any(theirs):
                desk.prepare()
            with desk.transaction(batch=batch):
                lines = [line for pair in zip(group, theirs, strict=True) for line in enroll(*pair)]
            yield from lines
            done += sum(len(applicant.sources) or 1 for applicant in group)


def _groups(applicants: list[Applicant]) -> Iterator[list[Applicant]]:
    """People without prints or a photo are quick to save, so many share a transaction."""
    for printed, run in groupby(applicants, lambda applicant: bool(applicant.sources or applicant.photo)):
        alike, size = list(run), 1 if printed else ROWS_AT_ONCE
        yield from (alike[start : start + size] for start in range(0, len(alike), size))
