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
from fingerdesk.language import tr, translatable

commands = typer.Typer()

HandwritingOption = Annotated[bool, typer.Option("--handwriting", help="The folder holds a folder for each writer.")]
FIGURES = {
    "eer": translatable("equal error rate"),
    "fmr1000": translatable("mates missed at 0.1% false matches"),
    "rank1": translatable("probes with their finger nearest"),
    "vote": translatable("probes with their finger voted for"),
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
    out: Annotated[
        list[Path] | None, typer.Option("--report", dir_okay=False, help="Write the results as .pdf, .csv or .xlsx.")
    ] = None,
    dpi: DpiOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a method's accuracy on a labelled folder. Needs no registry."""
    from fingerdesk.evaluation import accuracy
    from fingerdesk.evaluation.report import NO_PROBES, suspicion, with_and_without
    from fingerdesk.reports.evaluation import check_report_name, write_report

    for path in out or ():
        check_report_name(path)
    method = method or ("roughsets" if handwriting else "minutiae")
    if handwriting and method != "roughsets":
        raise typer.BadParameter(tr("Only roughsets reads handwriting."), param_hint="--method")
    with progress_bar(tr("Evaluating")) as progress:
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
        result.write_scores(scores)
    for path in out or ():
        write_report(path, [result])
    lines = [
        tr("{0} on {1} images, {2} of them unusable").format(result.title, len(result.paths), len(result.unusable))
    ]
    lines += [tr("Unusable: {0}. {1}").format(result.name(place), why) for place, why in result.unusable.items()]
    for one in with_and_without([result]):
        lines += [tr("Without the suspects:")] * one.cleaned
        lines += [
            tr("{0:7.2f}%  {1} (95% interval {2:.2f} to {3:.2f})").format(
                one.figures[name], tr(FIGURES[name]), *interval
            )
            for name, interval in one.intervals.items()
            if interval
        ]
        lines += [tr("Suspect: {0} {1}.").format(one.name(s.place), suspicion(one, s)) for s in one.suspects]
    lines += [] if result.rankings else [tr(NO_PROBES)]
    cleaned = result.without_suspects
    report(
        as_json,
        "\n".join(lines),
        method=method,
        images=len(result.paths),
        unusable=len(result.unusable),
        unusable_images=list(map(result.name, result.unusable)),
        **result.figures,
        intervals=result.intervals,
        suspects=[result.name(suspect.place) for suspect in result.suspects],
        without_suspects=cleaned and {**cleaned.figures, "intervals": cleaned.intervals},
    )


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
        raise typer.BadParameter(tr("Only roughsets reads handwriting."), param_hint="--handwriting")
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

    with progress_bar(tr("Timing")) as progress:
        times = benchmark(gallery, prints, progress)
    report(
        as_json,
        "\n".join(f"{value:12,.{2 * isinstance(value, float)}f}  {name}" for name, value in times.items()),
        **times,
    )
