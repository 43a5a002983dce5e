"""Commands that read and keep the registry's records."""

import typer

from fingerdesk.cli.options import JsonOption, RegistryOption, signed_in
from fingerdesk.cli.output import report

commands = typer.Typer()


@commands.command()
def people(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """List everyone."""
    with signed_in(registry) as desk:
        for person in desk.people():
            count, fingers = len(person.impressions), [finger.slug for finger in person.fingers]
            report(
                as_json,
                f"{person.id}\t{person.name}\t{count}",
                id=person.id,
                name=person.name,
                impressions=count,
                fingers=fingers,
            )
