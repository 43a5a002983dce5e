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
    from fingerdesk.desk.exchange.fingers import read_to_enroll
    from fingerdesk.desk.replies import enrollment_reply
    from fingerdesk.files.positions import Slap
    from fingerdesk.model.records import Consent

    slap = next((kind for kind in Slap if kind.value == finger), None)
    shown, absent = slap or named_finger(finger), [named_finger(one) for one in missing or ()]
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
        readings = read_to_enroll([(image, shown) for image in images], read_options(dpi, size), absent)
        refused = readings.refused
        try:
            enrollment = desk.enroll(person_id, name, readings.usable(), **options)
            refused += enrollment.refused
        finally:
            for refusal in refused:
                complain(f"{refusal.source}: {refusal.reason}")
    person, count = enrollment.person, len(enrollment.enrolled)
    words = tr("{0}: {1} enrolled, {2} in all.").format(person.label, count, len(person.impressions))
    for correction in enrollment.remarks:
        complain(correction)
    report(as_json, words, **enrollment_reply(enrollment, refused))
    raise typer.Exit(bool(refused))
