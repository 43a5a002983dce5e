"""Commands that put people into a registry."""

from pathlib import Path
from typing import Annotated

import typer

from fingerdesk.cli.options import (
    DistinctIdOption,
    DpiOption,
    FieldsOption,
    IdOption,
    ImagesArgument,
    JsonOption,
    OverrideOption,
    PhotoOption,
    RegistryOption,
    SizeOption,
    field_values,
    hinting,
    location,
    named_finger,
    operator,
    passphrase,
    read_options,
    signed_in,
)
from fingerdesk.cli.output import complain, recovery_key_words, report
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

commands = typer.Typer()


@commands.command()
def init(
    backups: Annotated[Path | None, typer.Option(file_okay=False, help="The folder for daily backups.")] = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Create a registry and its first administrator."""
    from fingerdesk.desk.desk import Desk

    with Desk.create(location(registry), passphrase(tr("New passphrase"), twice=True), operator(), backups) as desk:
        key = desk.recovery_key or ""
        words = tr("Created {0}.").format(desk.place) + "\n" + recovery_key_words(key)
        report(as_json, words, registry=desk.place, operator=operator(), recovery_key=key)


@commands.command()
def enroll(
    images: ImagesArgument,
    person_id: IdOption,
    name: Annotated[str, typer.Option(help="The person's name.")] = "",
    finger: Annotated[
        str, typer.Option(help="Such as right-index or left-thumb; or right-four, left-four, thumbs or card.")
    ] = "unknown",
    missing: Annotated[list[str] | None, typer.Option(metavar="FINGER", help="A finger that the slap lacks.")] = None,
    fields: FieldsOption = None,
    photo: PhotoOption = None,
    same_person: Annotated[
        bool, typer.Option("--same-person", help="Confirm that a new finger is the ID's holder's.")
    ] = False,
    retake: Annotated[bool, typer.Option("--retake", help="Replace the finger's earlier impressions.")] = False,
    distinct_id: DistinctIdOption = False,
    reason: OverrideOption = None,
    consent: Annotated[str, typer.Option(metavar="WORDING", help="Record that they agreed to this.")] = "",
    guardian: Annotated[str, typer.Option(help="Who consented for them.")] = "",
    dpi: DpiOption = None,
    size: SizeOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Enroll impressions of one finger, or of a slap's fingers."""
    from fingerdesk.desk.enrollment.enrolling import EnrollmentOptions
    from fingerdesk.desk.enrollment.touches import FingerPrints
    from fingerdesk.desk.exchange.fingers import read_fingers
    from fingerdesk.files.positions import Slap
    from fingerdesk.methods.sample import Refusal, Sample, read_or_refuse
    from fingerdesk.model.records import Consent
    from fingerdesk.runtime import in_parallel

    def read(image: str) -> list[Sample | Refusal]:
        how = read_options(dpi, size)
        return read_fingers(image, how, slap, absent) if slap else [read_or_refuse(image, how)]

    slap = next((kind for kind in Slap if kind.value == finger), None)
    position, absent = named_finger("unknown" if slap else finger), [named_finger(one) for one in missing or ()]
    options = EnrollmentOptions(
        same_person=same_person, retake=retake, distinct_id=distinct_id, fields=field_values(fields), photo=photo
    )
    options["consent"] = Consent(True, consent, guardian) if consent or guardian else None
    if reason is not None:
        options["override"] = reason
    hints = {
        "id-in-use": tr("Use another ID, or add --same-person if it is."),
        "similar-id": tr("If it is not, add --distinct-id."),
        "fingers-differ": tr(
            "Check who it is. --retake replaces the stored finger, and an administrator's --reason keeps both."
        ),
        "several-prints": tr("For a slap, give --finger right-four, left-four or thumbs."),
        "consent-refused": tr("If they now agree, give --consent with the wording."),
    }
    with signed_in(registry) as desk, hinting(hints):
        readings = [reading for found in in_parallel(read, images) for reading in found]
        refused = [reading for reading in readings if isinstance(reading, Refusal)]
        samples = [reading for reading in readings if isinstance(reading, Sample)]
        try:
            if not samples:
                raise FingerdeskError(refused[0].code, tr("Nobody was enrolled. {0}").format(refused[0].reason))
            fingers = (
                [FingerPrints(one.finger, [one]) for one in samples] if slap else [FingerPrints(position, samples)]
            )
            enrollment = desk.enroll(person_id, name, fingers, **options)
            refused += enrollment.refused
        finally:
            for refusal in refused:
                complain(f"{refusal.source}: {refusal.reason}")
    person, count = enrollment.person, len(enrollment.enrolled)
    words = tr("{0}: {1} enrolled, {2} in all.").format(person.label, count, len(person.impressions))
    for correction in enrollment.corrections:
        complain(correction)
    report(as_json, words, person=person.id, enrolled=count, refused=[vars(refusal) for refusal in refused])
    raise typer.Exit(bool(refused))
