"""A page that follows the print on show, and works only while it can be seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from fingerdesk.analysis import Analysis
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.workspace import Workspace


class LivePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.lane = Lane(workspace.jobs)
        workspace.print_changed.connect(self.refresh)
        workspace.people_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        self.lane.forget()
        if self.workspace.analysis and self.isVisible():
            self.inspect(self.workspace.analysis)

    def inspect(self, analysis: Analysis) -> None:
        raise NotImplementedError
