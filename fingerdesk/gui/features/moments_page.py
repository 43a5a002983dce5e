"""The twelve moment invariants of the ROI, beside an enrolled person's."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph
from PySide6.QtWidgets import QApplication, QCheckBox

from fingerdesk.analysis import Analysis, analyse
from fingerdesk.desk.inspection import moment_table
from fingerdesk.gui.exchange.exporting import export_table
from fingerdesk.gui.features.live_page import LivePage
from fingerdesk.gui.people.picker import PersonPicker
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import button, column, label, row
from fingerdesk.gui.widgets.picture import Picture
from fingerdesk.gui.widgets.plots import plot
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.widgets.theme import ACCENT, ORANGE, tinted
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.methods.moments.invariants import as_printed, invariants
from fingerdesk.model.prints import Array, Print
from fingerdesk.model.records import Person

NAMES = [f"φ{number}" for number in range(1, 13)]
FLOOR = 30  # values below 10^-FLOOR are drawn as 0


def signed_log(values: Array) -> Array:
    """Keeps sign and order, so a larger value has a longer bar."""
    return np.asarray(np.sign(values) * np.log10(1 + np.abs(values) * 10.0**FLOOR))


class MomentsPage(LivePage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._loading = Lane(workspace.jobs)
        self._enrolled: list[Analysis] = []  # the chosen person's impressions

        self.picker = PersonPicker(workspace)
        self.plot = plot(tr("The twelve moments as bars"), up=tr("Value, on a signed log scale"))
        marks = [
            (sign * (FLOOR + power), f"{'-' if sign < 0 else ''}1e{power}")
            for sign in (1, -1)
            for power in (-20, -10, 0)
        ]
        self.plot.getAxis("left").setTicks([[(0, "0"), *marks]])
        self.plot.setRange(xRange=(-0.6, 11.6), yRange=(-0.8 * FLOOR, FLOOR), padding=0.02)
        self.bars = pyqtgraph.BarGraphItem(
            x=np.arange(12), height=np.zeros(12), width=0.7, brush=ACCENT, pen=pyqtgraph.mkPen(None)
        )
        self.dots = pyqtgraph.ScatterPlotItem(size=8, symbol="d", brush=tinted(ORANGE, 220), pen="w")
        legend = self.plot.addLegend(offset=(-8, 2), colCount=2)
        for item, name in (self.bars, tr("This print")), (self.dots, tr("Enrolled")):
            self.plot.addItem(item)
            legend.addItem(item, name)

        def shown(place: int) -> Callable[[Array], str]:
            return lambda values: "" if np.isnan(values[place]) else f"{values[place]:.6e}"

        columns = {
            tr("Invariant"): lambda values: values[0],
            tr("This print"): shown(1),
            tr("Enrolled, median"): shown(2),
        }
        self.table = Table(tr("The twelve moments' values"), columns, [8, 0, 0])
        self.table.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 44))
        self._roi = Picture(tr("The region of interest"))
        self._roi.setMinimumSize(64, 64)
        self._printed = QCheckBox(tr("As the paper prints them"))
        self._printed.setToolTip(tr("Equations 9.1 to 9.5 of Lafta and Abbas, which change when the finger turns"))
        copy = button(tr("Copy values"), self._copy, "content-copy")
        export = button(tr("Export everyone's…"), self._export, "table-arrow-right")
        choosing = row(label(tr("Compare &with"), of=self.picker), (self.picker, 1), self._printed)
        note = label(tr("Drag the core, or change the ROI size, and the values follow."), "muted", wrap=True)
        side = column((self.table, 4), (self._roi, 1))
        self.setLayout(column(choosing, (row((self.plot, 1), side, spacing=12), 1), row((note, 1), copy, export)))

        self._printed.toggled.connect(self.refresh)
        self.picker.picked.connect(self._load)

    def _load(self, person: Person | None) -> None:
        def take(analyses: list[Analysis]) -> None:
            self._enrolled = analyses
            self.refresh()

        self._loading.forget()
        take([])
        if person:
            prints = (one for one in map(self.workspace.desk.stored, person.impressions) if isinstance(one, Print))
            self._loading.run(
                tr("Reading prints"),
                lambda _: [analysis for analysis in map(analyse, prints) if analysis.pose],
                take,
            )

    def inspect(self, analysis: Analysis) -> None:
        roi, formulas = self.workspace.moments.roi, as_printed if self._printed.isChecked() else invariants
        names = [f"Q{number}" for number in range(1, 13)] if self._printed.isChecked() else NAMES
        self.plot.getAxis("bottom").setTicks([list(enumerate(names))])
        values = formulas(roi(analysis))
        enrolled = np.array([formulas(roi(other)) for other in self._enrolled]).reshape(-1, 12)
        spread = np.linspace(-0.3, 0.3, len(enrolled) + 2)[1:-1, None]
        self.bars.setOpts(height=signed_log(values))
        self.dots.setData((np.arange(12) + spread).ravel(), signed_log(enrolled).ravel())
        medians = np.median(enrolled, axis=0) if len(enrolled) else np.full(12, np.nan)
        self.table.set_rows(list(zip(names, values, medians, strict=True)))
        self._roi.set_pixels(roi(analysis))

    def _copy(self) -> None:
        lines = (
            [name, *(repr(float(value)) for value in values if not np.isnan(value))]
            for name, *values in self.table.rows
        )
        QApplication.clipboard().setText("\n".join("\t".join(line) for line in lines))

    def _export(self) -> None:
        rows = partial(moment_table, self.workspace.desk, self.workspace.moments, self._printed.isChecked())
        export_table(self.workspace, self, "moments.csv", rows)
