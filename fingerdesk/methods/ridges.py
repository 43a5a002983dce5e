"""The steps from a print to its minutiae, as pictures for the inspector."""

import cv2
import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.contrast import local_contrast
from fingerdesk.analysis.network import CELL
from fingerdesk.language import tr
from fingerdesk.methods.frame import Frame
from fingerdesk.methods.method import Stage
from fingerdesk.methods.pictures import grey, orientation_colours
from fingerdesk.model.prints import Array


def thinned_ridges(analysis: Analysis) -> Array:
    """True along the middle of each ridge, a value a pixel."""
    from skimage.morphology import skeletonize  # slow to import

    ridges = cv2.resize(_on_skin(analysis), None, fx=CELL / 2, fy=CELL / 2, interpolation=cv2.INTER_CUBIC)
    height, width = analysis.pixels.shape
    return np.asarray(skeletonize(ridges[:height, :width] > 0))  # type: ignore[no-untyped-call]


def ridge_stages(analysis: Analysis) -> list[Stage]:
    maps, skin, cells = analysis.maps, analysis.mask, Frame.of_cells(CELL)
    return [
        Stage(tr("Local contrast"), grey(local_contrast(analysis.pixels), -1.5, 1.5), frame=Frame()),
        Stage(tr("Ridge flow"), orientation_colours(maps.orientation * skin), frame=cells),
        Stage(tr("Cleaned ridges"), grey(_on_skin(analysis), 1, -1), frame=Frame.of_cells(CELL / 2)),
        Stage(tr("Thinned ridges"), grey(~thinned_ridges(analysis)), frame=Frame()),
        Stage(tr("Chance of a minutia"), grey(maps.heat * skin, 1, 0), frame=cells),
    ]


def _on_skin(analysis: Analysis) -> Array:
    return np.where(analysis.mask.repeat(2, axis=0).repeat(2, axis=1), analysis.maps.ridges, -1).astype(np.float32)
