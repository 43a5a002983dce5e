"""Commands that read and keep the registry's records."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from fingerdesk.cli.options import EditionOption, IdOption, JsonOption, RegistryOption, signed_in
from fingerdesk.cli.output import progress_bar, report

commands = typer.Typer()

OtherOption = Annotated[str, typer.Option("--other", help="The other record's ID.")]
ReasonOption = Annotated[str, typer.Option(help="Why.")]


@commands.command()
def people(
    search: Annotated[str, typer.Option(help="Only those with these words in their name or ID.")] = "",
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List everyone."""
    from fingerdesk.desk.directory import Directory

    with signed_in(registry) as desk:
        directory = Directory(desk.people())
    for person in directory.search(search):
        count, flagged = len(person.impressions), [other.id for other, _ in directory.doubts(person)]
        words = f"{person.id}\t{person.name}\t{count}" + "".join(f"\tmay be {other}" for other in flagged)
        fingers = [finger.slug for finger in person.fingers]
        report(as_json, words, id=person.id, name=person.name, impressions=count, fingers=fingers, flagged=flagged)


@commands.command()
def edit(
    person_id: IdOption,
    new_id: str | None = None,
    name: str | None = None,
    notes: str | None = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Change a person's ID, name or notes."""
    with signed_in(registry) as desk:
        person = desk.edit(person_id, new_id=new_id, name=name, notes=notes)
    report(as_json, f"Saved {person.label}.", person=person.id)


@commands.command()
def join(person_id: IdOption, other: OtherOption, registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Merge another record of the same person into this one."""
    with signed_in(registry) as desk:
        person = desk.join(person_id, other)
    report(as_json, f"Merged into {person.label}.", person=person.id, impressions=len(person.impressions))


@commands.command()
def keep_apart(
    person_id: IdOption,
    other: OtherOption,
    reason: ReasonOption,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Settle that two flagged records are two people."""
    with signed_in(registry) as desk:
        desk.keep_apart(person_id, other, reason)
    report(as_json, "Kept apart.", person=person_id, other=other)


@commands.command()
def check_in(
    person_id: IdOption, reason: ReasonOption, registry: RegistryOption = None, as_json: JsonOption = False
) -> None:
    """Record a visit by someone who has no usable print."""
    with signed_in(registry) as desk:
        visit = desk.check_in(person_id, reason)
    report(as_json, "Checked in.", person=person_id, time=visit.time)


@commands.command()
def erase(
    person_id: IdOption,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm; it cannot be undone.")] = False,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Erase a person: their details, images, templates and visits."""
    from fingerdesk.desk.records import ERASURE_LIMITS

    if not yes:
        raise typer.BadParameter("Erasing cannot be undone. Add --yes to confirm.")
    with signed_in(registry) as desk:
        desk.erase(person_id)
    report(as_json, f"Erased. {ERASURE_LIMITS}", person=person_id, erased=True, note=ERASURE_LIMITS)


@commands.command()
def export(
    out: Annotated[
        Path, typer.Argument(dir_okay=False, help="A person: .zip, .an2, .iso or .ansi. A table: .csv or .xlsx.")
    ],
    person_id: Annotated[str | None, typer.Option("--id", help="Export this person's data.")] = None,
    edition: EditionOption = None,
    table: Literal["people", "visits", "moments", "printed-moments"] = "people",
    day: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Of the visits; today by default.")] = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write one person's data, or a table, unencrypted."""
    from fingerdesk.desk.exchange import exporting
    from fingerdesk.desk.inspection import moment_table
    from fingerdesk.files.spreadsheets import write_table
    from fingerdesk.methods.moments import Moments

    with signed_in(registry) as desk, progress_bar("Exporting") as progress:
        if person_id is not None:
            exporting.export_person(desk, person_id, out, edition)
        elif table == "visits" or day:
            write_table(out, exporting.visit_table(desk, day.date() if day else date.today()))
        elif table == "people":
            write_table(out, exporting.people_table(desk))
        else:
            write_table(out, moment_table(desk, Moments(), table == "printed-moments", progress))
    report(as_json, f"Saved {out}. It is not encrypted.", file=str(out))
