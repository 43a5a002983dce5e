"""Commands that say who, or what, a print shows."""

from collections.abc import Mapping
from itertools import tee
from typing import TYPE_CHECKING, Annotated

import typer

from fingerdesk.cli.options import (
    AdmitOption,
    DpiOption,
    EventOption,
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
from fingerdesk.cli.output import complain, progress_bar, report, ruling_words
from fingerdesk.desk.replies import identification_reply, verification_reply
from fingerdesk.language import tr

if TYPE_CHECKING:
    from fingerdesk.desk.desk import Desk
    from fingerdesk.model.verdict import CandidateList, Verdict

commands = typer.Typer()

VisitOption = Annotated[
    bool, typer.Option("--visit/--no-visit", help="Record a match as a visit. The search is audited either way.")
]


@commands.command()
def identify(
    images: ImagesArgument,
    method: MethodOption = "minutiae",
    settings: SettingsOption = None,
    k: KOption = 3,
    together: Annotated[
        bool, typer.Option("--together", help="The images are one person's: each may settle the last.")
    ] = False,
    visit: VisitOption = True,
    event: EventOption = None,
    override: AdmitOption = None,
    dpi: DpiOption = None,
    size: SizeOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say whose print, slap or card each image is."""
    from fingerdesk.desk.events.admitting import PurposeOptions
    from fingerdesk.desk.exchange.fingers import read_probe
    from fingerdesk.desk.identification.searching import deciding_finger
    from fingerdesk.methods import MATCHER
    from fingerdesk.methods.sample import Refusal, Sample
    from fingerdesk.model.verdict import Decision, Verdict
    from fingerdesk.runtime import in_parallel

    purpose = PurposeOptions(visit=visit, event=event, override=override)
    voter, refused = chosen_method(method, settings), False
    with signed_in(registry) as desk, progress_bar(tr("Preparing {0}").format(method)) as progress:
        _warn_if_outdated(desk)
        readings, searched = tee(in_parallel(lambda image: read_probe(image, read_options(dpi, size)), images))
        samples = (reading for reading in searched if isinstance(reading, Sample))
        verdicts = (
            desk.identify_together(samples, k, **purpose)
            if together
            else (desk.identify(sample, k, **purpose) for sample in samples)
        )
        for reading in readings:
            if isinstance(reading, Refusal):
                verdict = Verdict.unusable(reading.code, reading.reason)
                poll = verdict.poll
            else:
                verdict = next(verdicts)
                poll = (
                    verdict.poll
                    if voter is MATCHER
                    else desk.poll(deciding_finger(reading, verdict), voter, k, progress)
                )
            refused |= verdict.decision is Decision.UNUSABLE
            shown = desk.definitions().named(verdict.person, only_shown=True) if verdict.person else {}
            report_verdict(as_json, reading.source, verdict, poll, shown)
    raise typer.Exit(refused)


def report_verdict(
    as_json: bool, image: str, verdict: "Verdict", poll: "CandidateList", shown: Mapping[str, str]
) -> None:
    about = ", ".join(f"{name}: {value}" for name, value in shown.items())
    lines = [f"{image}: {verdict.decision}. {verdict.person.label if verdict.person else verdict.reason}"]
    lines += [f"  {words}" for words in (about, ruling_words(verdict.ruling)) if words]
    lines += [tr("  score {0:6.1f}  votes {1}  {2}").format(c.score, c.votes, c.person.label) for c in poll.candidates]
    _warn_if_unrecorded(verdict)
    report(as_json, "\n".join(lines), **identification_reply(image, verdict, poll, shown))


def _warn_if_outdated(desk: "Desk") -> None:
    """The window and the server renew them by themselves, but a command is over too soon."""
    if count := desk.outdated_templates():
        words = tr(
            "Templates of an earlier release remain: {0:,}. An administrator renews them with 'fingerdesk rebuild'."
        )
        complain(words.format(count))


def _warn_if_unrecorded(verdict: "Verdict") -> None:
    if verdict.unrecorded:
        complain(verdict.unrecorded_words)


@commands.command()
def verify(
    image: str,
    person_id: IdOption,
    method: MethodOption = "minutiae",
    settings: SettingsOption = None,
    visit: VisitOption = True,
    event: EventOption = None,
    override: AdmitOption = None,
    dpi: DpiOption = None,
    size: SizeOption = None,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check that a print is the person's with this ID."""
    from fingerdesk.desk.exchange.fingers import read_probe
    from fingerdesk.methods import MATCHER
    from fingerdesk.methods.sample import Refusal
    from fingerdesk.model.verdict import Verdict

    scorer, theirs = chosen_method(method, settings), None
    with signed_in(registry) as desk:
        _warn_if_outdated(desk)
        reading = read_probe(image, read_options(dpi, size))
        if isinstance(reading, Refusal):
            verdict = Verdict.unusable(reading.code, reading.reason)
        else:
            theirs = None if scorer is MATCHER else desk.score(reading, person_id, scorer)
            verdict = desk.verify(reading, person_id, visit=visit, event=event, override=override)
    reply = verification_reply(verdict, theirs)
    words = f"{verdict.decision}. {verdict.reason}" + (
        "" if reply["score"] is None else " " + tr("Score {0:.1f} by {1}.").format(reply["score"], method)
    )
    _warn_if_unrecorded(verdict)
    report(as_json, f"{words} {ruling_words(verdict.ruling)}".strip(), **reply)
    raise typer.Exit(verdict.person is None)
