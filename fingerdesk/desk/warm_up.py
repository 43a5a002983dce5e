"""Does ahead of time what would slow the first search."""

from fingerdesk.desk.desk import Desk
from fingerdesk.methods import MATCHER
from fingerdesk.methods.sample import Sample
from fingerdesk.runtime import Progress
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press


def warm_up(desk: Desk, progress: Progress) -> None:
    warm_up_matcher()  # first, since the window is reading the people meanwhile
    desk.prepare(progress)


def warm_up_matcher() -> None:
    """Load the network, and load or compile the hot loops."""
    Sample.of(press(grow_finger(0), 0))
    MATCHER.warm_up()
