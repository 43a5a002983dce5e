"""An evaluation's errors, and the two prints of the one chosen."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fingerdesk.desk.sample import picture_of
from fingerdesk.evaluation.accuracy import Evaluation, Mistake
from fingerdesk.files.contents import read_one
from fingerdesk.gui.jobs import Lane
from fingerdesk.gui.picture import Picture
from fingerdesk.gui.tables import Table
from fingerdesk.gui.widgets import row
from fingerdesk.gui.words import tr
from fingerdesk.gui.workspace import Workspace


class MistakesPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane = Lane(workspace.jobs)
        self._paths: list[Path] = []
        columns = {
            self.tr("Error"): lambda mistake: tr(mistake.kind),
            self.tr("Prints"): lambda mistake: f"{self._paths[mistake.first].stem}, {self._paths[mistake.second].stem}",
            self.tr("Score"): lambda mistake: f"{mistake.score:.1f}",
        }
        self.table = Table(self.tr("Errors"), columns, [18, 0, 6], self.tr("This method made no error here."))
        self._pictures = [
            Picture(name, self.tr("Click an error to see its two prints."))
            for name in (self.tr("First print"), self.tr("Second print"))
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
                partial(lambda path, _: picture_of(read_one(path, self._workspace.stated)), self._paths[place]),
                picture.set_pixels,
            )
