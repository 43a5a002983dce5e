"""Commands for the registry's own fields."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from fingerdesk.cli.options import JsonOption, RegistryOption, signed_in
from fingerdesk.cli.output import report
from fingerdesk.language import tr

if TYPE_CHECKING:
    from fingerdesk.model.fields import Field

commands, field = typer.Typer(), typer.Typer(help="Set up, list and remove fields.", no_args_is_help=True)
commands.add_typer(field, name="field")


@field.command("set")
def set_(
    name: str,
    kind: Literal["text", "number", "date", "choice"] | None = None,
    choices: Annotated[
        list[str] | None, typer.Option("--choice", help="A value to choose; repeat it for more.")
    ] = None,
    shown: Annotated[bool | None, typer.Option("--shown/--not-shown", help="With a verdict.")] = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a field, or change one."""
    with signed_in(registry) as desk:
        _report_field(as_json, desk.fields.set(name, kind, choices, shown))


@field.command("list")
def list_(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """List the fields."""
    with signed_in(registry) as desk:
        for one in desk.definitions().fields.values():
            _report_field(as_json, one)


@field.command()
def remove(name: str, registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Hide a field. Its values come back with a field of that name."""
    with signed_in(registry) as desk:
        desk.fields.remove(name)
    report(as_json, tr("Removed the field {0}.").format(name), name=name)


def _report_field(as_json: bool, field: "Field") -> None:
    words = [field.name, field.kind.words, ", ".join(field.choices), tr("Shown with a verdict") * field.shown]
    report(
        as_json,
        "\t".join(filter(None, words)),
        name=field.name,
        kind=field.kind,
        choices=field.choices,
        shown=field.shown,
    )
