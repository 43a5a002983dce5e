"""Commands that put people into a registry."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from fingerdesk.cli.options import (
    DpiOption,
    IdOption,
    ImagesArgument,
    JsonOption,
    RegistryOption,
    location,
    operator,
    passphrase,
    signed_in,
)
from fingerdesk.cli.output import complain, progress_bar, report

commands = typer.Typer()


@commands.command()
def init(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Create a registry and its first administrator."""
    from fingerdesk.desk.desk import Desk

    place = location(registry)
    Desk.create(place, passphrase("New passphrase", twice=True), operator()).close()
    report(as_json, f"Created {place}.", registry=place, operator=operator())


@commands.command()
def enroll(
    images: ImagesArgument,
    person_id: IdOption,
    name: Annotated[str, typer.Option(help="The person's name.")] = "",
    finger: Annotated[str, typer.Option(help="Such as right-index or left-thumb.")] = "unknown",
    same_person: Annotated[
        bool, typer.Option("--same-person", help="Confirm that a new finger is the ID's holder's.")
    ] = False,
    dpi: DpiOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Enroll impressions of one finger."""
    from fingerdesk.desk.enrollment import FingerPrints, IdInUse
    from fingerdesk.desk.sample import Refusal, Sample, read_or_refuse
    from fingerdesk.prints import Finger, FingerdeskError
    from fingerdesk.runtime import in_parallel

    try:
        position = Finger.from_slug(finger)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--finger") from error
    with signed_in(registry) as desk:
        readings = list(in_parallel(lambda image: read_or_refuse(image, dpi), images))
        refused = [reading for reading in readings if isinstance(reading, Refusal)]
        samples = [reading for reading in readings if isinstance(reading, Sample)]
        try:
            if not samples:
                raise FingerdeskError("Nobody was enrolled: none of the images is usable.")
            enrollment = desk.enroll(person_id, name, [FingerPrints(position, samples)], same_person=same_person)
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
def import_(path: Path, dpi: DpiOption = None, registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Enroll a folder of prints: 101_1.tif, 012_3_1.tif, or a folder a person."""
    from fingerdesk.desk.importing import Outcome, import_folder

    outcomes: Counter[Outcome] = Counter()
    with signed_in(registry) as desk, progress_bar("Importing") as progress:
        for line in import_folder(desk, path, dpi, progress):
            outcomes[line.outcome] += 1
            report(as_json, f"{line.source}: {line.outcome} ({line.reason or line.person})", **vars(line))
    complain(", ".join(f"{outcomes[outcome]} {outcome}" for outcome in Outcome) + ".")
    raise typer.Exit(Outcome.REFUSED in outcomes)
