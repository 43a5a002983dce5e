"""A throwaway desk of synthetic people."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.enrollment.draft import DEFAULT_FINGERS, IMPRESSIONS_WANTED
from fingerdesk.desk.enrollment.touches import FingerPrints
from fingerdesk.language import tr
from fingerdesk.methods.sample import Sample
from fingerdesk.model.prints import Finger
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press

ENROLLED = range(1, 9)  # the numbers of the people whom the demo starts with
VISITORS = range(9, 13)  # and of those who can come to its reader too


def demo_name(number: int) -> str:
    return tr("Synthetic person {0}").format(number)


def finger_seed(number: int, finger: Finger) -> int:
    return 11 * number + finger


def demo_sample(number: int, finger: Finger, touch: int) -> Sample:
    return Sample.of(press(grow_finger(finger_seed(number, finger)), touch), demo_name(number))


@contextmanager
def empty_demo_desk() -> Iterator[Desk]:
    with (
        TemporaryDirectory(prefix="fingerdesk-demo-") as folder,
        Desk.create(Path(folder, "demo.db"), secrets.token_hex()) as desk,
    ):
        yield desk


def enroll_demo_people(desk: Desk, progress: Progress = no_progress) -> None:
    def prints_of(number: int) -> list[FingerPrints]:
        return [
            FingerPrints(f, [demo_sample(number, f, touch) for touch in range(IMPRESSIONS_WANTED)])
            for f in DEFAULT_FINGERS
        ]

    for number, fingers in zip(
        with_progress(ENROLLED, len(ENROLLED), progress), in_parallel(prints_of, ENROLLED), strict=True
    ):
        desk.enroll(f"D{number:03}", demo_name(number), fingers)
