"""Commands that copy a registry out, back, and between desks."""

import os
from pathlib import Path
from typing import Annotated

import typer

from fingerdesk.cli.options import JsonOption, RegistryOption, location, operator, passphrase, signed_in
from fingerdesk.cli.output import progress_bar, report

commands = typer.Typer()

OTHER_PASSPHRASE = "FINGERDESK_OTHER_PASSPHRASE"
TheirOperator = Annotated[
    str | None,
    typer.Option(
        "--other-operator", envvar="FINGERDESK_OTHER_OPERATOR", help="An administrator in FILE; by default, you."
    ),
]


def _their_passphrase() -> str:
    """Without a terminal to ask on, the operator's own is tried."""
    return os.environ.get(OTHER_PASSPHRASE) or (
        passphrase("The file's passphrase", OTHER_PASSPHRASE) if os.isatty(0) else passphrase()
    )


@commands.command()
def backup(file: Path, registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Write the registry to one encrypted file, and check it."""
    from fingerdesk.desk.safekeeping import back_up

    with signed_in(registry) as desk, progress_bar("Backing up") as progress:
        back_up(desk, file, progress)
    report(as_json, f"Wrote and checked {file}.", file=str(file))


@commands.command()
def restore(
    file: Path, other: TheirOperator = None, registry: RegistryOption = None, as_json: JsonOption = False
) -> None:
    """Bring back a backup's people. An existing registry is copied first, and keeps its erasures."""
    from fingerdesk.desk import safekeeping
    from fingerdesk.registry.database import Database

    safety = None
    if Database.is_vacant(location(registry)):
        theirs = other or operator(), _their_passphrase()
        with progress_bar("Restoring") as progress:
            safekeeping.restore_into_vacancy(location(registry), file, *theirs, progress)
    else:
        with signed_in(registry) as desk:
            theirs = other or operator(), _their_passphrase()
            with progress_bar("Restoring") as progress:
                safety = str(safekeeping.restore(desk, file, *theirs, progress))
    report(
        as_json,
        "Restored." + (f" The registry as it was is in {safety}." if safety else ""),
        file=str(file),
        safety_copy=safety,
    )


@commands.command()
def merge(
    file: Path, other: TheirOperator = None, registry: RegistryOption = None, as_json: JsonOption = False
) -> None:
    """Take in another desk's backup. Its passphrase is asked for, or read from FINGERDESK_OTHER_PASSPHRASE."""
    from fingerdesk.desk.exchange import merging

    with signed_in(registry) as desk:
        theirs = other or operator(), _their_passphrase()
        with progress_bar("Merging") as progress:
            done = merging.merge(desk, file, *theirs, progress)
    lines = [f"{done.added} added, {done.updated} updated, {done.erased} erased."]
    lines += [f"Flagged: {one} and {another} have {what}." for one, another, what in done.flagged]
    report(as_json, "\n".join(lines), **vars(done))


@commands.command()
def rebuild(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """After an upgrade: derive new templates from the stored images, and drop the old. It resumes if stopped."""
    from fingerdesk.desk import safekeeping

    with signed_in(registry) as desk, progress_bar("Rebuilding") as progress:
        safekeeping.rebuild(desk, progress)
    report(as_json, "The templates are up to date.", rebuilt=True)
