"""Commands that say who, or what, a print shows."""

import math
from typing import TYPE_CHECKING, Annotated

import typer

from fingerdesk.cli.options import (
    DpiOption,
    IdOption,
    ImagesArgument,
    JsonOption,
    KOption,
    MethodOption,
    RegistryOption,
    SettingsOption,
    SizeOption,
    chosen_method,
    signed_in,
    stated,
)
from fingerdesk.cli.output import progress_bar, report

if TYPE_CHECKING:
    from fingerdesk.analysis import Analysis
    from fingerdesk.desk.verdict import Poll, Verdict

commands = typer.Typer()


@commands.command()
def identify(
    images: ImagesArgument,
    method: MethodOption = "minutiae",
    settings: SettingsOption = None,
    k: KOption = 3,
    together: Annotated[
        bool, typer.Option("--together", help="The images are one person's: each may settle the last.")
    ] = False,
    dpi: DpiOption = None,
    size: SizeOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say whose print each image is."""
    from fingerdesk.desk.sample import Refusal, read_or_refuse
    from fingerdesk.desk.verdict import Verdict
    from fingerdesk.methods import MATCHER
    from fingerdesk.runtime import in_parallel

    voter, refused = chosen_method(method, settings), False
    verdict: Verdict | None = None
    with signed_in(registry) as desk, progress_bar(f"Preparing {method}") as progress:
        for reading in in_parallel(lambda image: read_or_refuse(image, stated(dpi, size)), images):
            if isinstance(reading, Refusal):
                refused, verdict = True, Verdict.unusable(reading.reason)
                poll = verdict.poll
            else:
                verdict = desk.identify(reading, k, verdict if together else None)
                poll = verdict.poll if voter is MATCHER else desk.poll(reading, voter, k, progress)
            report_verdict(as_json, reading.source, verdict, poll)
    raise typer.Exit(refused)


def report_verdict(as_json: bool, image: str, verdict: "Verdict", poll: "Poll") -> None:
    lines = [f"{image}: {verdict.decision}. {verdict.person.label if verdict.person else verdict.reason}"]
    lines += [f"  score {c.score:6.1f}  votes {c.votes}  {c.person.label}" for c in poll.candidates]
    report(
        as_json,
        "\n".join(lines),
        image=image,
        decision=verdict.decision,
        person=verdict.person and verdict.person.id,
        reason=verdict.reason,
        last_visit=verdict.last_visit and verdict.last_visit.time,
        voted=poll.voted and poll.voted.id,
        candidates=[{"person": c.person.id, "votes": c.votes, "score": round(c.score, 3)} for c in poll.candidates],
    )


@commands.command()
def verify(
    image: str,
    person_id: IdOption,
    method: MethodOption = "minutiae",
    settings: SettingsOption = None,
    dpi: DpiOption = None,
    size: SizeOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check that a print is the person's with this ID."""
    from fingerdesk.desk.sample import Refusal, read_or_refuse
    from fingerdesk.desk.verdict import Verdict

    scorer, score = chosen_method(method, settings), None
    with signed_in(registry) as desk:
        reading = read_or_refuse(image, stated(dpi, size))
        if isinstance(reading, Refusal):
            verdict = Verdict.unusable(reading.reason)
        else:
            verdict = desk.verify(reading, person_id)
            score = round(desk.likeness(reading, person_id, scorer), 3)
    words = f"{verdict.decision}. {verdict.reason}" + ("" if score is None else f" Score {score:.1f} by {method}.")
    report(as_json, words, decision=verdict.decision, score=score, reason=verdict.reason)
    raise typer.Exit(verdict.person is None)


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
    from fingerdesk.files.contents import read_print
    from fingerdesk.prints import UnusablePrint
    from fingerdesk.runtime import in_parallel

    def look(image: str) -> tuple[str, dict[str, object]]:
        try:
            return _findings(analyse(read_print(Path(image), stated(dpi, size))), roi)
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
    from fingerdesk.prints import DPI

    def in_image(point: complex) -> list[float]:
        """In the pixels of the file, whatever its resolution."""
        point = (analysis.origin + point) * analysis.print.original_dpi / DPI
        return [round(point.real, 1), round(point.imag, 1)]

    moments = Moments(roi_size).values(analysis).tolist()
    minutiae = [
        dict(zip("xy", in_image(complex(x, y)), strict=True))
        | {
            "angle": round(-math.degrees(angle), 1) % 360,
            "type": "bifurcation" if fork else "ending",
            "confidence": round(sure, 2),
        }
        for x, y, angle, sure, fork in analysis.minutiae.tolist()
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
