"""Everyone in the registry, and what can be done with the one chosen."""

from bisect import bisect_left
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from fingerdesk.gui.people import actions
from fingerdesk.gui.people.card import PersonCard
from fingerdesk.gui.widgets.parts import STRETCH, button, column, field, label, row, switch
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.records import Person


class PeopleTab(QWidget):
    enrollment_wanted = Signal(object)  # a Person

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.search = field(tr("Search"), tr("Part of a name or an ID"))
        self.search.setClearButtonEnabled(True)
        self._flagged_only = switch("", False, lambda _: self._filter())
        columns = {
            tr("ID"): lambda person: person.id,
            tr("Name"): lambda person: person.name,
            tr("Fingers"): lambda person: len(person.fingers),
            tr("Impressions"): lambda person: len(person.impressions),
            tr("Status"): self._status,
        }
        self.table = Table(tr("People"), columns, [14, 0, 7, 10, 16])
        self.card = PersonCard(workspace)

        def action(text: str, icon_name: str, act: Callable[[Workspace, QWidget, Person], object]) -> QPushButton:
            return button(text, lambda: act(workspace, self, self.table.current), icon_name)

        self._actions = [
            action(tr("&Check in…"), "account-check", actions.check_in),
            action(tr("&Edit…"), "pencil", actions.edit),
            action(
                tr("&Add or retake finger"),
                "fingerprint",
                lambda *_: self.enrollment_wanted.emit(self.table.current),
            ),
            action(tr("&Merge…"), "call-merge", actions.merge_with),
        ]
        self._restricted = [
            action(tr("E&xport…"), "export", actions.export_data),
            action(tr("Erase…"), "delete", actions.erase),
        ]
        searching = row(label(tr("&Search"), of=self.search), (self.search, 1), self._flagged_only)
        self.setLayout(
            column(searching, (self.table, 1), self.card, row(*self._actions, STRETCH, *self._restricted), margin=12)
        )

        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(lambda: self.table.selectRow(0))
        self.table.chosen.connect(self._show_person)
        workspace.people_changed.connect(self._filter)
        workspace.operator_changed.connect(self._filter)
        workspace.visited.connect(lambda: self._show_person(self.table.current))
        self._filter()

    def showEvent(self, event: QShowEvent) -> None:
        self.search.setFocus()
        self._show_person(self.table.current)

    def _status(self, person: Person) -> str:
        if self._workspace.directory.doubts(person):
            return tr("May be a duplicate")
        if person.consent and not person.consent.given:
            return tr("Refused consent")
        return "" if person.impressions else tr("No prints")

    def _filter(self) -> None:
        directory, chosen, scrolled = (
            self._workspace.directory,
            self.table.current,
            self.table.verticalScrollBar().value(),
        )
        flagged = directory.flagged
        self._flagged_only.setText(tr("Only the {0} flagged").format(len(flagged)))
        self._flagged_only.setVisible(bool(flagged))
        nobody = tr("Nobody is enrolled yet. Use the Enroll tab, or import a folder or a roster from the File menu.")
        self.table.hint = tr("Nobody has that name or ID.") if directory.people else nobody
        found = directory.search(self.search.text(), flagged if flagged and self._flagged_only.isChecked() else None)
        self.table.set_rows(found)
        self.table.verticalScrollBar().setValue(scrolled)
        chosen = chosen and directory.by_key.get(chosen.key)
        if (
            chosen
            and (place := bisect_left(found, chosen.id, key=lambda person: person.id)) < len(found)
            and found[place] is chosen
        ):
            self.table.selectRow(place)
        else:
            self._show_person(None)

    def _show_person(self, person: Person | None) -> None:
        self.card.show_person(person)
        for one in self._actions:
            one.setEnabled(person is not None)
        for one in self._restricted:
            one.setEnabled(person is not None and self._workspace.is_administrator)
