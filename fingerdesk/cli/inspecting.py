"""Commands that look at prints, with no registry."""

import math
from typing import TYPE_CHECKING, Annotated

import typer

from fingerdesk.cli.options import DpiOption, ImagesArgument, JsonOption, SizeOption, read_options
from fingerdesk.cli.output import report

if TYPE_CHECKING:
    from fingerdesk.analysis import Analysis

commands = typer.Typer()


@commands.command()
def inspect(
    images: ImagesArgument,
    roi: Annotated[int, typer.Option(min=32, max=320, help="The ROI's side, in pixels at 500 dpi.")] = 128,
    dpi: DpiOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show each image's quality, core, pattern, moments and minutiae. Needs no registry."""
    from pathlib import Path

    from fingerdesk.analysis import analyse
    from fingerdesk.analysis.reading import read_print
    from fingerdesk.model.errors import UnusablePrint
    from fingerdesk.runtime import in_parallel

    def look(image: str) -> tuple[str, dict[str, object]]:
        try:
            return _findings(analyse(read_print(Path(image), read_options(dpi, size))), roi)
        except UnusablePrint as error:
            nothing = dict.fromkeys(["dpi", "core", "pattern", "moments"])
            return f"unusable. {error}", {**nothing, "quality": 0, "minutiae": [], "reason": str(error)}

    refused = False
    for image, (words, fields) in zip(images, in_parallel(look, images), strict=True):
        report(as_json, f"{image}: {words}", image=image, **fields)
        refused |= "reason" in fields
    raise typer.Exit(refused)


def _findings(analysis: "Analysis", roi_size: int) -> tuple[str, dict[str, object]]:
    from fingerdesk.methods.moments import Moments
    from fingerdesk.model.prints import DPI

    def in_image(point: complex) -> list[float]:
        """In the pixels of the file, whatever its resolution."""
        point = (analysis.origin + point) * analysis.print.original_dpi / DPI
        return [round(point.real, 1), round(point.imag, 1)]

    moments = Moments(roi_size).values(analysis).tolist()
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
    words = f"{analysis.pattern}, quality {analysis.quality}, {len(minutiae)} minutiae, core at {fields['core']}"
    return "\n".join([words, *(f"  phi{n:<2} {value: .6e}" for n, value in enumerate(moments, 1))]), fields
