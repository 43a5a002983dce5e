"""Which part of a finger its impressions show least."""

from collections.abc import Sequence
from enum import Enum

import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.singularities import cell_centres
from fingerdesk.language import tr, translatable

REACH = 98  # percentile of the skin's distance from the core


class Part(Enum):
    """Left and right are those of the upright image."""

    LEFT = translatable("Lift it, and put it down again leaning a little, to show more of the print's left side.")
    RIGHT = translatable("Lift it, and put it down again leaning a little, to show more of the print's right side.")
    TIP = translatable("Lift it, and put it down again a little steeper, to show more of the tip.")
    PAD = translatable("Lift it, and put it down again flatter, to show more below the middle.")

    def __str__(self) -> str:
        return tr(self.value)


# Each part's direction from the core of an upright finger, and how far (px) an ample print reaches that way.
AMPLE = {Part.LEFT: (-1, 170), Part.RIGHT: (1, 170), Part.TIP: (-1j, 190), Part.PAD: (1j, 150)}


def least_covered(impressions: Sequence[Analysis]) -> Part:
    skins = [
        (cell_centres(one.mask.shape)[one.mask] - one.pose.point) * one.pose.turn.conjugate() for one in impressions
    ]

    def covered(part: Part) -> float:
        way, ample = AMPLE[part]
        return max(float(np.percentile((skin / way).real, REACH)) for skin in skins) / ample

    return min(Part, key=covered)
