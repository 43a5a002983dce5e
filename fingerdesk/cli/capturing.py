"""Commands for readers."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fingerdesk import __version__
from fingerdesk.cli.options import JsonOption
from fingerdesk.cli.output import complain, report
from fingerdesk.language import tr

commands = typer.Typer()


@commands.command()
def readers(
    for_report: Annotated[
        bool, typer.Option("--report", help="Print a diagnosis for a bug report. It holds no prints and no names.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """List the readers, and say what is wrong with any that cannot be used."""
    from fingerdesk.capture.readers import NO_READER, find_readers, problem_with
    from fingerdesk.capture.readers.diagnosis import diagnose
    from fingerdesk.capture.readers.settings import ReaderSettings

    if for_report:
        facts = {"fingerdesk": __version__} | diagnose(ReaderSettings.load())
        report(as_json, json.dumps(facts, indent=2), **facts)
        return
    found = find_readers(ReaderSettings.load())
    for reader in found:
        problem = problem_with(reader)
        words = f"{reader.key}: {reader.name}. {problem or tr('Ready.')}"
        report(as_json, words, reader=reader.key, name=reader.name, ready=not problem, problem=problem and str(problem))
    if not found:
        complain(tr(NO_READER))


@commands.command()
def capture(
    out: Annotated[Path, typer.Argument(dir_okay=False, help="The image file to write. It is not encrypted.")],
    reader: Annotated[str, typer.Option(help="A key from 'fingerdesk readers', or 'simulated'.")] = "",
    timeout: Annotated[float, typer.Option(min=0, max=86400, help="Seconds to wait for a finger.")] = 60,
    as_json: JsonOption = False,
) -> None:
    """Take one print."""
    from fingerdesk.capture.best_frame import capture_one
    from fingerdesk.capture.readers import NO_READER, find_readers, preferred
    from fingerdesk.capture.readers.reader import ReaderError
    from fingerdesk.capture.readers.settings import ReaderSettings
    from fingerdesk.capture.readers.simulated import SimulatedReader
    from fingerdesk.files.images import image_encoder
    from fingerdesk.files.outputs import write_private
    from fingerdesk.methods.sample import picture_of

    encode, settings, simulated = image_encoder(out), ReaderSettings.load(), SimulatedReader()
    simulated.touch(0)
    chosen = preferred([simulated] if reader == simulated.key else find_readers(settings), reader or settings.chosen)
    if chosen is None or reader not in ("", chosen.key):
        raise ReaderError(
            "no-reader",
            tr("There is no reader '{0}'. 'fingerdesk readers' lists them.").format(reader)
            if reader
            else tr(NO_READER),
        )
    sample = capture_one(chosen, timeout, complain)
    write_private(out, encode(picture_of(sample.taken)))
    report(
        as_json,
        tr("Saved {0}, quality {1}.").format(out, sample.quality),
        image=str(out),
        reader=chosen.key,
        quality=sample.quality,
    )
