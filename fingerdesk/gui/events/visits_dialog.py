"""A person's visits, and voiding one."""

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.desk.events.events import VisitLine
from fingerdesk.gui.events.admission import void
from fingerdesk.gui.widgets.dialogs import show
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import moment_in_time, person_name
from fingerdesk.gui.widgets.parts import STRETCH, button, column, label, row
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.records import Person


def show_visits(workspace: Workspace, parent: QWidget, person: Person) -> None:
    show(VisitsDialog(workspace, parent, person))


class VisitsDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget, person: Person) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Visits"))
        self._workspace, self._person, self._lane = workspace, person, Lane(workspace.jobs, self)
        columns = {
            tr("When"): lambda line: moment_in_time(line.visit.time),
            tr("Desk"): lambda line: line.visit.desk,
            tr("Operator"): lambda line: line.visit.operator,
            tr("What"): lambda line: line.words,
        }
        self.table = Table(tr("Visits"), columns, [18, 14, 12, 0], tr("No visits."))
        self._void = button(
            tr("&Void…"), lambda: void(workspace, self, person, self.table.current.visit, self._read), "cancel"
        )
        buttons = row(self._void, STRETCH, button(tr("Close"), self.accept, primary=True))
        self.setLayout(column(label(person_name(person), "heading", wrap=True), (self.table, 1), buttons, margin=14))
        self.resize(900, 440)
        self.table.chosen.connect(self._offer)
        self._read()

    def _offer(self, line: VisitLine | None) -> None:
        self._void.setEnabled(line is not None and line.void is None)

    def _read(self) -> None:
        def fill(lines: list[VisitLine]) -> None:
            self.table.set_rows(lines[::-1])
            self.table.selectRow(0)

        self._offer(None)
        self._lane.run("", lambda _: self._workspace.desk.events.visits(self._person, every=True), fill)
