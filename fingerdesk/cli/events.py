"""Commands for events, visits and their reports."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from fingerdesk.cli.options import (
    AdmitOption,
    EventOption,
    IdOption,
    JsonOption,
    ReasonOption,
    RegistryOption,
    WhereOption,
    assignments,
    signed_in,
)
from fingerdesk.cli.output import progress_bar, report, ruling_words
from fingerdesk.desk.replies import ruling_reply
from fingerdesk.language import tr

if TYPE_CHECKING:
    from fingerdesk.desk.desk import Desk
    from fingerdesk.model.events import Event

commands, event = typer.Typer(), typer.Typer(help="Set up, list and close events.", no_args_is_help=True)
commands.add_typer(event, name="event")

FromOption = Annotated[datetime | None, typer.Option("--from", formats=["%Y-%m-%d"], help="The first day.")]
ToOption = Annotated[datetime | None, typer.Option("--to", formats=["%Y-%m-%d"], help="The last day.")]


@event.command()
def add(
    name: str,
    rule: Annotated[Literal["once", "daily", "in-out", "open"], typer.Option(help="How often someone is admitted.")],
    where: WhereOption = None,
    per: Annotated[list[str] | None, typer.Option(metavar="FIELD", help="Those who share this count as one.")] = None,
    ids: Annotated[
        list[str] | None, typer.Option("--id", help="Only this person is eligible; repeat it for more.")
    ] = None,
    listed: Annotated[
        Path | None, typer.Option("--ids", metavar="FILE", help="Likewise, a roster or a list of IDs.")
    ] = None,
    replacing: Annotated[bool, typer.Option("--replace", help="Change the event of this name and rule.")] = False,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set up an event. By default everyone is eligible."""
    from fingerdesk.files.rosters.lists import read_ids

    wanted = [*(ids or ()), *read_ids(listed)] if listed else ids or None
    with signed_in(registry) as desk:
        _report_event(
            as_json,
            desk,
            desk.events.add(name, rule, assignments(where, "--where"), per or (), wanted, replacing=replacing),
        )


@event.command("list")
def list_(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """List the events, the open ones first."""
    with signed_in(registry) as desk:
        for one in desk.events.all():
            _report_event(as_json, desk, one)


@event.command()
def close(name: str, registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Admit nobody else. Its reports stay."""
    with signed_in(registry) as desk:
        _report_event(as_json, desk, desk.events.close(name))


@event.command()
def reopen(name: str, registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Admit people to a closed event again."""
    with signed_in(registry) as desk:
        _report_event(as_json, desk, desk.events.close(name, closed=False))


def _report_event(as_json: bool, desk: "Desk", event: "Event") -> None:
    definitions, eligible = desk.definitions(), desk.events.eligible(event)
    report(
        as_json,
        "\t".join([event.label, definitions.terms(event), tr("Eligible: {0}").format(eligible)]),
        event=event.label,
        name=event.name,
        rule=event.rule,
        where={definitions.field_name(key): values for key, values in event.where.items()},
        per=[definitions.field_name(key) for key in event.per],
        listed=event.listed is not None,
        eligible=eligible,
        closed=event.closed,
        disputed=event.disputed,
    )


@commands.command()
def check_in(
    person_id: IdOption,
    reason: ReasonOption,
    event: EventOption = None,
    override: AdmitOption = None,
    at: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d %H:%M"], help="When a forgotten coming or leaving was.")
    ] = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record a visit by someone who has no usable print."""
    with signed_in(registry) as desk:
        person, visit, ruling = desk.check_in(person_id, reason, event=event, override=override, at=at)
    words = f"{person.label}: {ruling_words(ruling) or tr('Checked in.')}"
    report(as_json, words, person=person.id, time=visit.time, **{"visit": visit.name, **ruling_reply(ruling)})


@commands.command()
def visits(
    person_id: Annotated[str | None, typer.Option("--id", help="Only this person's.")] = None,
    event: EventOption = None,
    first: FromOption = None,
    last: ToOption = None,
    every: Annotated[bool, typer.Option("--all", help="Also the voided, and those who were turned away.")] = False,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List visits, the earliest first."""
    from fingerdesk.model.records import local_time

    with signed_in(registry) as desk:
        lines = desk.events.visits(
            person_id, event, first.date() if first else None, last.date() if last else None, every=every
        )
    for line in lines:
        words = [line.visit.name, local_time(line.visit.time), line.person.label, line.visit.desk, line.words]
        report(as_json, "\t".join(words), **line.as_json)


@commands.command()
def void(
    visit: Annotated[str, typer.Argument(help="As visits lists it.")],
    reason: ReasonOption,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a visit back, so that it counts no more."""
    with signed_in(registry) as desk:
        line = desk.events.void(visit, reason)
    report(as_json, tr("Voided the visit of {0}.").format(line.person.label), **line.as_json)


@commands.command("report")
def report_(
    out: Annotated[Path, typer.Argument(dir_okay=False, help=".xlsx, .csv or .pdf")],
    event: EventOption = None,
    first: FromOption = None,
    last: ToOption = None,
    table: Annotated[
        Literal["people", "days", "shifts", "refused", "overrides", "doubles", "claims"] | None,
        typer.Option(help="Only this one. A CSV file holds one: by default, people."),
    ] = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write who came to an event and who did not, unencrypted. Without an event, every visit counts."""
    from fingerdesk.reports.attendance import check_name, write_report

    check_name(out)
    with signed_in(registry) as desk, progress_bar(tr("Exporting")) as progress:
        made = desk.events.report(event, first.date() if first else None, last.date() if last else None)
        write_report(out, made, table, progress)
    words = [*(f"{name}: {value}" for name, value in made.summary), tr("Saved {0}. It is not encrypted.").format(out)]
    listed = {
        name: len(made.tables[name].rows) if name in made.tables else 0 for name in ("overrides", "doubles", "claims")
    }
    report(as_json, "\n".join(words), file=str(out), **made.attendance.counts, **listed)
