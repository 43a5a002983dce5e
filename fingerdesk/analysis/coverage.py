"""How to lay a finger next, so that its impressions cover it."""

from collections.abc import Iterable, Sequence
from enum import Enum

import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.advice import Advice, advise
from fingerdesk.analysis.singularities import cell_centres
from fingerdesk.language import tr, translatable

REACH = 98  # percentile of the skin's distance from the core
PLACING = Advice.MOVE_UP, Advice.MOVE_DOWN, Advice.MOVE_LEFT, Advice.MOVE_RIGHT, Advice.PRESS_HARDER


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


def guidance(impressions: Sequence[Analysis]) -> str:
    """After the last of these. Advice on placing the finger comes first, and no part is asked for twice in a round."""
    words, unasked = "", list(Part)
    for count, last in enumerate(impressions, 1):
        if (advice := advise(last)) in PLACING:
            words = f"{tr('Lift it, and put it down again.')} {advice}"
        else:
            part = least_covered(impressions[:count], unasked)
            words, unasked = str(part), [one for one in unasked if one is not part] or list(Part)
    return words


def least_covered(impressions: Sequence[Analysis], parts: Iterable[Part] = Part) -> Part:
    skins = [
        (cell_centres(one.mask.shape)[one.mask] - one.pose.point) * one.pose.turn.conjugate() for one in impressions
    ]

    def covered(part: Part) -> float:
        way, ample = AMPLE[part]
        return max(float(np.percentile((skin / way).real, REACH)) for skin in skins) / ample

    return min(parts, key=covered)
