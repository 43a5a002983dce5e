"""Commands that measure the product."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from fingerdesk.cli.options import (
    DpiOption,
    JsonOption,
    KOption,
    MethodOption,
    SettingsOption,
    SizeOption,
    chosen_method,
    read_options,
)
from fingerdesk.cli.output import progress_bar, report

commands = typer.Typer()

HandwritingOption = Annotated[bool, typer.Option("--handwriting", help="The folder holds a folder for each writer.")]
FIGURES = {
    "eer": "equal error rate",
    "fmr1000": "mates missed at 0.1% false matches",
    "rank1": "probes with their finger nearest",
    "vote": "probes with their finger voted for",
}


@commands.command()
def evaluate(
    folder: Path,
    method: MethodOption = "",
    settings: SettingsOption = None,
    handwriting: HandwritingOption = False,
    enroll: Annotated[int, typer.Option(min=1, help="How many of each finger's impressions are enrolled.")] = 3,
    k: KOption = 3,
    scores: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write every pair's score to this CSV file.")
    ] = None,
    dpi: DpiOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a method's accuracy on a labelled folder. Needs no registry."""
    from fingerdesk.evaluation import accuracy

    method = method or ("roughsets" if handwriting else "minutiae")
    if handwriting and method != "roughsets":
        raise typer.BadParameter("Only roughsets reads handwriting.", param_hint="--method")
    with progress_bar("Evaluating") as progress:
        result = accuracy.evaluate(
            folder,
            chosen_method(method, settings),
            enroll,
            k,
            read_options(dpi, size),
            progress,
            handwriting=handwriting,
        )
    if scores:
        result.write_scores(folder, scores)
    figures = result.figures
    lines = [f"{method} on {len(result.paths)} images, {result.unusable} of them unusable"]
    lines += [f"{value:7.2f}%  {FIGURES[name]}" for name, value in figures.items() if value is not None]
    report(as_json, "\n".join(lines), method=method, images=len(result.paths), unusable=result.unusable, **figures)


@commands.command()
def tables(
    paper: Literal["moments", "zernike", "roughsets"],
    folder: Path,
    handwriting: HandwritingOption = False,
    dpi: DpiOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Regenerate a paper's table of results on a labelled folder."""
    from fingerdesk.evaluation.papers import paper_table

    if handwriting and paper != "roughsets":
        raise typer.BadParameter("Only roughsets reads handwriting.", param_hint="--handwriting")
    headings: list[str] = []
    for row in paper_table(paper, folder, read_options(dpi, size), handwriting):
        cells = (
            f"{value:.2g}" if name == "p" else f"{value:.1f}" if isinstance(value, float) else str(value)
            for name, value in row.items()
        )
        lines = [cells] if headings == list(row) else [headings := list(row), cells]
        report(
            as_json,
            "\n".join(
                "  ".join(cell.rjust(max(len(name), 10)) for name, cell in zip(row, line, strict=True))
                for line in lines
            ),
            **row,
        )


@commands.command()
def benchmark(
    gallery: Annotated[int, typer.Option(min=1, max=5_000_000, help="How many templates to search.")] = 100_000,
    prints: Annotated[Path | None, typer.Option(help="A folder of prints, in place of synthetic ones.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Time the product on this computer, and NBIS beside it if nbis-py is installed."""
    from fingerdesk.evaluation.speed import benchmark

    with progress_bar("Timing") as progress:
        times = benchmark(gallery, prints, progress)
    report(
        as_json,
        "\n".join(f"{value:12,.{2 * isinstance(value, float)}f}  {name}" for name, value in times.items()),
        **times,
    )
