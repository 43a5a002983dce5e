"""A method's stages as pictures."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QPlainTextEdit

from fingerdesk.analysis import Analysis
from fingerdesk.desk.inspection import stages
from fingerdesk.gui.features.live_page import LivePage
from fingerdesk.gui.widgets.labels import person_name
from fingerdesk.gui.widgets.parts import STRETCH, chooser, column, label, row
from fingerdesk.gui.widgets.thumbnails import Thumbnails
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.methods import METHODS
from fingerdesk.methods.method import Stage


class StagesPage(LivePage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._method = chooser(tr("Method"), {name: name for name in METHODS})
        self._pictures = Thumbnails(tr("The method's stages"), tr("Working…"), QSize(180, 200))
        self._notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._notes.setAccessibleName(tr("Notes on the stages"))
        choosing = row(label(tr("&Method"), of=self._method), self._method, STRETCH)
        self.setLayout(column(choosing, (self._pictures, 3), (self._notes, 2)))
        self._method.currentIndexChanged.connect(self.refresh)

    def inspect(self, analysis: Analysis) -> None:
        method = self.workspace.method(self._method.currentData())
        self._show([])
        self.lane.run(
            tr("Preparing {0}").format(method.name),
            lambda p: stages(self.workspace.desk, analysis, method, p),
            self._show,
        )

    def _show(self, found: list[Stage]) -> None:
        self._pictures.set_pictures((stage.picture, tr(stage.title)) for stage in found)
        lines = []
        for stage in (stage for stage in found if stage.notes):
            person = None if stage.person is None else self.workspace.person(stage.person)
            lines += [
                tr(stage.title) + (f": {person_name(person)}" if person else ""),
                *(f"    {note}" for note in stage.notes),
            ]
        self._notes.setPlainText("\n".join(lines))
        self._notes.setVisible(bool(lines))
