"""The enrolled impressions in moment space, with the probe and its k neighbours."""

from functools import partial

import numpy as np
import pyqtgraph
from PySide6.QtWidgets import QSpinBox

from fingerdesk.analysis import Analysis
from fingerdesk.desk.inspection import explanation
from fingerdesk.gui.bench import Bench, Source
from fingerdesk.gui.features.live_page import LivePage
from fingerdesk.gui.widgets.parts import column, label
from fingerdesk.gui.widgets.theme import ACCENT, GREY, ORANGE, tinted
from fingerdesk.gui.widgets.views.plots import Plot
from fingerdesk.language import tr
from fingerdesk.methods.moments.explaining import Explanation, Points


class SpacePage(LivePage):
    def __init__(self, bench: Bench, k: QSpinBox) -> None:
        super().__init__(bench)
        self._k, self._searching = k, self.follower()
        self._points = Points(*np.zeros((3, 0)))
        self.plot = Plot(tr("Moment space"), tr("First principal axis"), tr("Second principal axis"))
        self.plot.setMouseEnabled(True, True)
        self._lines = self.plot.plot(pen=pyqtgraph.mkPen(ORANGE, width=1), connect="pairs")
        dots = pyqtgraph.ScatterPlotItem
        self.others = self.plot.add(dots(size=7, brush=tinted(GREY, 150), pen=None), tr("Enrolled"))
        self.neighbours = self.plot.add(dots(size=13, symbol="d", brush=ORANGE, pen="w"), tr("Nearest"))
        self.probe = self.plot.add(dots(size=20, symbol="star", brush=ACCENT, pen="w"), tr("This print"))
        self._caption = label(role="muted", wrap=True)
        self.setLayout(column((self.plot, 1), self._caption))
        self.plot.describe = self._describe
        self.plot.clicked.connect(self._open)
        k.valueChanged.connect(self.refresh)

    def inspect(self, analysis: Analysis) -> None:
        search = partial(explanation, self.enrolled.desk, analysis, self.bench.moments, self._k.value(), None)
        self._searching.run(tr("Preparing moments"), search, self._show)

    def _show(self, found: Explanation | None) -> None:
        self._caption.clear()
        if not found or not len(found.shares):
            self._points = Points(*np.zeros((3, 0)))
            self.plot.set_hint(tr("Enroll someone, and their impressions appear here."))
            return
        self.plot.set_hint("")
        self._points = Points(*map(np.append, found.neighbours, found.enrolled))
        probe, nearest = np.array([found.probe]), found.neighbours.places
        for item, points in (
            (self.others, found.enrolled.places),
            (self.probe, probe),
            (self.neighbours, nearest),
            (self._lines, np.column_stack([probe.repeat(len(nearest)), nearest]).ravel()),
        ):
            item.setData(points.real, points.imag)
        words = tr(
            "Nearest first: {0}. The plot shows two axes; distances use them all. Click a point to open its print."
        )
        self._caption.setText(words.format(", ".join(map(self.enrolled.name, found.neighbours.persons.tolist()))))

    def _source_at(self, place: complex) -> Source | None:
        row = self.plot.nearest(self._points.places, place)
        return None if row is None else self.enrolled.source(self._points.persons[row], self._points.impressions[row])

    def _describe(self, place: complex) -> str:
        source = self._source_at(place)
        return f"{source.title}\n{place.real:+.1f}, {place.imag:+.1f}" if source else ""

    def _open(self, place: complex) -> None:
        """Beside the print on show, not in its place: an enrolled print must never count as a touch."""
        if (source := self._source_at(place)) and self.bench.sample:
            self.bench.comparison_wanted.emit(Source.of_sample(self.bench.sample), source)
