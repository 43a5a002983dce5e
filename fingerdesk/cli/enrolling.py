"""Commands that put people into a registry."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fingerdesk.cli.options import (
    DpiOption,
    IdOption,
    ImagesArgument,
    JsonOption,
    RegistryOption,
    SizeOption,
    location,
    operator,
    passphrase,
    signed_in,
    stated,
)
from fingerdesk.cli.output import RECOVERY_KEY, complain, progress_bar, report

if TYPE_CHECKING:
    from fingerdesk.files.rosters import Roster

commands = typer.Typer()

MEANINGS = "What a roster's column holds: id, name, notes, image, finger or ignored."


@commands.command()
def init(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Create a registry and its first administrator."""
    from fingerdesk.desk.desk import Desk

    place = location(registry)
    with Desk.create(place, passphrase("New passphrase", twice=True), operator()) as desk:
        created, key = desk.registry.database.backend.place, desk.recovery_key
    report(
        as_json,
        f"Created {created}.\n{RECOVERY_KEY.format(key)}",
        registry=created,
        operator=operator(),
        recovery_key=key,
    )


@commands.command()
def enroll(
    images: ImagesArgument,
    person_id: IdOption,
    name: Annotated[str, typer.Option(help="The person's name.")] = "",
    finger: Annotated[str, typer.Option(help="Such as right-index or left-thumb.")] = "unknown",
    same_person: Annotated[
        bool, typer.Option("--same-person", help="Confirm that a new finger is the ID's holder's.")
    ] = False,
    retake: Annotated[bool, typer.Option("--retake", help="Replace the finger's earlier impressions.")] = False,
    consent: Annotated[str, typer.Option(metavar="WORDING", help="Record that they agreed to this.")] = "",
    guardian: Annotated[str, typer.Option(help="Who consented for them.")] = "",
    dpi: DpiOption = None,
    size: SizeOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Enroll impressions of one finger."""
    from fingerdesk.desk.checks import FingerPrints
    from fingerdesk.desk.enrollment import IdInUse
    from fingerdesk.desk.sample import Refusal, Sample, read_or_refuse
    from fingerdesk.prints import Finger, FingerdeskError
    from fingerdesk.registry.records import Consent
    from fingerdesk.runtime import in_parallel

    try:
        position = Finger.from_slug(finger)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--finger") from error
    with signed_in(registry) as desk:
        readings = list(in_parallel(lambda image: read_or_refuse(image, stated(dpi, size)), images))
        refused = [reading for reading in readings if isinstance(reading, Refusal)]
        samples = [reading for reading in readings if isinstance(reading, Sample)]
        try:
            if not samples:
                raise FingerdeskError("Nobody was enrolled: none of the images is usable.")
            enrollment = desk.enroll(
                person_id,
                name,
                [FingerPrints(position, samples)],
                same_person=same_person,
                retake=retake,
                consent=Consent(True, consent, guardian) if consent or guardian else None,
            )
            refused += enrollment.refused
        except IdInUse as error:
            raise FingerdeskError(f"{error} Use another ID, or add --same-person if it is.") from error
        finally:
            for refusal in refused:
                complain(f"{refusal.source}: {refusal.reason}")
    person, count = enrollment.person, len(enrollment.enrolled)
    words = f"{person.label}: {count} enrolled, {len(person.impressions)} in all."
    report(as_json, words, person=person.id, enrolled=count, refused=[vars(refusal) for refusal in refused])
    raise typer.Exit(bool(refused))


@commands.command("import")
def import_(
    path: Path,
    columns: Annotated[list[str] | None, typer.Option("--column", metavar="HEADING=MEANING", help=MEANINGS)] = None,
    person_id: Annotated[str, typer.Option("--id", help="For an ANSI/NIST or ISO file; by default, its name.")] = "",
    name: Annotated[str, typer.Option(help="Likewise, the person's name.")] = "",
    sheet: Annotated[str | None, typer.Option(help="The worksheet, where several hold IDs.")] = None,
    encoding: Annotated[str | None, typer.Option(help="A CSV file's, such as cp1250.")] = None,
    dpi: DpiOption = None,
    size: SizeOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Enroll a folder of prints (101_1.tif, or a folder a person), a roster (CSV, xlsx) or an ANSI/NIST file."""
    from fingerdesk.desk.importing import Outcome, import_folder, import_record, import_roster
    from fingerdesk.files.contents import holds_record

    roster = None if path.is_dir() or holds_record(path) else _roster(path, columns or [], sheet, encoding)
    outcomes: Counter[Outcome] = Counter()
    with signed_in(registry) as desk, progress_bar("Importing") as progress:
        if roster:
            lines = import_roster(desk, roster, stated(dpi, size), progress)
        elif path.is_dir():
            lines = import_folder(desk, path, stated(dpi, size), progress)
        else:
            lines = import_record(desk, path, person_id, name, stated(dpi, size), progress)
        for line in lines:
            outcomes[line.outcome] += 1
            report(as_json, f"{line.source}: {line.outcome} ({line.reason or line.person})", **vars(line))
    complain(", ".join(f"{outcomes[outcome]} {outcome}" for outcome in Outcome) + ".")
    raise typer.Exit(Outcome.REFUSED in outcomes)


def _roster(path: Path, columns: list[str], sheet: str | None, encoding: str | None) -> "Roster":
    from fingerdesk.files.rosters import Meaning, read_rosters
    from fingerdesk.prints import FingerdeskError

    try:
        meanings = {heading: Meaning(meaning) for heading, _, meaning in (column.rpartition("=") for column in columns)}
    except ValueError:
        raise typer.BadParameter(MEANINGS, param_hint="--column") from None
    rosters = read_rosters(path, encoding)
    chosen = [roster for roster in rosters if sheet in (None, roster.sheet.name)]
    if len(chosen) != 1:
        raise FingerdeskError(f"Name one of these with --sheet: {', '.join(roster.sheet.name for roster in rosters)}.")
    roster = chosen[0].mapped(meanings)
    mapping = ", ".join(
        f"{heading}={meaning}" for heading, meaning in zip(roster.headings, roster.meanings, strict=True)
    )
    complain(
        f"Reading {path.name} ({roster.sheet.name}) with the columns {mapping}. --column and --encoding change this."
    )
    return roster
