"""Says which finger each tip of a slap is."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from fingerdesk.analysis.slaps.tips import Tip
from fingerdesk.files.positions import Slap
from fingerdesk.model.prints import Finger

# Where a hand's tips lie, from left to right, in distances between two fingers; y runs down.
SHAPES = {
    Slap.RIGHT_FOUR: {Finger(2): 0.45j, Finger(3): 1 + 0j, Finger(4): 2 + 0.2j, Finger(5): 3 + 1.05j},
    Slap.LEFT_FOUR: {Finger(10): 1.05j, Finger(9): 1 + 0.2j, Finger(8): 2 + 0j, Finger(7): 3 + 0.45j},
    Slap.THUMBS: {Finger.LEFT_THUMB: 0j, Finger.RIGHT_THUMB: 1 + 0j},
}
FOURS = [SHAPES[Slap.RIGHT_FOUR], SHAPES[Slap.LEFT_FOUR]]
UPRIGHT, ARCH = 0.5, 4  # beside the ridges, the weights of being upright and of fitting a hand
SPACING = 260, 420  # px between two fingers, together and spread
SAME_FINGER = 150  # px sideways, within which one patch is the joint below another
SMUDGE = 0.25  # of the strongest tip's weight
MISFIT, CLEARLY_BETTER = 0.3, 0.12  # in distances between two fingers

Named = list[tuple[Finger, Tip]]


def direction(tips: Sequence[Tip]) -> complex:
    """The turn of a hand. The ridges say roughly where it points, and the patches' long axes more exactly."""
    total = sum(tip.weight for tip in tips)
    by_ridges = sum(tip.weight * tip.turn for tip in tips) / total + UPRIGHT
    axis = sum(tip.weight * _long_axis(tip) for tip in tips) / total + 0.05 * by_ridges**2
    along = complex(np.exp(0.5j * np.angle(axis)))

    def merit(turn: complex) -> float:
        """A hand's tips also lie in an arch, which is plainer than their ridges."""
        row = side_by_side([tip.turned(1 / turn) for tip in tips], 4)
        return (by_ridges / turn).real - (ARCH * _fits(row, FOURS)[0][0] if len(row) > 2 else 0)

    return max(along, -along, key=merit)


def _long_axis(tip: Tip) -> complex:
    """As a doubled angle from the vertical; the rounder the patch, the shorter."""
    offsets = tip.points - tip.centre
    return complex(-(offsets**2).sum() / (np.abs(offsets) ** 2).sum())


def side_by_side(tips: Sequence[Tip], most: int) -> list[Tip]:
    """The strongest tip of each finger of an upright hand, from left to right."""
    kept: list[Tip] = []
    for tip in sorted(tips, key=lambda tip: -tip.weight):
        if len(kept) < most and all(abs((tip.centre - other.centre).real) > SAME_FINGER for other in kept):
            kept.append(tip)
    return sorted(kept, key=lambda tip: tip.centre.real)


def count_fingers(tips: Sequence[Tip]) -> int:
    """Of an upright hand, without smudges."""
    row = side_by_side(tips, len(tips))
    return sum(tip.weight > SMUDGE * max(other.weight for other in row) for tip in row)


def name_fingers(tips: Sequence[Tip], slap: Slap | None, absent: Collection[int] = ()) -> Named:
    """Of an upright hand. Where a finger is missing and the others' places do not tell which, none is named."""
    shapes = [SHAPES[slap]] if slap else FOURS
    present = [{finger: place for finger, place in shape.items() if finger not in absent} for shape in shapes]
    if count_fingers(tips) <= len(present[0]):  # or else a finger that is said to be absent is there
        shapes = present
    tips = side_by_side(tips, len(shapes[0]))
    if not tips:
        return []
    fits = _fits(tips, shapes)
    sure = len(fits) == 1 or (len(tips) > 2 and fits[0][0] < min(MISFIT, fits[1][0] - CLEARLY_BETTER))
    fingers = fits[0][1] if sure else [Finger.UNKNOWN] * len(tips)
    return [(finger, tip) for finger, tip in zip(fingers, tips, strict=True) if not finger or finger not in absent]


def _fits(tips: Sequence[Tip], shapes: Sequence[dict[Finger, complex]]) -> list[tuple[float, tuple[Finger, ...]]]:
    """Each choice of fingers with its misfit, the best first."""
    return sorted(
        (_misfit(tips, [shape[finger] for finger in fingers]), fingers)
        for shape in shapes
        for fingers in combinations(shape, len(tips))
    )


def _misfit(tips: Sequence[Tip], places: Sequence[complex]) -> float:
    seen, usual = (np.array(points) - np.mean(points) for points in ([tip.centre for tip in tips], places))
    spacing = np.clip(np.ptp(seen.real) / max(np.ptp(usual.real), 1), *SPACING)
    return float(np.sqrt(np.mean(np.abs(seen / spacing - usual) ** 2)))
