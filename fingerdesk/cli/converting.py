"""The command that turns one format into another."""

from pathlib import Path
from typing import Annotated

import typer

from fingerdesk.cli.options import DpiOption, EditionOption, JsonOption, SizeOption, stated
from fingerdesk.cli.output import complain, report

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
    from fingerdesk.files.contents import only_part, read_contents
    from fingerdesk.files.converting import write_parts

    contents = read_contents(source, stated(dpi, size))
    if number and number > len(contents.parts):
        raise typer.BadParameter(f"The file holds {len(contents.parts)} prints.", param_hint="--number")
    if out.exists() and out.samefile(source):
        raise typer.BadParameter("OUT would overwrite IN.")
    parts = [contents.parts[number - 1]] if number else contents.parts or [only_part(contents)]
    write_parts(out, parts, edition)
    for name, why in contents.skipped.items():
        complain(f"Skipped {name}: {why}")
    report(as_json, f"Saved {out}.", file=str(out), prints=len(parts))
