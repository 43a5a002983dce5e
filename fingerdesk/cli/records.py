"""Commands that read and change one record."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from fingerdesk.cli.options import (
    DistinctIdOption,
    EditionOption,
    FieldsOption,
    IdOption,
    JsonOption,
    PhotoOption,
    ReasonOption,
    RegistryOption,
    WhereOption,
    YesOption,
    assignments,
    field_values,
    hinting,
    signed_in,
)
from fingerdesk.cli.output import complain, progress_bar, report, telling_of_flags
from fingerdesk.desk.replies import person_reply
from fingerdesk.language import tr

commands = typer.Typer()


@commands.command()
def people(
    search: Annotated[str, typer.Option(help="Only those with these words in their name, ID or fields.")] = "",
    where: WhereOption = None,
    sort: Annotated[str | None, typer.Option(metavar="FIELD", help="In order of this field, not of ID.")] = None,
    review: Annotated[bool, typer.Option("--review", help="Only the flagged, the held and those to look at.")] = False,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List everyone."""
    from fingerdesk.model.directory import in_order_of

    with signed_in(registry) as desk:
        directory = desk.directory(listing=True)
    definitions, listed = directory.definitions, directory.search(search, directory.to_review if review else None)
    listed = directory.matching(definitions.where(assignments(where, "--where")), listed)
    for person in listed if sort is None else in_order_of(definitions.field(sort).key, listed):
        count, found, fields = len(person.impressions), directory.concerns(person), definitions.named(person)
        remarks = [*(f"{name}={value}" for name, value in fields.items()), *(concern.words for concern in found)]
        report(
            as_json, "\t".join([person.id, person.name, str(count), *remarks]), **person_reply(person, fields, found)
        )


@commands.command()
def edit(
    person_id: IdOption,
    new_id: str | None = None,
    name: str | None = None,
    notes: str | None = None,
    fields: FieldsOption = None,
    photo: PhotoOption = None,
    no_photo: Annotated[bool, typer.Option("--no-photo", help="Remove their photo.")] = False,
    distinct_id: DistinctIdOption = False,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Change a person's ID, name, notes, fields or photo."""
    values, picture = field_values(fields), photo or (b"" if no_photo else None)
    with signed_in(registry) as desk, hinting({"similar-id": tr("If it is not, add --distinct-id.")}):
        known = desk.definitions().fields
        person = desk.edit(
            person_id, new_id=new_id, name=name, notes=notes, fields=values, photo=picture, distinct_id=distinct_id
        )
        for key, field in desk.definitions().fields.items():
            if key not in known:
                complain(tr("{0} is a new field.").format(field.name))
    report(as_json, tr("Saved {0}.").format(person.label), person=person.id)


@commands.command()
def consent(
    person_id: IdOption,
    wording: Annotated[str, typer.Option(help="What they agreed to, or refused.")],
    refused: Annotated[bool, typer.Option("--refused", help="They did not agree.")] = False,
    guardian: Annotated[str, typer.Option(help="Who answered for them.")] = "",
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record a person's answer to the consent question."""
    from fingerdesk.model.records import Consent

    with signed_in(registry) as desk:
        person = desk.record_consent(person_id, Consent(not refused, wording, guardian))
    report(as_json, tr("Saved {0}.").format(person.label), person=person.id, consent=not refused)


@commands.command()
def history(person_id: IdOption, registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """List the changes to a record, with their old and new values."""
    from fingerdesk.model.actions import action_words

    with signed_in(registry) as desk:
        entries = desk.history(person_id)
    for entry in entries:
        words = "\t".join([entry.change, entry.time, entry.operator, action_words(entry.what), entry.words])
        report(as_json, words, **entry.as_json)


@commands.command()
def undo(
    change: Annotated[str, typer.Argument(help="As history lists it, or an import's name.")],
    reason: ReasonOption = "",
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a change back."""
    with signed_in(registry) as desk, progress_bar(tr("Undoing")) as progress, telling_of_flags(desk):
        count = desk.undo(change, reason, progress=progress)
    report(as_json, tr("Changes undone: {0}.").format(count), change=change, undone=count)


def _confirmed(yes: bool) -> None:
    if not yes:
        raise typer.BadParameter(tr("This cannot be undone. Add --yes to confirm."))


@commands.command()
def withdraw(
    person_id: IdOption, yes: YesOption = False, registry: RegistryOption = None, as_json: JsonOption = False
) -> None:
    """Withdraw a person's consent: their prints are destroyed, and their record and visits stay."""
    from fingerdesk.desk.records.destroying import erasure_limits

    _confirmed(yes)
    with signed_in(registry) as desk:
        person = desk.withdraw(person_id)
    report(
        as_json,
        tr("The prints of {0} are destroyed.").format(person.label) + f" {erasure_limits()}",
        person=person.id,
        withdrawn=True,
        note=erasure_limits(),
    )


@commands.command()
def destroy_removed(
    person_id: IdOption, yes: YesOption = False, registry: RegistryOption = None, as_json: JsonOption = False
) -> None:
    """Destroy a record's removed prints now, and not after 30 days."""
    _confirmed(yes)
    with signed_in(registry) as desk:
        count = desk.destroy_removed(person_id)
    report(as_json, tr("Prints destroyed: {0}.").format(count), person=person_id, destroyed=count)


@commands.command()
def erase(
    person_id: IdOption, yes: YesOption = False, registry: RegistryOption = None, as_json: JsonOption = False
) -> None:
    """Erase a person: their details, history, images, templates and visits."""
    from fingerdesk.desk.records.destroying import erasure_limits

    _confirmed(yes)
    with signed_in(registry) as desk:
        person, leaves = desk.erase(person_id)
    note = " ".join([*leaves, erasure_limits()])
    words = tr("Erased {0}.").format(person.label) + f" {note}"
    report(as_json, words, person=person.id, name=person.name, erased=True, note=note)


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

    with signed_in(registry) as desk, progress_bar(tr("Exporting")) as progress:
        if person_id is not None:
            exporting.export_person(desk, person_id, out, edition)
        elif table == "visits" or day:
            write_table(out, exporting.visit_table(desk, day.date() if day else date.today()))
        elif table == "people":
            write_table(out, exporting.people_table(desk))
        else:
            write_table(out, moment_table(desk, Moments(), table == "printed-moments", progress))
    report(as_json, tr("Saved {0}. It is not encrypted.").format(out), file=str(out))
