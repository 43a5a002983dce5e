"""One print laid on the other, as their paired minutiae align them."""

from functools import partial

import cv2
import numpy as np

from fingerdesk.analysis.contrast import local_contrast
from fingerdesk.analysis.network import CELL
from fingerdesk.evaluation.comparison import Comparison, points_of
from fingerdesk.gui.widgets.views import overlays
from fingerdesk.gui.widgets.views.picture import ZoomView
from fingerdesk.language import tr
from fingerdesk.methods.frame import Frame
from fingerdesk.methods.pictures import grey
from fingerdesk.methods.sample import Sample
from fingerdesk.model.prints import Array
from fingerdesk.reports.marks import lines, minutia_marks, to_qt

INK_GAIN, DENSEST_INK = 1.6, 0.85  # of the local contrast, and of black


def overlaid(first: Sample, second: Sample, frame: Frame) -> tuple[Array, complex]:
    """RGBA, and where it begins on the first print: its ridges blue, the second's orange, and dark where both lie."""
    laid = (first, Frame()), (second, frame)
    corners = np.array(
        [
            on.on_print(complex(x, y))
            for one, on in laid
            for x in (0, one.picture.shape[1])
            for y in (0, one.picture.shape[0])
        ]
    )
    origin = complex(np.floor(corners.real.min()), np.floor(corners.imag.min()))
    size = int(corners.real.max() - origin.real) + 1, int(corners.imag.max() - origin.imag) + 1
    blue, orange = (cv2.warpAffine(_ink(one), Frame(on.corner - origin, on.step).matrix, size) for one, on in laid)
    return grey(np.dstack([blue, (blue + orange) / 2, orange, np.zeros_like(blue)]), 1, 0), origin


def _ink(sample: Sample) -> Array:
    height, width = sample.picture.shape
    ink = DENSEST_INK * np.clip(-INK_GAIN * local_contrast(sample.picture), 0, 1)
    if sample.analysis:
        ink *= sample.analysis.mask.repeat(CELL, axis=0).repeat(CELL, axis=1)[:height, :width]
    return np.asarray(ink)


class OverlayView(ZoomView):
    def __init__(self) -> None:
        super().__init__(tr("The two prints overlaid"), "")

    def show_comparison(self, comparison: Comparison | None, keep_zoom: bool = False) -> None:
        frame = comparison.alignment if comparison else None
        self.clear(keep_zoom and frame is not None)
        self.hint = (
            tr("Too few minutiae pair to lay one print on the other.") if comparison else tr("Choose two prints.")
        )
        if not (comparison and frame):
            return
        first, second, scene = comparison.probe, comparison.enrolled, self.scene()
        ours, theirs = first.minutiae[comparison.pairs[:, 0]], second.minutiae[comparison.pairs[:, 1]]
        picture, origin = overlaid(first, second, frame)
        self.add_pixels(picture).setPos(to_qt(origin))
        marks = minutia_marks(ours)
        marks.addPath(lines(points_of(ours), frame.corner + frame.step * points_of(theirs)))
        scene.addPath(marks, overlays.pen(overlays.POINT_COLOUR, 2))
        self.describe = partial(overlays.readout, first.analysis)
        self.frame(scene.itemsBoundingRect())
