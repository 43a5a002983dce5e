"""An evaluation's four plots, a line a method."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from fingerdesk.evaluation.accuracy import DEEPEST_RANK, Evaluation, voted_right
from fingerdesk.gui.widgets.plots import plot
from fingerdesk.gui.widgets.theme import ACCENT, ORANGE, SERIES, tinted
from fingerdesk.language import tr
from fingerdesk.model.prints import Array

DASHES = [
    Qt.PenStyle.SolidLine,
    Qt.PenStyle.DashLine,
    Qt.PenStyle.DotLine,
    Qt.PenStyle.DashDotLine,
    Qt.PenStyle.DashDotDotLine,
]
FLOOR = 1e-3  # per cent; a rate of zero is drawn here
RANKS = list(range(1, DEEPEST_RANK + 1))


def _log_per_cent(shares: Array) -> Array:
    return np.asarray(np.log10(np.maximum(100 * shares, FLOOR)))


class Curves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Plots of the evaluation"))
        self.det = plot(tr("DET curve"), tr("False matches, %"), tr("Mates missed, %"))
        self.ranks = plot(tr("Rank curve"), tr("Rank"), tr("Found, %"))
        self.histogram = plot(tr("Score histograms"), tr("Score"), tr("Pairs, %"))
        self.by_k = plot(tr("Accuracy against k"), "k", tr("Voted right, %"))
        for side in "bottom", "left":
            self.det.getAxis(side).setTicks([[(-3, "0"), *((power, f"{10.0**power:g}") for power in range(-2, 3))]])
        self.det.setRange(xRange=(-3, 2), yRange=(-3, 2))
        for chart in self.ranks, self.by_k:
            chart.setYRange(0, 100, padding=0.06)
            chart.getAxis("bottom").setTicks([[(rank, str(rank)) for rank in RANKS]])
        self.ranks.addLegend(offset=(-4, -4), colCount=3, verSpacing=-6)
        self.histogram.addLegend(offset=(-4, 2), verSpacing=-6)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, chart in enumerate([self.det, self.ranks, self.histogram, self.by_k]):
            grid.addWidget(chart, *divmod(place, 2))

    def show_all(self, evaluations: Sequence[Evaluation]) -> None:
        for chart in self.det, self.ranks, self.by_k:
            chart.clear()
        for evaluation, colour, dashes in zip(evaluations, SERIES, DASHES, strict=False):
            pen, curve = pyqtgraph.mkPen(colour, width=2, style=dashes), evaluation.curve
            corners = np.unique(np.round([_log_per_cent(curve.false_matches), -_log_per_cent(curve.misses)], 2), axis=1)
            self.det.plot(corners[0], -corners[1], pen=pen)
            if evaluation.rankings:
                self.ranks.plot(
                    RANKS, [evaluation.within_rank(rank) for rank in RANKS], pen=pen, name=evaluation.method
                )
                self.by_k.plot(RANKS, [voted_right(evaluation.rankings, evaluation.fingers, k) for k in RANKS], pen=pen)

    def show_scores(self, evaluation: Evaluation) -> None:
        self.histogram.clear()
        self.histogram.getAxis("bottom").setLabel(tr("Score by {0}").format(evaluation.method))
        edges = np.histogram_bin_edges(np.concatenate(evaluation.pairs), 50)
        for scores, colour, dashes, name in zip(
            evaluation.pairs, (ACCENT, ORANGE), DASHES, (tr("Mates"), tr("Strangers")), strict=False
        ):
            shares = 100 * np.histogram(scores, edges)[0] / len(scores)
            pen = pyqtgraph.mkPen(colour, width=1.5, style=dashes)
            self.histogram.plot(
                edges, shares, stepMode="center", fillLevel=0, brush=tinted(colour, 70), pen=pen, name=name
            )
