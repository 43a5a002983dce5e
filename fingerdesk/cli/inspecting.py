"""Commands that look at prints, with no registry."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from fingerdesk.cli.options import (
    DpiOption,
    ImagesArgument,
    JsonOption,
    MethodOption,
    SettingsOption,
    SizeOption,
    chosen_method,
    read_options,
)
from fingerdesk.cli.output import report
from fingerdesk.language import tr

if TYPE_CHECKING:
    from fingerdesk.analysis import Analysis
    from fingerdesk.methods.moments import Moments

commands = typer.Typer()


@commands.command()
def inspect(
    images: ImagesArgument,
    roi: Annotated[int | None, typer.Option(min=32, max=320, help="The ROI's width, in pixels at 500 dpi.")] = None,
    settings: SettingsOption = None,
    dpi: DpiOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show each image's quality, core, pattern, moments and minutiae. Needs no registry."""
    from fingerdesk.analysis import analyse
    from fingerdesk.analysis.reading import read_print
    from fingerdesk.model.errors import UnusablePrint
    from fingerdesk.runtime import in_parallel

    method = cast("Moments", chosen_method("moments", [f"roi_size={roi or 0}", *(settings or ())]))

    def look(image: str) -> tuple[str, dict[str, object]]:
        try:
            return _findings(analyse(read_print(Path(image), read_options(dpi, size))), method)
        except UnusablePrint as error:
            nothing = dict.fromkeys(["dpi", "core", "pattern", "moments"])
            return tr("unusable. {0}").format(error), {**nothing, "quality": 0, "minutiae": [], "reason": str(error)}

    refused = False
    for image, (words, fields) in zip(images, in_parallel(look, images), strict=True):
        report(as_json, f"{image}: {words}", image=image, **fields)
        refused |= "reason" in fields
    raise typer.Exit(refused)


@commands.command()
def compare(
    first: Annotated[Path, typer.Argument(metavar="A")],
    second: Annotated[Path, typer.Argument(metavar="B")],
    method: MethodOption = "minutiae",
    settings: SettingsOption = None,
    picture: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write the two, their paired minutiae joined, to this PNG file.")
    ] = None,
    dpi: DpiOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare two prints or templates. The score is the method's; the decision is always the default matcher's."""
    from fingerdesk.evaluation.comparison import Comparison
    from fingerdesk.files.contents import NO_IMAGE
    from fingerdesk.files.outputs import write_private
    from fingerdesk.methods import METHODS
    from fingerdesk.methods.sample import Sample
    from fingerdesk.model.errors import FingerdeskError, UnusablePrint

    def read(path: Path) -> Sample:
        try:
            return Sample.read(path, *read_options(dpi, size))
        except UnusablePrint as error:
            raise UnusablePrint(error.code, f"{path}: {error}") from error

    methods = {**METHODS, method: chosen_method(method, settings)}
    if picture and picture.suffix.lower() != ".png":
        raise FingerdeskError("unknown-format", tr("The picture's name must end in {0}.").format(".png"))
    comparison = Comparison.of(read(first), read(second))
    scores = {name: comparison.score_by(one) for name, one in methods.items()}
    if scores[method] is None:
        raise UnusablePrint("no-image", tr(NO_IMAGE))
    if picture:
        from fingerdesk.reports.pairing import pairing_png

        write_private(picture, pairing_png(comparison), [first, second])
    decision, pairs = comparison.decision, len(comparison.pairs)
    lines = [tr("{0}: {1} minutiae pair. {2}").format(decision, pairs, comparison.reason)]
    lines += [f"{score:9.1f}  {name}" for name, score in scores.items() if score is not None]
    report(
        as_json, "\n".join(lines), decision=decision, score=scores[method], method=method, pairs=pairs, scores=scores
    )


def _findings(analysis: "Analysis", method: "Moments") -> tuple[str, dict[str, object]]:
    from fingerdesk.model.prints import DPI

    def in_image(point: complex) -> list[float]:
        """In the pixels of the file, whatever its resolution."""
        point = (analysis.origin + point) * analysis.print.original_dpi / DPI
        return [round(point.real, 1), round(point.imag, 1)]

    moments = method.values(analysis)[: method.count].tolist()
    minutiae = [
        dict(zip("xy", in_image(complex(x, y)), strict=True))
        | {
            "angle": round(-math.degrees(angle), 1) % 360,
            "type": "bifurcation" if bifurcation else "ending",
            "confidence": round(sure, 2),
        }
        for x, y, angle, sure, bifurcation in analysis.minutiae.tolist()
    ]
    fields = {
        "dpi": analysis.print.original_dpi,
        "quality": analysis.quality,
        "core": in_image(analysis.core),
        "pattern": analysis.pattern,
        "moments": moments,
        "minutiae": minutiae,
    }
    words = tr("{0}, quality {1}, {2} minutiae, core at {3}").format(
        analysis.pattern, analysis.quality, len(minutiae), fields["core"]
    )
    return "\n".join([words, *(f"  phi{n:<2} {value: .6e}" for n, value in enumerate(moments, 1))]), fields
