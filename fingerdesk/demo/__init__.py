"""A throwaway desk of synthetic people."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fingerdesk.demo.avatars import avatar
from fingerdesk.desk.desk import Desk
from fingerdesk.desk.enrollment.draft import DEFAULT_FINGERS, IMPRESSIONS_WANTED
from fingerdesk.desk.enrollment.touches import FingerPrints
from fingerdesk.language import tr
from fingerdesk.methods.sample import Sample
from fingerdesk.model.events import Event, Rule
from fingerdesk.model.prints import Finger
from fingerdesk.runtime import Progress, in_parallel, no_progress, with_progress
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press

ENROLLED = range(1, 9)  # the numbers of the people whom the demo starts with
VISITORS = range(9, 13)  # and of those who can come to its reader too
VILLAGES = "A", "B"
COLLECTED = (3,)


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


def enroll_demo_people(desk: Desk, progress: Progress = no_progress) -> Event:
    """Two to a household, the last from another village. Returns their event, which is under way."""

    def prints_of(number: int) -> list[FingerPrints]:
        return [
            FingerPrints(f, [demo_sample(number, f, touch) for touch in range(IMPRESSIONS_WANTED)])
            for f in DEFAULT_FINGERS
        ]

    village, household = tr("Village"), tr("Household")
    for number, fingers in zip(
        with_progress(ENROLLED, len(ENROLLED), progress), in_parallel(prints_of, ENROLLED), strict=True
    ):
        fields = {village: VILLAGES[number == ENROLLED[-1]], household: f"H{(number + 1) // 2}"}
        desk.enroll(f"D{number:03}", demo_name(number), fingers, fields=fields, photo=avatar(number))
    for name in village, household:
        desk.fields.set(name, shown=True)
    event = desk.events.add(tr("Rice distribution"), Rule.ONCE, {village: VILLAGES[:1]}, household)
    for number in COLLECTED:
        desk.identify(demo_sample(number, Finger.RIGHT_INDEX, IMPRESSIONS_WANTED + 1), event=event)
    return event
