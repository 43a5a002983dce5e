"""The command that enrolls many at once."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fingerdesk.cli.options import DpiOption, JsonOption, RegistryOption, SizeOption, read_options, signed_in
from fingerdesk.cli.output import complain, progress_bar, report
from fingerdesk.language import tr

if TYPE_CHECKING:
    from fingerdesk.files.rosters import Roster

commands = typer.Typer()

MEANINGS = "What a roster's column holds: id, name, notes, image, finger or ignored."


@commands.command("import")
def import_(
    path: Path,
    columns: Annotated[list[str] | None, typer.Option("--column", metavar="HEADING=MEANING", help=MEANINGS)] = None,
    person_id: Annotated[str, typer.Option("--id", help="For an ANSI/NIST or ISO file; by default, its name.")] = "",
    name: Annotated[str, typer.Option(help="Likewise, the person's name.")] = "",
    sheet: Annotated[str | None, typer.Option(help="The worksheet, where several hold IDs.")] = None,
    encoding: Annotated[str | None, typer.Option(help="A CSV file's, such as cp1250.")] = None,
    dpi: DpiOption = None,
    size: SizeOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Enroll a folder of prints (101_1.tif, or a folder a person), a roster (CSV, xlsx) or an ANSI/NIST file."""
    from fingerdesk.desk.exchange.importing import Outcome, import_folder, import_record, import_roster
    from fingerdesk.files.contents import holds_prints

    roster = None if path.is_dir() or holds_prints(path.read_bytes()) else _roster(path, columns or [], sheet, encoding)
    outcomes: Counter[Outcome] = Counter()
    with signed_in(registry) as desk, progress_bar("Importing") as progress:
        if roster:
            lines = import_roster(desk, roster, read_options(dpi, size), progress)
        elif path.is_dir():
            lines = import_folder(desk, path, read_options(dpi, size), progress)
        else:
            lines = import_record(desk, path, person_id, name, read_options(dpi, size), progress)
        for line in lines:
            outcomes[line.outcome] += 1
            report(as_json, f"{line.source}: {line.outcome} ({line.reason or line.person})", **vars(line))
    complain(", ".join(f"{outcomes[outcome]} {outcome}" for outcome in Outcome) + ".")
    raise typer.Exit(Outcome.REFUSED in outcomes)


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
    complain(
        f"Reading {path.name} ({roster.sheet.name}) with the columns {mapping}. --column and --encoding change this."
    )
    return roster
