"""Henry's class of a print, from its singular points and the flow beneath its core."""

import numpy as np

from fingerdesk.analysis.network import CELL
from fingerdesk.analysis.pose import Pose
from fingerdesk.analysis.singularities import Singularities, cell_centres
from fingerdesk.model.prints import Array, Pattern

TENT_WIDTH = 22.0  # px; a delta this nearly below the core makes a tented arch
LOOP_BODY = 70j  # px below the core, where a loop's slant shows
LOOP_BODY_RADIUS = 50.0
PATTERN_RADIUS, ARCH_RADIUS = 70.0, 100.0  # px round the core; the top of any pattern looks like an arch
LEAST_SEEN = 0.9  # of that disc; with less, a core or delta may lie outside the print


def classify(orientation: Array, mask: Array, singularities: Singularities, pose: Pose) -> Pattern:
    if len(singularities.cores) == 2 or len(singularities.deltas) == 2:
        return Pattern.WHORL
    if not singularities.cores:
        return Pattern.ARCH
    if singularities.deltas:
        side = ((singularities.deltas[0] - pose.point) / pose.turn).real
        if abs(side) < TENT_WIDTH:
            return Pattern.TENTED_ARCH
    else:
        upright = (cell_centres(orientation.shape) - pose.point) / pose.turn
        weights = mask * np.exp(-((np.abs(upright - LOOP_BODY) / LOOP_BODY_RADIUS) ** 2))
        side = -((orientation * weights).sum() / pose.turn**2).imag
    return Pattern.LEFT_LOOP if side > 0 else Pattern.RIGHT_LOOP


def plausible_patterns(pattern: Pattern, mask: Array, pose: Pose) -> set[Pattern]:
    """The classes that other impressions of this finger may be given."""
    radius = ARCH_RADIUS if pattern is Pattern.ARCH else PATTERN_RADIUS
    around = np.abs(cell_centres(mask.shape) - pose.point) < radius
    if (mask & around).sum() * CELL**2 < LEAST_SEEN * np.pi * radius**2:
        return set(Pattern)
    return set(Pattern) - {Pattern.WHORL} if pattern is Pattern.TENTED_ARCH else {pattern}
