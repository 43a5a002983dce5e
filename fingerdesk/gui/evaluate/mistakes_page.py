"""An evaluation's errors, and the two prints of the one chosen."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fingerdesk.analysis.reading import read_one
from fingerdesk.evaluation.accuracy import Evaluation, Mistake
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import row
from fingerdesk.gui.widgets.picture import Picture
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.methods.sample import picture_of


class MistakesPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane = Lane(workspace.jobs)
        self._paths: list[Path] = []
        columns = {
            tr("Error"): lambda mistake: tr(mistake.kind),
            tr("Prints"): lambda mistake: f"{self._paths[mistake.first].stem}, {self._paths[mistake.second].stem}",
            tr("Score"): lambda mistake: f"{mistake.score:.1f}",
        }
        self.table = Table(tr("Errors"), columns, [18, 0, 6], tr("This method made no error here."))
        self._pictures = [
            Picture(name, tr("Click an error to see its two prints."))
            for name in (tr("First print"), tr("Second print"))
        ]
        self.setLayout(row((self.table, 2), *((picture, 1) for picture in self._pictures)))
        self.table.chosen.connect(self._show_prints)

    def show_mistakes(self, evaluation: Evaluation) -> None:
        self.table.set_rows([])
        self._paths = evaluation.paths
        self._show_prints(None)
        self._lane.run("", lambda _: evaluation.mistakes(), self.table.set_rows)

    def _show_prints(self, mistake: Mistake | None) -> None:
        self._lane.forget()
        for picture in self._pictures:
            picture.set_pixels(None)
        for picture, place in zip(self._pictures, (mistake.first, mistake.second) if mistake else (), strict=False):
            self._lane.run(
                "",
                partial(lambda path, _: picture_of(read_one(path, self._workspace.read_options)), self._paths[place]),
                picture.set_pixels,
            )
