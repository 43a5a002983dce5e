"""Measures methods on a labelled folder."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from fingerdesk.evaluation.accuracy import DEFAULT_ENROLLED, Evaluation, evaluate
from fingerdesk.evaluation.report import report_rows
from fingerdesk.gui.evaluate.curves import Curves
from fingerdesk.gui.evaluate.mistakes_page import MistakesPage
from fingerdesk.gui.exchange.exporting import export_table
from fingerdesk.gui.widgets.dialogs import choose_folder, choose_new_file, tell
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
)
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER, METHODS
from fingerdesk.runtime import Progress


def _figure(name: str) -> Callable[[Evaluation], str]:
    return lambda evaluation: "" if (value := evaluation.figures[name]) is None else f"{value:.2f}%"


class EvaluateTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane = Lane(workspace.jobs)
        self._folder = field(tr("Folder"), tr("Images named like 101_1.tif, or a folder for each finger"))
        self._enrolled = number(DEFAULT_ENROLLED, 1, 50)
        self._methods = {name: switch(name, name == MATCHER.name) for name in METHODS}
        columns = {
            tr("Method"): lambda evaluation: evaluation.method,
            tr("Equal error rate"): _figure("eer"),
            tr("Missed at 0.1%"): _figure("fmr1000"),
            tr("Nearest right"): _figure("rank1"),
            tr("Voted right"): _figure("vote"),
            tr("Unusable"): lambda evaluation: tr("{0} of {1}").format(evaluation.unusable, len(evaluation.paths)),
        }
        self._results = Table(tr("Results"), columns, [0] * 6)
        self._curves, self._mistakes = Curves(), MistakesPage(workspace)
        self.pages = pages({tr("Curves"): self._curves, tr("Errors"): self._mistakes})
        exports = row(button(tr("Export CSV…"), self._export_csv), button(tr("Export PNG…"), self._export_png))
        self.pages.setCornerWidget(framed(exports))
        self._body = QStackedWidget()
        self._body.addWidget(
            EmptyState(
                "chart-bell-curve-cumulative",
                tr("Choose a folder of labelled prints and the methods to measure, then press Run."),
            )
        )
        self._body.addWidget(framed(column(self._results, (self.pages, 1), spacing=4)))
        browse = button(
            tr("Choose…"),
            lambda: choose_folder(self, tr("Labelled prints"), lambda path: self._folder.setText(str(path))),
        )
        choosing = row(
            label(tr("F&older"), of=self._folder),
            (self._folder, 1),
            browse,
            button(tr("Run"), self._run, "play", primary=True),
        )
        options = row(
            *self._methods.values(), STRETCH, label(tr("&Enrolled of each"), of=self._enrolled), self._enrolled
        )
        self.setLayout(column(choosing, options, (self._body, 1), margin=12, spacing=6))
        self._results.chosen.connect(self._show_one)
        self._folder.returnPressed.connect(self._run)

    def _run(self) -> None:
        def measure(progress: Progress) -> list[Evaluation]:
            evaluations = [
                evaluate(folder, method, enrolled, read_options=self._workspace.read_options, progress=progress)
                for method in methods
            ]
            return [
                evaluation for evaluation in evaluations if evaluation.figures
            ]  # computed here, off the window's thread

        methods = [self._workspace.method(name) for name, chosen in self._methods.items() if chosen.isChecked()]
        folder, enrolled = Path(self._folder.text()), self._enrolled.value()
        if not methods or not self._folder.text():
            tell(self, tr("Choose a folder and at least one method."))
            return
        self._lane.forget()
        self._lane.run(tr("Evaluating"), measure, self._show)

    def _show(self, evaluations: list[Evaluation]) -> None:
        self._body.setCurrentIndex(1)
        self._results.set_rows(evaluations)
        self._results.fit_rows(len(evaluations))
        self._curves.show_all(evaluations)
        self._results.selectRow(0)

    def _show_one(self, evaluation: Evaluation | None) -> None:
        if evaluation:
            self._curves.show_scores(evaluation)
            self._mistakes.show_mistakes(evaluation)

    def _export_csv(self) -> None:
        export_table(self._workspace, self, "evaluation.csv", lambda _: report_rows(self._results.rows))

    def _export_png(self) -> None:
        def save(path: Path) -> None:
            if not self._curves.grab().save(str(path), "PNG"):
                tell(self, tr("The picture could not be saved there. Choose another folder."))

        self.pages.setCurrentWidget(self._curves)
        choose_new_file(self, tr("Export"), "evaluation.png", save)
