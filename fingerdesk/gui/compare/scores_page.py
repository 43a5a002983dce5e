"""Every method's score for two prints, and their two sets of moments."""

from operator import itemgetter

import numpy as np
from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from fingerdesk.evaluation.comparison import Comparison
from fingerdesk.files.contents import NO_IMAGE
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.features.moment_plots import NAMES, LogPlot, StandardPlot
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import column, framed, label, row
from fingerdesk.gui.widgets.tables import Number, Table
from fingerdesk.language import tr
from fingerdesk.methods import METHODS
from fingerdesk.methods.method import titled
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.moments.explaining import typical_band
from fingerdesk.model.prints import Array


class ScoresPage(QWidget):
    def __init__(self, bench: Bench, comparison: Comparison | None, compared: SignalInstance) -> None:
        super().__init__()
        self._bench, self._lane = bench, Lane(bench.jobs)
        self._comparison = comparison
        first, second, waiting = tr("First print"), tr("Second print"), tr("Choose two prints.")
        self.scores = Table(
            tr("Every method's score"),
            {tr("Method"): itemgetter(0), tr("Score"): itemgetter(1)},
            [0, 12],
            waiting,
            private=False,
        )
        self.scores.fit_rows(len(METHODS))
        columns = {heading: itemgetter(place) for place, heading in enumerate((tr("Invariant"), first, second))}
        self.values = Table(tr("The two sets of moments"), columns, [7, 0, 0], private=False)
        self._standard, self._logs = StandardPlot(first, second, typical=True), LogPlot(first, second)
        note = label(tr("Each method has a scale of its own. Only minutiae decides."), "muted", wrap=True)
        left = column(row((self.scores, 2), (note, 1)), (self._standard, 1), (self._logs, 1))
        right = framed(column(self.values))
        right.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 38))
        self.setLayout(row((left, 1), right))
        compared.connect(self._take)
        bench.print_changed.connect(self._refresh)

    def _take(self, comparison: Comparison | None) -> None:
        self._comparison = comparison
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        def work(_: object) -> tuple[dict[str, float | None], Array]:
            assert comparison
            analyses = comparison.probe.analysis, comparison.enrolled.analysis
            values = np.array([moments.values(analysis)[: moments.count] for analysis in analyses if analysis])
            return {titled(method): comparison.score_by(method) for method in methods}, values

        comparison, moments, methods = self._comparison, self._bench.moments, list(map(self._bench.method, METHODS))
        self._lane.forget()
        if comparison is None:
            self._show(moments, {}, np.zeros(0))
        elif self.isVisible():
            self._lane.run(tr("Comparing"), work, lambda found: self._show(moments, *found))

    def _show(self, method: Moments, scores: dict[str, float | None], values: Array) -> None:
        self.scores.set_rows(
            [(name, tr("needs images") if s is None else Number(s, ".1f")) for name, s in scores.items()]
        )
        both, space = len(values) == 2, method.typical_space()
        self.values.set_rows(
            [(name, *(Number(v, ".4e") for v in two)) for name, two in zip(NAMES, values.T, strict=False)]
            if both
            else []
        )
        self._standard.setVisible(space is not None)
        self._logs.setVisible(space is None)
        for plot in self._standard, self._logs:
            plot.set_hint("" if both else tr(NO_IMAGE) if scores else tr("Choose two prints."))
        if both and space:
            standardized = space.standardized(values)
            self._standard.show_values(standardized[0], typical_band(method), standardized[1:])
        elif both:
            self._logs.show_values(NAMES[: method.count], values[0], values[1:])
