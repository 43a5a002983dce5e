"""Commands that say who, or what, a print shows."""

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
    read_options,
    signed_in,
)
from fingerdesk.cli.output import progress_bar, report

if TYPE_CHECKING:
    from fingerdesk.desk.verdict import CandidateList, Verdict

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
    from fingerdesk.desk.verdict import Verdict
    from fingerdesk.methods import MATCHER
    from fingerdesk.methods.sample import Refusal, read_or_refuse
    from fingerdesk.runtime import in_parallel

    voter, refused = chosen_method(method, settings), False
    verdict: Verdict | None = None
    with signed_in(registry) as desk, progress_bar(f"Preparing {method}") as progress:
        for reading in in_parallel(lambda image: read_or_refuse(image, read_options(dpi, size)), images):
            if isinstance(reading, Refusal):
                refused, verdict = True, Verdict.unusable(reading.reason)
                poll = verdict.poll
            else:
                verdict = desk.identify(reading, k, verdict if together else None)
                poll = verdict.poll if voter is MATCHER else desk.poll(reading, voter, k, progress)
            report_verdict(as_json, reading.source, verdict, poll)
    raise typer.Exit(refused)


def report_verdict(as_json: bool, image: str, verdict: "Verdict", poll: "CandidateList") -> None:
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
    from fingerdesk.desk.verdict import Verdict
    from fingerdesk.methods.sample import Refusal, read_or_refuse

    scorer, score = chosen_method(method, settings), None
    with signed_in(registry) as desk:
        reading = read_or_refuse(image, read_options(dpi, size))
        if isinstance(reading, Refusal):
            verdict = Verdict.unusable(reading.reason)
        else:
            verdict = desk.verify(reading, person_id)
            score = round(desk.score(reading, person_id, scorer), 3)
    words = f"{verdict.decision}. {verdict.reason}" + ("" if score is None else f" Score {score:.1f} by {method}.")
    report(as_json, words, decision=verdict.decision, score=score, reason=verdict.reason)
    raise typer.Exit(verdict.person is None)
