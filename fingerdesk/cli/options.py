"""The options that commands share, and signing in."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from getpass import getpass
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fingerdesk.cli.output import at_terminal
from fingerdesk.desk.programs.serving import StartServer
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

if TYPE_CHECKING:
    from fingerdesk.desk.desk import Desk
    from fingerdesk.files.contents import ReadOptions
    from fingerdesk.methods.method import Method
    from fingerdesk.model.prints import Finger


@dataclass
class Invocation:
    """What the commands share with the entry point."""

    open_window: Callable[[str | None, bool], None]  # with the registry's location, and whether this is the demo
    start_server: StartServer
    as_json: bool = False


def _note_json(context: typer.Context, as_json: bool) -> bool:
    context.obj.as_json = as_json
    return as_json


def _matching_files(names: list[str]) -> list[str]:
    """Windows' shells leave * and ? to the program. No file's name there holds either, but it may hold a [."""
    if sys.platform != "win32":
        return names
    return [found for name in names for found in sorted(glob(name.replace("[", "[[]"))) or [name]]  # noqa: PTH207


RegistryOption = Annotated[
    str | None,
    typer.Option(
        envvar="FINGERDESK_REGISTRY", help="A file or a postgresql:// URL; by default, a file in your data folder."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.", callback=_note_json)]
DpiOption = Annotated[
    float | None, typer.Option(min=250, max=4800, help="The images' true resolution, overriding their tags.")
]
SizeOption = Annotated[str | None, typer.Option(metavar="WIDTHxHEIGHT", help="The size of headerless raw grey images.")]
EditionOption = Annotated[int | None, typer.Option(help="2011 for .iso, or 2009 for .ansi, in place of the older.")]
IdOption = Annotated[str, typer.Option("--id", help="The person's ID.")]
ReasonOption = Annotated[str, typer.Option(help="Why.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Confirm; it cannot be undone.")]
OverrideOption = Annotated[
    str | None,
    typer.Option("--reason", help="An administrator's reason for keeping two different fingers under one name."),
]
DistinctIdOption = Annotated[
    bool, typer.Option("--distinct-id", help="Confirm that an ID like another's (17, 00017) is meant.")
]
EventOption = Annotated[str | None, typer.Option(metavar="NAME", help="The event.")]
AdmitOption = Annotated[
    str | None, typer.Option("--override", metavar="REASON", help="Admit them to the event, whatever its rule says.")
]
FieldsOption = Annotated[
    list[str] | None, typer.Option("--field", metavar="NAME=VALUE", help="A field's value. A new name makes a field.")
]
PhotoOption = Annotated[Path | None, typer.Option(help="A picture of the person.")]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=VALUE", help="Only those with this value. Repeat a field to allow several."),
]
MethodOption = Annotated[str, typer.Option(help="minutiae, moments, tiled-moments, zernike or roughsets.")]
SettingsOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting of the method.")
]
KOption = Annotated[
    int, typer.Option("-k", min=1, max=100, help="How many nearest impressions vote, and persons are listed.")
]
ImagesArgument = Annotated[list[str], typer.Argument(metavar="IMAGE...", show_default=False, callback=_matching_files)]


def assignments(given: list[str] | None, option: str) -> dict[str, list[str]]:
    """Each name's values."""
    found: dict[str, list[str]] = {}
    for name, sign, value in (text.partition("=") for text in given or ()):
        if not sign:
            raise typer.BadParameter(tr("Write it like village=Kaya."), param_hint=option)
        found.setdefault(name, []).append(value)
    return found


def field_values(given: list[str] | None) -> dict[str, str]:
    return {name: values[-1] for name, values in assignments(given, "--field").items()}


def chosen_method(name: str, settings: list[str] | None = None) -> "Method":
    from fingerdesk.methods import METHODS
    from fingerdesk.methods.method import configured

    if name not in METHODS:
        raise typer.BadParameter(tr("'{0}' is not one of {1}.").format(name, ", ".join(METHODS)), param_hint="--method")
    try:
        return configured(METHODS[name], dict(setting.partition("=")[::2] for setting in settings or ()))
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--set") from error


def read_options(dpi: float | None, size: str | None) -> "ReadOptions":
    from fingerdesk.files.contents import ReadOptions

    sides = re.fullmatch(r"(\d{1,5})x(\d{1,5})", size or "")
    if size and not sides:
        raise typer.BadParameter(tr("Write it like 300x400."), param_hint="--size")
    return ReadOptions(dpi, (int(sides[1]), int(sides[2])) if sides else None)


def operator() -> str:
    from fingerdesk.model.roles import DEFAULT_OPERATOR

    return os.environ.get("FINGERDESK_OPERATOR") or DEFAULT_OPERATOR


def passphrase(prompt: str = "", variable: str = "FINGERDESK_PASSPHRASE", *, twice: bool = False) -> str:
    if given := os.environ.get(variable):
        return given
    if not at_terminal():
        raise typer.BadParameter(tr("There is no terminal to ask for the passphrase on. Set {0}.").format(variable))
    typed = getpass(f"{prompt or tr('Passphrase')}: ")
    if twice and getpass(tr("Once more") + ": ") != typed:
        raise typer.BadParameter(tr("The two passphrases differ. Type both again."))
    return typed


def location(registry: str | None) -> str:
    from fingerdesk.desk.locations import default_location

    return registry or default_location()


def signed_in(registry: str | None) -> "Desk":
    from fingerdesk.desk.desk import Desk

    return Desk.open(location(registry), passphrase(), operator())


def named_finger(slug: str) -> "Finger":
    from fingerdesk.model.prints import Finger

    try:
        return Finger.from_slug(slug)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--finger") from error


@contextmanager
def hinting(hints: Mapping[str, str]) -> Iterator[None]:
    """Adds to a refusal, by its code, which option answers it."""
    try:
        yield
    except FingerdeskError as error:
        raise FingerdeskError(error.code, f"{error} {hints[error.code]}") if error.code in hints else error from None
