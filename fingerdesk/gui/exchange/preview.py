"""What the dialogs that come before an import share."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import Banner, Part, button, column, row
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import isolated, tr
from fingerdesk.logs import explain


class Preview(QDialog):
    """A banner that says whether all is clear, and a button that works only then."""

    def __init__(self, workspace: Workspace, parent: QWidget, path: Path, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._workspace, self._owner, self._path = workspace, parent, path
        self._lane = Lane(workspace.jobs, self)
        self.banner = Banner()
        self._go = button(verb, self._proceed, "import", primary=True)

    def _lay_out(self, *parts: Part, foot: Part = None) -> None:
        buttons = row(foot, button(tr("Cancel"), self.reject), self._go)
        self.setLayout(column(self.banner, *parts, buttons, margin=14))
        self.resize(960, 600)

    def _wait(self) -> None:
        self._lane.forget()
        self._go.setEnabled(False)
        self.banner.announce("neutral", "timer-sand", tr("Reading…"), isolated(self._path.name))

    def _refuse(self, error: Exception) -> None:
        self._go.setEnabled(False)
        self.banner.announce("warning", "alert", tr("Not ready"), explain(error))

    def _proceed(self) -> None:
        raise NotImplementedError
