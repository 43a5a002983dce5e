"""A record's changes, and undoing one."""

from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.desk.records.history import HistoryEntry
from fingerdesk.gui.widgets.dialogs import show
from fingerdesk.gui.widgets.form import ask_reason
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import moment_in_time, person_name
from fingerdesk.gui.widgets.parts import STRETCH, button, column, label, row
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.model.actions import action_words
from fingerdesk.model.records import Person


def show_history(workspace: Workspace, parent: QWidget, person: Person) -> None:
    show(HistoryDialog(workspace, parent, person))


class HistoryDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget, person: Person) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("History"))
        self._workspace, self._person, self._lane = workspace, person, Lane(workspace.jobs, self)
        columns = {
            tr("When"): lambda entry: moment_in_time(entry.time),
            tr("Operator"): lambda entry: entry.operator,
            tr("What"): lambda entry: action_words(entry.what),
            tr("Old and new"): lambda entry: entry.words,
        }
        self.table = Table(tr("Changes"), columns, [17, 11, 22, 0])
        self._whole = label(wrap=True)
        self._undo = button(tr("&Undo…"), self._ask, "undo")
        buttons = row(self._undo, STRETCH, button(tr("Close"), self.accept, primary=True))
        self.setLayout(
            column(label(person_name(person), "heading", wrap=True), (self.table, 1), self._whole, buttons, margin=14)
        )
        self.resize(980, 460)
        self.table.chosen.connect(self._show_entry)
        self._read()

    def _read(self) -> None:
        def fill(entries: list[HistoryEntry]) -> None:
            self.table.set_rows(entries[::-1])
            self.table.selectRow(0)

        self._show_entry(None)
        self._lane.run(
            "",
            lambda _: self._workspace.desk.history(self._person),
            fill,
            lambda error: self._whole.setText(explain(error)),
        )

    def _show_entry(self, entry: HistoryEntry | None) -> None:
        self._whole.setText(entry.words if entry else "")
        self._undo.setEnabled(entry is not None and not entry.is_final)

    def _ask(self) -> None:
        def done(_: object) -> None:
            self._workspace.reload_people()
            self._read()

        entry = self.table.current
        intro = tr("Take this back: {0}. {1}").format(action_words(entry.what), entry.words)
        undo = partial(self._workspace.desk.undo, entry.change, near=self._person)
        ask_reason(self, self._lane, tr("Undo"), intro, undo, done)
