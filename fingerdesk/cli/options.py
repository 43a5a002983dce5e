"""The options that commands share, and signing in."""

import os
import re
import sys
from getpass import getpass
from typing import TYPE_CHECKING, Annotated

import typer

from fingerdesk.files.contents import ReadOptions

if TYPE_CHECKING:
    from fingerdesk.desk.desk import Desk
    from fingerdesk.methods.method import Method

RegistryOption = Annotated[
    str | None,
    typer.Option(
        envvar="FINGERDESK_REGISTRY", help="A file or a postgresql:// URL; by default, a file in your data folder."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
DpiOption = Annotated[
    float | None, typer.Option(min=250, max=4800, help="The images' true resolution, overriding their tags.")
]
SizeOption = Annotated[str | None, typer.Option(metavar="WIDTHxHEIGHT", help="The size of headerless raw grey images.")]
EditionOption = Annotated[int | None, typer.Option(help="2011 for .iso, or 2009 for .ansi, in place of the older.")]
IdOption = Annotated[str, typer.Option("--id", help="The person's ID.")]
MethodOption = Annotated[str, typer.Option(help="minutiae, moments, tiled-moments, zernike or roughsets.")]
SettingsOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting of the method.")
]
KOption = Annotated[
    int, typer.Option("-k", min=1, max=100, help="How many nearest impressions vote, and persons are listed.")
]
ImagesArgument = Annotated[list[str], typer.Argument(metavar="IMAGE...", show_default=False)]


def chosen_method(name: str, settings: list[str] | None = None) -> "Method":
    from fingerdesk.methods import METHODS
    from fingerdesk.methods.method import configured

    if name not in METHODS:
        raise typer.BadParameter(f"'{name}' is not one of {', '.join(METHODS)}.", param_hint="--method")
    try:
        return configured(METHODS[name], dict(setting.partition("=")[::2] for setting in settings or ()))
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--set") from error


def read_options(dpi: float | None, size: str | None) -> "ReadOptions":
    from fingerdesk.files.contents import ReadOptions

    sides = re.fullmatch(r"(\d{1,5})x(\d{1,5})", size or "")
    if size and not sides:
        raise typer.BadParameter("Write it like 300x400.", param_hint="--size")
    return ReadOptions(dpi, (int(sides[1]), int(sides[2])) if sides else None)


def operator() -> str:
    from fingerdesk.registry.operators import DEFAULT_OPERATOR

    return os.environ.get("FINGERDESK_OPERATOR") or DEFAULT_OPERATOR


def passphrase(prompt: str = "Passphrase", variable: str = "FINGERDESK_PASSPHRASE", *, twice: bool = False) -> str:
    if given := os.environ.get(variable):
        return given
    if not sys.stdin.isatty():
        raise typer.BadParameter(f"There is no terminal to ask for the passphrase on. Set {variable}.")
    typed = getpass(f"{prompt}: ")
    if twice and getpass("Once more: ") != typed:
        raise typer.BadParameter("The two passphrases differ.")
    return typed


def location(registry: str | None) -> str:
    from fingerdesk.registry.database import default_location

    return registry or default_location()


def signed_in(registry: str | None) -> "Desk":
    from fingerdesk.desk.desk import Desk

    return Desk.open(location(registry), passphrase(), operator())
