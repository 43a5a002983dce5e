"""Measures methods on a labelled folder."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QStackedWidget, QWidget

from fingerdesk.evaluation.accuracy import DEFAULT_ENROLLED, Evaluation, Mistake, evaluate
from fingerdesk.evaluation.charts import Chart, method_charts, score_chart
from fingerdesk.evaluation.report import FIGURE_NAMES, NO_PROBES, figure_in_words, images_used, with_and_without
from fingerdesk.files.contents import ReadOptions
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.evaluate.curves import Curves
from fingerdesk.gui.evaluate.mistakes_page import MistakesPage
from fingerdesk.gui.widgets.dialogs import choose_folder, tell
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import (
    STRETCH,
    EmptyState,
    button,
    column,
    field,
    framed,
    label,
    number,
    pages,
    row,
    switch,
    typed_path,
)
from fingerdesk.gui.widgets.saving import save_picture
from fingerdesk.gui.widgets.tables import Columns, Table
from fingerdesk.gui.widgets.views.plots import Deferred
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER, METHODS
from fingerdesk.reports.evaluation import write_report
from fingerdesk.runtime import Progress

MOST_ROWS = 4  # of results in sight at once
WIDEST_TITLE = 155  # screen pixels; the figures need the rest


class Result(NamedTuple):
    """An evaluation with all that the tab shows of it, worked out off the window's thread."""

    evaluation: Evaluation
    figures: dict[str, str]
    charts: list[Chart]
    mistakes: list[Mistake]
    read_options: ReadOptions


def _results(evaluations: list[Evaluation], read_options: ReadOptions) -> list[Result]:
    """Each is drawn among the other methods, with or without the suspects as it is itself."""
    rows = with_and_without(evaluations)
    charts = {cleaned: method_charts([one for one in rows if one.cleaned == cleaned]) for cleaned in (False, True)}
    return [
        Result(
            one,
            {name: figure_in_words(one, name) for name in FIGURE_NAMES},
            [*charts[one.cleaned], score_chart(one)],
            one.mistakes(),
            read_options,
        )
        for one in rows
    ]


def _figure(name: str, result: Result) -> str:
    return result.figures[name]


class EvaluateTab(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self._lane = Lane(bench.jobs)
        self.folder = field(tr("Folder"), tr("Images named like 101_1.tif, or a folder for each finger"))
        self._enrolled = number(DEFAULT_ENROLLED, 1, 50)
        self._methods = {name: switch(name, name == MATCHER.name) for name in METHODS}
        columns: Columns = {
            tr("Method"): lambda result: result.evaluation.title,
            tr("Images"): lambda result: images_used(result.evaluation),
            **{tr(title): partial(_figure, name) for name, title in FIGURE_NAMES.items()},
        }
        self._results = Table(tr("Results"), columns, [11, 14, 0, 0, 0, 0], private=False)
        self._summary = label(role="muted", wrap=True)
        self._curves, self._mistakes = Deferred(Curves), MistakesPage(bench)
        self.pages = pages({tr("Curves"): self._curves, tr("Errors"): self._mistakes})
        exports = row(
            button(tr("Export PDF…"), partial(self._export, "evaluation.pdf")),
            button(tr("Export CSV…"), partial(self._export, "evaluation.csv")),
            button(tr("Export PNG…"), self._export_png),
        )
        self.pages.setCornerWidget(framed(exports))
        self._body = QStackedWidget()
        self._body.addWidget(
            EmptyState(
                "chart-bell-curve-cumulative",
                tr("Choose a folder of labelled prints and the methods to measure, then press Run."),
            )
        )
        self._body.addWidget(framed(column(self._results, self._summary, (self.pages, 1), spacing=4)))
        browse = button(
            tr("Choose…"),
            lambda: choose_folder(self, tr("Labelled prints"), lambda path: self.folder.setText(str(path))),
        )
        choosing = row(
            label(tr("F&older"), of=self.folder),
            (self.folder, 1),
            browse,
            button(tr("Run"), self._run, "play", primary=True),
        )
        options = row(
            *self._methods.values(), STRETCH, label(tr("&Enrolled of each"), of=self._enrolled), self._enrolled
        )
        self.setLayout(column(choosing, options, (self._body, 1), margin=12, spacing=6))
        self._results.chosen.connect(self._show_one)
        self.folder.returnPressed.connect(self._run)

    def _run(self) -> None:
        def measure(progress: Progress) -> list[Result]:
            evaluations = [evaluate(folder, one, enrolled, read_options=options, progress=progress) for one in methods]
            return _results(evaluations, options)

        methods = [self._bench.method(name) for name, chosen in self._methods.items() if chosen.isChecked()]
        folder, enrolled, options = Path(typed_path(self.folder)), self._enrolled.value(), self._bench.read_options
        if not methods or not self.folder.text():
            tell(self, tr("Evaluate"), tr("Choose a folder and at least one method."))
            return
        self._lane.forget()
        self._lane.run(tr("Evaluating"), measure, self._show)

    def _show(self, results: list[Result]) -> None:
        first = results[0].evaluation
        self._bench.saver.inputs.update(first.paths)
        self._body.setCurrentIndex(1)
        self._results.set_rows(results)
        self._results.setColumnWidth(0, min(self._results.sizeHintForColumn(0) + 12, WIDEST_TITLE))
        self._results.fit_rows(min(len(results), MOST_ROWS))
        self._results.selectRow(0)

    def _show_one(self, result: Result | None) -> None:
        if result:
            one, words = (
                result.evaluation,
                tr("Of “{0}”, with 95% intervals. Errors lists suspects: {1}, and unusable images: {2}."),
            )
            summary = words.format(one.folder.resolve().name, len(one.suspects), len(one.unusable))
            self._summary.setText(summary if one.rankings else f"{summary} {tr(NO_PROBES)}")
            self._curves.page.show_charts(result.charts)
            self._mistakes.show_mistakes(result.evaluation, result.mistakes, result.read_options)

    def _export(self, suggestion: str) -> None:
        evaluations = [result.evaluation for result in self._results.rows if not result.evaluation.cleaned]
        self._bench.saver.save(self, suggestion, lambda path, *_: write_report(path, evaluations))

    def _export_png(self) -> None:
        self.pages.setCurrentWidget(self._curves)
        save_picture(self, "evaluation.png", {".png": self._curves.page.image()}, private=False)
