"""Henry's class of a print, from its singular points and the flow beneath its core."""

import numpy as np

from fingerdesk.analysis.pose import Pose
from fingerdesk.analysis.singularities import Singularities, cell_centres
from fingerdesk.prints import Array, Pattern

TENT_WIDTH = 22.0  # px; a delta this nearly below the core makes a tented arch
LOOP_BODY = 70j  # px below the core, where a loop's slant shows
LOOP_BODY_RADIUS = 50.0


def classify(flow: Array, mask: Array, singularities: Singularities, pose: Pose) -> Pattern:
    if len(singularities.cores) == 2 or len(singularities.deltas) == 2:
        return Pattern.WHORL
    if not singularities.cores:
        return Pattern.ARCH
    if singularities.deltas:
        side = ((singularities.deltas[0] - pose.point) / pose.turn).real
        if abs(side) < TENT_WIDTH:
            return Pattern.TENTED_ARCH
    else:
        upright = (cell_centres(flow.shape) - pose.point) / pose.turn
        weights = mask * np.exp(-((np.abs(upright - LOOP_BODY) / LOOP_BODY_RADIUS) ** 2))
        side = -((flow * weights).sum() / pose.turn**2).imag
    return Pattern.LEFT_LOOP if side > 0 else Pattern.RIGHT_LOOP
