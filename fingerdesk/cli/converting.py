"""The command that turns one format into another."""

from pathlib import Path
from typing import Annotated

import typer

from fingerdesk.cli.options import DpiOption, EditionOption, JsonOption, SizeOption, read_options
from fingerdesk.cli.output import complain, report
from fingerdesk.language import tr

commands = typer.Typer()


@commands.command()
def convert(
    source: Annotated[Path, typer.Argument(metavar="IN")],
    out: Annotated[Path, typer.Argument(dir_okay=False, help=".png, .wsq, .iso, .ansi or .xyt.")],
    edition: EditionOption = None,
    number: Annotated[int | None, typer.Option(min=1, help="Which print of a file that holds several.")] = None,
    dpi: DpiOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Convert between image and template formats, at 500 dpi. Needs no registry."""
    from fingerdesk.analysis.reading import read_part
    from fingerdesk.desk.exchange.converting import FingerView, write_prints
    from fingerdesk.files.contents import only_part, read_contents

    contents = read_contents(source, read_options(dpi, size))
    if number and number > len(contents.parts):
        raise typer.BadParameter(tr("The file holds {0} prints.").format(len(contents.parts)), param_hint="--number")
    parts = [contents.parts[number - 1]] if number else contents.parts or [only_part(contents)]
    write_prints(out, [FingerView(part.finger, read_part(part, dpi)) for part in parts], edition, [source])
    for name, why in (contents.skipped | {part.name: tr("It is a slap.") for part in contents.slaps}).items():
        complain(tr("Skipped {0}: {1}").format(name, why))
    report(as_json, tr("Saved {0}.").format(out), file=str(out), prints=len(parts))
