"""One print laid on the other, as their paired minutiae align them."""

from functools import partial

import numpy as np
from PySide6.QtGui import QTransform

from fingerdesk.analysis.contrast import local_contrast
from fingerdesk.analysis.network import CELL
from fingerdesk.evaluation.comparison import Comparison, points_of
from fingerdesk.gui.widgets import overlays
from fingerdesk.gui.widgets.picture import ZoomView
from fingerdesk.gui.widgets.theme import ACCENT, ORANGE
from fingerdesk.language import tr
from fingerdesk.methods.sample import Sample
from fingerdesk.model.prints import Array
from fingerdesk.reports.marks import lines, minutia_marks

INK_GAIN, DENSEST_INK = 1.6, 170  # of the local contrast, and its opacity of 255


def inked(sample: Sample, colour: str) -> Array:
    """RGBA: the ridges in one colour, on nothing."""
    height, width = sample.picture.shape
    ink = np.clip(-INK_GAIN * local_contrast(sample.picture), 0, 1)
    if sample.analysis:
        ink *= sample.analysis.mask.repeat(CELL, axis=0).repeat(CELL, axis=1)[:height, :width]
    return np.dstack([np.full((height, width, 3), list(bytes.fromhex(colour[1:]))), DENSEST_INK * ink]).astype(np.uint8)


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
        turn, shift = complex(frame.step), frame.corner
        laid = QTransform(turn.real, turn.imag, -turn.imag, turn.real, shift.real, shift.imag)
        ours, theirs = first.minutiae[comparison.pairs[:, 0]], second.minutiae[comparison.pairs[:, 1]]
        self.add_pixels(inked(first, ACCENT))
        self.add_pixels(inked(second, ORANGE)).setTransform(laid)
        marks = minutia_marks(ours)
        marks.addPath(lines(points_of(ours), frame.corner + frame.step * points_of(theirs)))
        scene.addPath(marks, overlays.pen(overlays.POINT_COLOUR, 2))
        self.describe = partial(overlays.readout, first.analysis)
        self.frame(scene.itemsBoundingRect())
