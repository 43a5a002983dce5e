"""The enrolled impressions in moment space, with the probe and its k neighbours."""

import numpy as np
import pyqtgraph

from fingerdesk.analysis import Analysis
from fingerdesk.desk.inspection import MomentMap, moment_map
from fingerdesk.gui.features.live_page import LivePage
from fingerdesk.gui.widgets.labels import person_name
from fingerdesk.gui.widgets.parts import STRETCH, chooser, column, label, number, row, switch
from fingerdesk.gui.widgets.plots import plot
from fingerdesk.gui.widgets.theme import ACCENT, GREY, ORANGE, tinted
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.methods.vote import DEFAULT_K


class SpacePage(LivePage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._k = number(DEFAULT_K, 1, 25)
        count = chooser(tr("Invariants"), {tr("All twelve"): 12, tr("Hu's seven"): 7})
        within_class = switch(
            tr("Search the print's class only"), True, lambda on: workspace.set_moments(within_class=on)
        )
        self.plot = plot(tr("Moment space"), tr("First principal axis"), tr("Second principal axis"))
        self.plot.setMouseEnabled(True, True)
        self._lines = self.plot.plot(pen=pyqtgraph.mkPen(ORANGE, width=1), connect="pairs")
        self.enrolled = pyqtgraph.ScatterPlotItem(size=6, brush=tinted(GREY, 130), pen=None)
        self.neighbours = pyqtgraph.ScatterPlotItem(size=13, symbol="d", brush=ORANGE, pen="w")
        self.probe = pyqtgraph.ScatterPlotItem(size=20, symbol="star", brush=ACCENT, pen="w")
        legend = self.plot.addLegend(offset=(-8, 2), colCount=3)
        for item, name in (
            (self.enrolled, tr("Enrolled")),
            (self.neighbours, tr("Nearest")),
            (self.probe, tr("This print")),
        ):
            self.plot.addItem(item)
            legend.addItem(item, name)
        self._caption = label(role="muted", wrap=True)
        controls = row(
            label(tr("&Invariants"), of=count),
            count,
            label(tr("&Neighbours"), of=self._k),
            self._k,
            within_class,
            STRETCH,
        )
        self.setLayout(column(controls, (self.plot, 1), self._caption))
        self._k.valueChanged.connect(self.refresh)
        count.currentIndexChanged.connect(lambda: workspace.set_moments(count=count.currentData()))

    def inspect(self, analysis: Analysis) -> None:
        desk, method, k = self.workspace.desk, self.workspace.moments, self._k.value()
        self.lane.run(
            tr("Preparing moments"), lambda progress: moment_map(desk, analysis, method, k, progress), self._show
        )

    def _show(self, found: MomentMap | None) -> None:
        enrolled, probe, nearest = (
            (found.enrolled, np.array([found.probe]), found.neighbours) if found else np.zeros((3, 0))
        )
        spokes = np.column_stack([probe.repeat(len(nearest)), nearest]).ravel()
        for item, points in (
            (self.enrolled, enrolled),
            (self.probe, probe),
            (self.neighbours, nearest),
            (self._lines, spokes),
        ):
            item.setData(points.real, points.imag)
        if found:
            names = ", ".join(person_name(person) for person in map(self.workspace.person, found.persons) if person)
            self._caption.setText(
                tr("Nearest first: {0}. The plot shows two axes; distances use them all.").format(names)
            )
        else:
            self._caption.setText(tr("Enroll someone, and their impressions appear here."))
