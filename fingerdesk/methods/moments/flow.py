"""The ridge-flow picture: a disc round the core, shaded by the ridges' direction and spacing.

Direction is measured from the line to the core. Turning the finger then turns the picture and changes none of its
values, so its invariants stay invariant. Pressure and ink, which rule the raw grey, do not enter it.
"""

import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.network import CELL
from fingerdesk.analysis.singularities import smooth
from fingerdesk.methods.upright import stand_up
from fingerdesk.model.prints import Array

SAMPLES = 48  # across the disc, whatever its size
USUAL_PERIOD = 9.0  # px from ridge to ridge
RINGS = 4  # radii, from the core to the rim, at which each measure has a weight
RIM = 0.3  # of the radius, over which the picture fades to 0
BLURS = 3.0, 12.0, 48.0  # px; where the finer finds no ridges, the coarser fills in
COARSER_SHARE = 0.05  # what each blur counts for, against the one before
SPACING_GAIN, WIDEST_SPACING = 3.0, 1.0  # they put the log of the period on the scale of the other two measures

_STEPS = (2 * np.arange(SAMPLES) + 1) / SAMPLES - 1
PLACES = _STEPS + 1j * _STEPS[:, None]  # in radii from the core
DISC = np.clip((1 - np.abs(PLACES)) / RIM, 0, 1)
RING_SHARES = np.maximum(1 - np.abs(np.abs(PLACES) * (RINGS - 1) - np.arange(RINGS)[:, None, None]), 0)


def flow_measures(analysis: Analysis, diameter: float) -> Array:
    """Of shape (3, SAMPLES, SAMPLES), from -1 to 1: how radial the ridges are, how spiral, and how widely spaced."""
    orientation = analysis.maps.orientation
    flow = analysis.mask * orientation * np.abs(orientation)  # unclear ridges count for little
    spacing = np.abs(flow) * np.log(analysis.maps.period / USUAL_PERIOD)
    planes = np.dstack([flow.real, flow.imag, spacing, np.abs(flow)]).astype(np.float32)
    seen = stand_up(planes, analysis.core, 1, diameter, SAMPLES, CELL)

    def filled(values: Array) -> Array:
        scale = CELL * SAMPLES / diameter  # `smooth` takes a sample for a cell
        return np.sum([COARSER_SHARE**n * smooth(values, scale * blur) for n, blur in enumerate(BLURS)], axis=0)  # type: ignore[no-any-return]

    weight = filled(seen[..., 3]).real + 1e-7
    from_radius = filled((seen[..., 0] + 1j * seen[..., 1]) * (PLACES.conj() / np.abs(PLACES)) ** 2) / weight
    from_radius /= np.maximum(np.abs(from_radius), 0.5)
    widths = np.clip(SPACING_GAIN * filled(seen[..., 2]).real / weight, -WIDEST_SPACING, WIDEST_SPACING)
    return np.stack([from_radius.real, from_radius.imag, widths])


def flow_picture(measures: Array, weights: Array) -> Array:
    """From 0 to 2. `weights` has the shape (3, RINGS); `measures` may have further axes in front."""
    shading = np.einsum("...myx,myx->...yx", measures, np.tensordot(weights, RING_SHARES, 1))
    return np.asarray(DISC * np.clip(1 + shading, 0, 2))
