"""The demo where there is no display."""

from fingerdesk.cli.identifying import report_verdict
from fingerdesk.cli.output import progress_bar
from fingerdesk.demo import ENROLLED, VISITORS, demo_name, demo_sample, empty_demo_desk, enroll_demo_people
from fingerdesk.desk.sitting import IMPRESSIONS_WANTED
from fingerdesk.model.prints import Finger


def run_demo() -> None:
    print("There is no display, so the demo runs here. The first run takes longer, to compile the matcher.", flush=True)
    with empty_demo_desk() as desk:
        with progress_bar("Enrolling") as progress:
            enroll_demo_people(desk, progress)
        print(f"Enrolled {len(desk.people())} synthetic people.")
        for number in *ENROLLED[:3], VISITORS[0]:
            verdict = desk.identify(demo_sample(number, Finger.RIGHT_INDEX, touch=IMPRESSIONS_WANTED))
            who = demo_name(number) + ("" if number in ENROLLED else ", a stranger")
            report_verdict(False, f"A new touch by {who}", verdict, verdict.poll)
