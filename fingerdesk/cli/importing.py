"""The command that enrolls many at once."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fingerdesk.cli.options import DpiOption, JsonOption, RegistryOption, SizeOption, read_options, signed_in
from fingerdesk.cli.output import complain, progress_bar, report
from fingerdesk.language import tr

if TYPE_CHECKING:
    from fingerdesk.desk.exchange.importing import ImportLine
    from fingerdesk.files.rosters import Roster

commands = typer.Typer()

MEANINGS = "What a roster's column holds: id, name, notes, image, finger, field, photo or ignored."
PATTERN = "How a folder's paths are read, such as {person}_{finger}_{impression} or {person}/*."
NAMES_SHOWN = 5


@commands.command("import")
def import_(
    path: Path,
    pattern: Annotated[str | None, typer.Option(help=PATTERN)] = None,
    columns: Annotated[list[str] | None, typer.Option("--column", metavar="HEADING=MEANING", help=MEANINGS)] = None,
    person_id: Annotated[str, typer.Option("--id", help="For one person's file; by default, its name.")] = "",
    name: Annotated[str, typer.Option(help="Likewise, the person's name.")] = "",
    sheet: Annotated[str | None, typer.Option(help="The worksheet, where several hold IDs.")] = None,
    encoding: Annotated[str | None, typer.Option(help="A CSV file's, such as cp1250.")] = None,
    update: Annotated[bool, typer.Option("--update", help="Apply a roster's corrections.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and save nothing.")] = False,
    dpi: DpiOption = None,
    size: SizeOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Enroll a folder of prints, a roster (CSV, xlsx, xls, ods), or one person's record, slap or card."""
    from fingerdesk.desk.exchange.importing import import_folder, import_record, import_roster, rehearse
    from fingerdesk.desk.exchange.importing.naming import FolderStudy
    from fingerdesk.desk.records.undoing import change_name
    from fingerdesk.files.contents import file_holds_prints
    from fingerdesk.model.records import new_key

    options, batch = read_options(dpi, size), new_key()
    roster = None if path.is_dir() or file_holds_prints(path) else _roster(path, columns or [], sheet, encoding)
    with signed_in(registry) as desk, progress_bar(tr("Importing")) as progress:
        if roster:
            lines = import_roster(desk, roster, options, progress, update=update, batch=batch)
        elif path.is_dir():
            study = FolderStudy(path, options, progress)
            chosen = study.pattern(pattern)
            complain(
                tr("Reading the names as {0}. {1} --pattern changes this.").format(chosen.text, study.describe(chosen))
            )
            lines = import_folder(desk, study, options, progress, pattern=pattern, batch=batch)
        else:
            lines = import_record(desk, path, person_id, name, options, progress, batch=batch)
        refused = _report(rehearse(desk, lines) if dry_run else lines, None if dry_run else change_name(batch), as_json)
    raise typer.Exit(refused)


def _report(lines: Iterable["ImportLine"], change: str | None, as_json: bool) -> bool:
    """Returns whether anything was refused. A dry run is no change."""
    from fingerdesk.desk.exchange.importing.lines import Outcome, changed_anything, summary

    outcomes, codes = [], set()
    try:
        for line in lines:
            outcomes.append(line.outcome)
            codes.add(line.code)
            report(
                as_json, f"{line.source}: {line.outcome} ({line.reason or line.person})", **vars(line), change=change
            )
        complain(summary(outcomes))
    finally:
        if "details-differ" in codes:
            complain(tr("If the roster is right, add --update to apply its corrections."))
        if change is None:
            complain(tr("This was a dry run: nothing was saved."))
        elif changed_anything(outcomes):
            complain(tr("To take the whole import back:") + f" fingerdesk undo {change}")
    return Outcome.REFUSED in outcomes


def _roster(path: Path, columns: list[str], sheet: str | None, encoding: str | None) -> "Roster":
    from fingerdesk.files.rosters import Meaning, read_rosters
    from fingerdesk.model.errors import FingerdeskError

    try:
        meanings = {heading: Meaning(meaning) for heading, _, meaning in (column.rpartition("=") for column in columns)}
    except ValueError:
        raise typer.BadParameter(MEANINGS, param_hint="--column") from None
    rosters = read_rosters(path, encoding)
    chosen = [roster for roster in rosters if sheet in (None, roster.sheet.name)]
    if len(chosen) != 1:
        raise FingerdeskError(
            "ambiguous-sheet",
            tr("Name one of these with --sheet: {0}.").format(", ".join(roster.sheet.name for roster in rosters)),
        )
    roster = chosen[0].mapped(meanings)
    mapping = ", ".join(
        f"{heading}={meaning}" for heading, meaning in zip(roster.headings, roster.meanings, strict=True)
    )
    words = tr("Reading {0} ({1}) with the columns {2}. --column and --encoding change this.")
    complain(words.format(path.name, roster.sheet.name, mapping))
    if names := list(islice(roster.accented_names(), NAMES_SHOWN)):
        complain(tr("Check that these read rightly: {0}").format("; ".join(names)))
    return roster
