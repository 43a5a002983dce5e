"""Commands that settle whose records and prints are whose."""

from typing import Annotated

import typer

from fingerdesk.cli.options import (
    IdOption,
    JsonOption,
    OverrideOption,
    ReasonOption,
    RegistryOption,
    hinting,
    named_finger,
    signed_in,
)
from fingerdesk.cli.output import report, telling_of_flags
from fingerdesk.language import tr

commands = typer.Typer()

OtherOption = Annotated[str, typer.Option("--other", help="The other record's ID.")]


@commands.command()
def join(
    person_id: IdOption,
    other: OtherOption,
    reason: OverrideOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take another record of the same person into this one."""
    from fingerdesk.desk.pairing import UNCONFIRMED, compare_records

    hints = {"fingers-differ": tr("An administrator who is sure that they are one person can give --reason.")}
    with signed_in(registry) as desk, hinting(hints):
        confirmed = compare_records(desk, person_id, other).common_finger
        person = desk.join(person_id, other, reason)
    words = tr("Joined into {0}.").format(person.label) + ("" if confirmed else f" {tr(UNCONFIRMED)}")
    report(
        as_json,
        words,
        person=person.id,
        impressions=len(person.impressions),
        confirmed=confirmed,
        note="" if confirmed else tr(UNCONFIRMED),
    )


@commands.command()
def separate(
    person_id: IdOption,
    other: OtherOption,
    reason: ReasonOption = "",
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Undo the join that took the other record into this one. With its own ID, part what a merge made one."""
    with signed_in(registry) as desk, telling_of_flags(desk):
        parted = desk.separate(person_id, other, reason)
    report(
        as_json,
        tr("Separated: {0}.").format(", ".join(person.label for person in parted)),
        people=[person.id for person in parted],
    )


@commands.command()
def keep_apart(
    person_id: IdOption,
    other: OtherOption,
    reason: ReasonOption,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Settle that two records with a like finger or a like ID are two people."""
    with signed_in(registry) as desk:
        desk.keep_apart(person_id, other, reason)
    report(as_json, tr("Kept apart."), person=person_id, other=other)


@commands.command()
def confirm(
    person_id: IdOption, reason: ReasonOption, registry: RegistryOption = None, as_json: JsonOption = False
) -> None:
    """Settle that a flagged record's prints are all one person's."""
    with signed_in(registry) as desk:
        person = desk.confirm_prints(person_id, reason)
    report(as_json, tr("Saved {0}.").format(person.label), person=person.id)


@commands.command()
def remove_finger(
    person_id: IdOption,
    finger: Annotated[str, typer.Option(help="Such as right-index, or unknown.")],
    reason: ReasonOption,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a finger's prints out of a record. They can be brought back for 30 days."""
    position = named_finger(finger)
    with signed_in(registry) as desk:
        person = desk.person(person_id)
        person = desk.remove_prints(person, [one.key for one in person.impressions if one.finger is position], reason)
    report(as_json, tr("Saved {0}.").format(person.label), person=person.id, impressions=len(person.impressions))


@commands.command()
def release(
    person_id: IdOption, reason: ReasonOption, registry: RegistryOption = None, as_json: JsonOption = False
) -> None:
    """Settle that a record which a merge held back is not the erased person's."""
    with signed_in(registry) as desk:
        person = desk.release(person_id, reason)
    report(as_json, tr("Saved {0}.").format(person.label), person=person.id)
