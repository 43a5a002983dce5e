"""Says which finger each print on a ten-print card is, by the layout of the FBI's FD-258 and its many copies."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from fingerdesk.analysis.slaps.hands import Named, direction, name_fingers
from fingerdesk.analysis.slaps.tips import Tip
from fingerdesk.files.positions import Slap
from fingerdesk.model.prints import Array, Finger

WIDTH, HEIGHT = 800, 750  # px, of a rolled finger's box: 1.6 by 1.5 inches
SCALES = 0.7, 0.8, 0.9, 1.0, 1.1  # other forms' boxes
ROLLED = np.array([column + 0.5 + (row + 0.5) * 1j for row in range(2) for column in range(5)])  # in boxes
THUMBS = np.array([2.25 + 2.8j, 2.75 + 2.8j])
THUMB_REACH = 0.35  # of a box, from the middle of its own
FEWEST_ROLLED = 5


def name_card(tips: Sequence[Tip]) -> tuple[Named, Named]:
    """The rolled prints and the plain ones, of an upright card. With too few in the boxes, none is named."""
    places = _in_boxes(tips)
    rolled: Named = []
    for finger, box in enumerate(ROLLED, 1):
        inside = [tip for tip, at in zip(tips, places - box, strict=True) if max(abs(at.real), abs(at.imag)) < 0.5]
        rolled += [(Finger(finger), max(inside, key=lambda tip: tip.weight))] if inside else []
    if len(rolled) < FEWEST_ROLLED:
        return [], [(Finger.UNKNOWN, tip) for tip in tips]

    below = [(tip, at.real) for tip, at in zip(tips, places, strict=True) if 2.1 < at.imag < 3.6]
    plain: Named = []
    for finger, box in zip((Finger.LEFT_THUMB, Finger.RIGHT_THUMB), THUMBS.real, strict=True):
        if near := [one for one in below if abs(one[1] - box) < THUMB_REACH]:
            below.remove(thumb := max(near, key=lambda one: one[0].weight * (0.6 - abs(one[1] - box))))
            plain.append((finger, thumb[0]))
    for slap, left, right in (Slap.LEFT_FOUR, -0.3, 2.1), (Slap.RIGHT_FOUR, 2.9, 5.3):
        if hand := [tip for tip, x in below if left < x < right]:
            turn = direction(hand)
            named = name_fingers([tip.turned(1 / turn) for tip in hand], slap)
            plain += [(finger, tip.turned(turn)) for finger, tip in named]
    return rolled, plain


def _in_boxes(tips: Sequence[Tip]) -> Array:
    """The tips' places on the form that puts the heaviest prints nearest the middles of its boxes."""
    centres, weights = np.array([tip.centre for tip in tips]), np.array([tip.weight for tip in tips])

    def fit(places: Array) -> float:
        nearness = weights * np.exp(-((np.abs(places - np.append(ROLLED, THUMBS)[:, None]) / 0.4) ** 2))
        return float(nearness.max(axis=1).sum())

    scaled = [(centres.real / WIDTH + 1j * centres.imag / HEIGHT) / scale for scale in SCALES]
    heaviest = np.argsort(-weights)[: len(ROLLED)]
    best = max((places - places[one] + box for places, one, box in product(scaled, heaviest, ROLLED)), key=fit)
    steps = np.linspace(-0.2, 0.2, 9)
    return np.asarray(max((best + complex(x, y) for x, y in product(steps, steps)), key=fit))
