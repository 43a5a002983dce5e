"""Does ahead of time what would slow the first search."""

import numpy as np

from fingerdesk.desk.desk import Desk
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.sample import Sample
from fingerdesk.runtime import Progress
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press


def warm_up(desk: Desk, progress: Progress) -> None:
    desk.prepare(progress)
    warm_up_matcher()


def warm_up_matcher() -> None:
    """Load the network, and load or compile the hot loops."""
    template = Sample.of(press(grow_finger(0), 0)).template
    MATCHER.search(template, Gallery.from_templates({0: template}, np.zeros(1, int)))
