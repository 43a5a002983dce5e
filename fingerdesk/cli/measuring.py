"""Commands that measure the product."""

from pathlib import Path
from typing import Annotated

import typer

from fingerdesk.cli.options import DpiOption, JsonOption, KOption, MethodOption, chosen_method
from fingerdesk.cli.output import progress_bar, report

commands = typer.Typer()

FIGURES = {
    "eer": "equal error rate",
    "fmr1000": "mates missed at 0.1% false matches",
    "rank1": "probes with their finger nearest",
    "vote": "probes with their finger voted for",
}


@commands.command()
def evaluate(
    folder: Path,
    method: MethodOption = "minutiae",
    enroll: Annotated[int, typer.Option(min=1, help="How many of each finger's impressions are enrolled.")] = 3,
    k: KOption = 3,
    scores: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write every pair's score to this CSV file.")
    ] = None,
    dpi: DpiOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a method's accuracy on a labelled folder. Needs no registry."""
    from fingerdesk.evaluation import accuracy

    with progress_bar("Evaluating") as progress:
        result = accuracy.evaluate(folder, chosen_method(method), enroll, k, dpi, progress)
    if scores:
        result.write_scores(folder, scores)
    figures = result.figures()
    lines = [f"{method} on {len(result.paths)} images, {result.unusable} of them unusable"]
    lines += [f"{value:7.2f}%  {FIGURES[name]}" for name, value in figures.items() if value is not None]
    report(as_json, "\n".join(lines), method=method, images=len(result.paths), unusable=result.unusable, **figures)
