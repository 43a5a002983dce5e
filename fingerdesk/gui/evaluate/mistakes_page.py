"""An evaluation's errors. The chosen one's prints show beside it, and open in the Compare tab."""

from PySide6.QtWidgets import QWidget

from fingerdesk.evaluation.accuracy import Evaluation, Mistake, MistakeKind
from fingerdesk.evaluation.comparison import Comparison
from fingerdesk.evaluation.report import MISTAKE_NAMES
from fingerdesk.files.contents import ReadOptions
from fingerdesk.gui.bench import Bench, Source
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import STRETCH, button, column, row
from fingerdesk.gui.widgets.tables import Number, Table
from fingerdesk.gui.widgets.views.pairing_view import PairingView
from fingerdesk.language import tr
from fingerdesk.logs import explain


def _of_two(mistake: Mistake) -> bool:
    return mistake.kind is not MistakeKind.UNUSABLE


class MistakesPage(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._lane = bench, Lane(bench.jobs)
        self._names: list[str] = []
        self._sources: list[Source] = []
        self._unusable: dict[int, str] = {}
        columns = {
            tr("Error"): lambda mistake: tr(MISTAKE_NAMES[mistake.kind]),
            tr("First print"): lambda mistake: self._names[mistake.first],
            tr("Second print"): lambda mistake: self._names[mistake.second] if _of_two(mistake) else "",
            tr("Score"): lambda mistake: Number(mistake.score, ".1f") if _of_two(mistake) else "",
        }
        self.table = Table(tr("Errors"), columns, [18, 0, 0, 6], tr("This method made no error here."), private=False)
        self._view = PairingView()
        self._view.private = False
        self._open = button(tr("Open in Compare"), self._compare, "compare")
        self.setLayout(row((self.table, 1), (column((self._view, 1), row(STRETCH, self._open)), 1)))
        self.table.chosen.connect(self._show_prints)
        self.table.activated.connect(self._compare)

    def show_mistakes(self, evaluation: Evaluation, mistakes: list[Mistake], read_options: ReadOptions) -> None:
        self._names = list(map(evaluation.name, range(len(evaluation.paths))))
        self._sources = [Source.of_file(path, read_options) for path in evaluation.paths]
        self._unusable = evaluation.unusable
        self.table.set_rows(mistakes)
        self._show_prints(None)

    def _show_prints(self, mistake: Mistake | None) -> None:
        self._lane.forget()
        self._open.setEnabled(mistake is not None and _of_two(mistake))
        if mistake is None:
            self._say(tr("Click an error to see its two prints."))
        elif not _of_two(mistake):
            self._say(self._unusable[mistake.first])
        else:
            self._say(tr("Reading…"))
            first, second = self._sources[mistake.first], self._sources[mistake.second]
            self._lane.run(
                "",
                lambda _: Comparison.of(first.read(), second.read()),
                self._view.show_pairing,
                lambda error: self._say(explain(error)),
            )

    def _say(self, hint: str) -> None:
        self._view.hint = hint
        self._view.clear()

    def _compare(self) -> None:
        if (mistake := self.table.current) and _of_two(mistake):
            self._bench.comparison_wanted.emit(self._sources[mistake.first], self._sources[mistake.second])
