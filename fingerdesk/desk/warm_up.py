"""Does ahead of time what would slow the first search."""

import numpy as np

from fingerdesk.desk.demo import demo_sample
from fingerdesk.desk.desk import Desk
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery
from fingerdesk.prints import Finger
from fingerdesk.runtime import Progress


def warm_up(desk: Desk, progress: Progress) -> None:
    desk.prepare(progress)
    warm_up_matcher()


def warm_up_matcher() -> None:
    """Load the network, and load or compile the hot loops."""
    template = demo_sample(0, Finger.UNKNOWN, 0).template
    MATCHER.search(template, Gallery.from_templates({0: template}, np.zeros(1, int)))
