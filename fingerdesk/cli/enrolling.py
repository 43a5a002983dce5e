"""Commands that put people into a registry."""

from typing import Annotated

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
    read_options,
    signed_in,
)
from fingerdesk.cli.output import RECOVERY_KEY, complain, report
from fingerdesk.language import tr

commands = typer.Typer()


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
    from fingerdesk.methods.sample import Refusal, Sample, read_or_refuse
    from fingerdesk.model.errors import FingerdeskError
    from fingerdesk.model.prints import Finger
    from fingerdesk.model.records import Consent
    from fingerdesk.runtime import in_parallel

    try:
        position = Finger.from_slug(finger)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--finger") from error
    with signed_in(registry) as desk:
        readings = list(in_parallel(lambda image: read_or_refuse(image, read_options(dpi, size)), images))
        refused = [reading for reading in readings if isinstance(reading, Refusal)]
        samples = [reading for reading in readings if isinstance(reading, Sample)]
        try:
            if not samples:
                raise FingerdeskError("no-usable-print", tr("Nobody was enrolled: none of the images is usable."))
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
            raise FingerdeskError(
                "id-in-use", tr("{0} Use another ID, or add --same-person if it is.").format(error)
            ) from error
        finally:
            for refusal in refused:
                complain(f"{refusal.source}: {refusal.reason}")
    person, count = enrollment.person, len(enrollment.enrolled)
    words = f"{person.label}: {count} enrolled, {len(person.impressions)} in all."
    report(as_json, words, person=person.id, enrolled=count, refused=[vars(refusal) for refusal in refused])
    raise typer.Exit(bool(refused))
