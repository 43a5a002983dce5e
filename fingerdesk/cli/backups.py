"""Commands that copy a registry out, back, and between desks."""

import os
from pathlib import Path
from typing import Annotated

import typer

from fingerdesk.cli.options import JsonOption, RegistryOption, location, operator, passphrase, signed_in
from fingerdesk.cli.output import agree, at_terminal, progress_bar, report
from fingerdesk.language import tr
from fingerdesk.model.roles import Credentials

commands = typer.Typer()

OTHER_PASSPHRASE = "FINGERDESK_OTHER_PASSPHRASE"
TheirOperator = Annotated[
    str | None,
    typer.Option(
        "--other-operator", envvar="FINGERDESK_OTHER_OPERATOR", help="An administrator in FILE; by default, you."
    ),
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Only say what it would do.")]
UnaskedOption = Annotated[bool, typer.Option("--yes", help="Do not ask first, even on a terminal.")]


def _theirs(other: str | None) -> Credentials:
    """Without a terminal to ask on, the operator's own passphrase is tried."""
    asked = os.environ.get(OTHER_PASSPHRASE) or at_terminal()
    return Credentials(
        other or operator(), passphrase(tr("The file's passphrase"), OTHER_PASSPHRASE) if asked else passphrase()
    )


@commands.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="By default, today's in the daily backups' folder.")] = None,
    folder: Annotated[
        Path | None, typer.Option(file_okay=False, help="Keep the daily backups here from now on.")
    ] = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the registry to one encrypted file, and check it."""
    with signed_in(registry) as desk, progress_bar(tr("Backing up")) as progress:
        if folder:
            desk.backups.choose_folder(folder)
        if file:
            desk.backups.write(file, progress)
        else:
            file = desk.backups.write_daily(progress, again=True)
    report(as_json, tr("Wrote and checked {0}.").format(file), file=str(file))


@commands.command()
def restore(
    file: Path,
    other: TheirOperator = None,
    dry_run: DryRunOption = False,
    yes: UnaskedOption = False,
    set_aside: Annotated[
        bool, typer.Option("--set-aside", help="Treat the registry as beyond repair, as when no passphrase opens it.")
    ] = False,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring back a backup's people. The registry as it was is kept, and so are its erasures."""
    from fingerdesk.desk.backups.restoring import restore_at
    from fingerdesk.desk.backups.survey import RestoreReport
    from fingerdesk.desk.locations import is_vacant

    def run(dry_run: bool) -> RestoreReport:
        with progress_bar(tr("Restoring")) as progress:
            return restore_at(
                location(registry), ours or theirs, file, theirs, progress, dry_run=dry_run, set_aside=set_aside
            )

    ours = None if set_aside or is_vacant(location(registry)) else Credentials(operator(), passphrase())
    theirs = _theirs(other)
    if not (yes or dry_run):
        agree(tr("Restore?"), lambda: run(True).words)
    done = run(dry_run)
    lines = [*done.words, tr("Nothing was changed.") if dry_run else done.outcome]
    report(
        as_json,
        "\n".join(lines),
        file=str(file),
        **vars(done) | {"safety_copy": done.safety_copy or None},
        warnings=done.warnings,
    )


@commands.command()
def merge(
    file: Path,
    other: TheirOperator = None,
    dry_run: DryRunOption = False,
    yes: UnaskedOption = False,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take in another desk's backup. Its passphrase is asked for, or read from FINGERDESK_OTHER_PASSPHRASE."""
    from fingerdesk.desk.exchange import merging

    def run(dry_run: bool) -> merging.MergeReport:
        with progress_bar(tr("Merging")) as progress:
            return merging.merge(desk, file, theirs, progress, dry_run=dry_run)

    with signed_in(registry) as desk:
        theirs = _theirs(other)
        if not (yes or dry_run):
            agree(tr("Merge?"), lambda: run(True).words)
        done = run(dry_run)
    lines = [*done.words, *([tr("Nothing was changed.")] if dry_run else [])]
    lines += [tr("The registry as it was is in {0}.").format(done.safety_copy)] if done.safety_copy else []
    report(as_json, "\n".join(lines), **vars(done) | {"safety_copy": done.safety_copy or None})


@commands.command()
def rebuild(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """After an upgrade: derive new templates from the stored images, and drop the old. It resumes if stopped."""
    with signed_in(registry) as desk, progress_bar(tr("Rebuilding")) as progress:
        desk.rebuild(progress)
    report(as_json, tr("The templates are up to date."), rebuilt=True)
