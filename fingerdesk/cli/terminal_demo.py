"""The demo where there is no display."""

from fingerdesk.cli.identifying import report_verdict
from fingerdesk.cli.output import progress_bar
from fingerdesk.demo import ENROLLED, VISITORS, demo_name, demo_sample, empty_demo_desk, enroll_demo_people
from fingerdesk.desk.enrollment.draft import IMPRESSIONS_WANTED
from fingerdesk.language import tr
from fingerdesk.model.prints import Finger


def run_demo() -> None:
    print(
        tr("There is no display, so the demo runs here."),
        flush=True,
    )
    with empty_demo_desk() as desk:
        with progress_bar(tr("Enrolling")) as progress:
            event = enroll_demo_people(desk, progress)
        print(tr("Enrolled {0} synthetic people.").format(len(ENROLLED)))
        for number in *ENROLLED[:2], ENROLLED[-1], VISITORS[0]:
            verdict = desk.identify(demo_sample(number, Finger.RIGHT_INDEX, touch=IMPRESSIONS_WANTED), event=event)
            words = tr("A new touch by {0}") if number in ENROLLED else tr("A new touch by {0}, a stranger")
            report_verdict(
                False,
                words.format(demo_name(number)),
                verdict,
                verdict.poll,
                desk.definitions().named(verdict.person) if verdict.person else {},
            )
