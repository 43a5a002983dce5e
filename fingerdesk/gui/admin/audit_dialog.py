"""The audit trail, and whether it is whole."""

from datetime import date

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.desk.accounts import AuditTrail
from fingerdesk.gui.people.picker import PersonPicker
from fingerdesk.gui.widgets.dialogs import show
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import moment_in_time
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, chooser, column, label, row
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.records import local_day


def show_audit_trail(workspace: Workspace, parent: QWidget) -> None:
    def read(_: object) -> tuple[AuditTrail, list[date], list[str]]:
        trail = workspace.desk.accounts.audit_trail()
        days = sorted({local_day(entry.time) for entry in trail.entries}, reverse=True)
        return trail, days, sorted({entry.operator for entry in trail.entries if entry.operator})

    workspace.chores.run(
        tr("Checking the audit trail"), read, lambda found: show(AuditDialog(workspace, parent, *found))
    )


class AuditDialog(QDialog):
    def __init__(
        self, workspace: Workspace, parent: QWidget, trail: AuditTrail, days: list[date], operators: list[str]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Audit trail"))
        self._trail, self._days, self._lane = trail, [None, *days], Lane(workspace.jobs, self)
        self.banner = Banner()
        if trail.fault:
            self.banner.announce("bad", "shield-alert", tr("The trail has been altered"), trail.fault)
        else:
            detail = tr("Entries checked: {0:,}. None has been changed or removed.").format(len(trail.entries))
            self.banner.announce("good", "shield-check", tr("The trail is whole"), detail)
        self._day = chooser(tr("Day"), dict.fromkeys([tr("Every day"), *map(str, days)]))
        self._operator = chooser(tr("Operator"), {tr("Every operator"): "", **{name: name for name in operators}})
        self._person = PersonPicker(workspace)
        filters = row(self._day, self._operator, label(tr("&About"), of=self._person), (self._person, 1))
        columns = {
            tr("When"): lambda entry: moment_in_time(entry.time),
            tr("Operator"): lambda entry: entry.operator,
            tr("What"): lambda entry: entry.words,
            tr("About"): lambda entry: ", ".join(trail.about(entry)),
        }
        self._table = Table(tr("Entries"), columns, [18, 14, 0, 0], tr("No entry fits."))
        self._table.set_rows(trail.entries[::-1])
        close = button(tr("Close"), self.accept, primary=True)
        self.setLayout(column(self.banner, filters, (self._table, 1), row(STRETCH, close), margin=14))
        self.resize(860, 560)
        for changed in self._day.currentIndexChanged, self._operator.currentIndexChanged, self._person.picked:
            changed.connect(self._filter)

    def _filter(self) -> None:
        person = self._person.person
        wanted = self._days[self._day.currentIndex()], self._operator.currentData(), person.id if person else ""
        self._lane.forget()
        self._lane.run("", lambda _: self._trail.only(*wanted)[::-1], self._table.set_rows)
