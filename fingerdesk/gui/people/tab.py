"""Everyone in the registry, and what can be done with the one chosen."""

from bisect import bisect_left
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from fingerdesk.gui.people import actions
from fingerdesk.gui.people.card import PersonCard
from fingerdesk.gui.people.history_dialog import show_history
from fingerdesk.gui.people.reviewing import Review
from fingerdesk.gui.widgets.menu_items import menu_item
from fingerdesk.gui.widgets.parts import STRETCH, button, column, field, label, row, switch
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.records import Person

Act = Callable[[Workspace, QWidget, Person], object]


class PeopleTab(QWidget):
    enrollment_wanted = Signal(object)  # a Person

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.search = field(tr("Search"), tr("Part of a name or an ID"))
        self.search.setClearButtonEnabled(True)
        self._only_to_review = switch("", False, lambda _: self._filter())
        columns = {
            tr("ID"): lambda person: person.id,
            tr("Name"): lambda person: person.name,
            tr("Fingers"): lambda person: len(person.fingers),
            tr("Impressions"): lambda person: len(person.impressions),
            tr("Status"): self._status,
        }
        self.table = Table(tr("People"), columns, [14, 0, 7, 10, 26])
        self.card = PersonCard(workspace)
        self._offered: dict[QPushButton | QAction, Callable[[Person], object]] = {}  # each with when it applies
        self._review = button(
            tr("&Review…"), lambda: Review(workspace, self, self.table.current).begin(), "flag", primary=True
        )
        more = QPushButton(tr("M&ore"), autoDefault=False)
        more.setMenu(self._more_menu())
        self._offered[more] = lambda _: True
        buttons = row(
            self._button(tr("&Check in…"), "account-check", actions.check_in),
            self._button(tr("&Edit…"), "pencil", actions.edit),
            self._button(
                tr("&Add or retake finger"), "fingerprint", lambda *given: self.enrollment_wanted.emit(given[2])
            ),
            self._button(tr("Histor&y…"), "history", show_history),
            more,
            STRETCH,
            self._review,
        )
        searching = row(label(tr("&Search"), of=self.search), (self.search, 1), self._only_to_review)
        self.setLayout(column(searching, (self.table, 1), self.card, buttons, margin=12))

        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(lambda: self.table.selectRow(0))
        self.table.chosen.connect(self._show_person)
        workspace.people_changed.connect(self._filter)
        workspace.operator_changed.connect(self._filter)
        workspace.visited.connect(lambda: self._show_person(self.table.current))
        self._filter()

    def _button(self, text: str, icon_name: str, act: Act) -> QPushButton:
        made = button(text, lambda: act(self._workspace, self, self.table.current), icon_name)
        self._offered[made] = lambda _: True
        return made

    def _more_menu(self) -> QMenu:
        def item(text: str, act: Act, applies: Callable[[Person], object] = bool, *, restricted: bool = False) -> None:
            action = menu_item(menu, text, lambda: act(self._workspace, self, self.table.current))
            self._offered[action] = lambda person: (
                applies(person) and (self._workspace.is_administrator or not restricted)
            )

        menu = QMenu(self)
        item(tr("Record &consent…"), actions.record_consent)
        item(tr("&Remove a finger…"), actions.remove_finger, lambda person: person.impressions)
        item(tr("&Join with another record…"), lambda *given: Review(*given).ask_for_other())
        item(tr("&Separate…"), actions.separate, lambda person: person.copies or any(one.id for one in person.joined))
        menu.addSeparator()
        item(tr("E&xport…"), actions.export_data, restricted=True)
        item(tr("&Destroy removed prints…"), actions.destroy_removed, lambda person: person.removed, restricted=True)
        item(tr("&Withdraw consent…"), actions.withdraw, restricted=True)
        item(tr("&Erase…"), actions.erase, restricted=True)
        return menu

    def showEvent(self, event: QShowEvent) -> None:
        self.search.setFocus()
        self._show_person(self.table.current)
        self._workspace.errands.run("", lambda _: self._workspace.desk.directory(listing=True), failed=lambda _: None)

    def _status(self, person: Person) -> str:
        if person.held_by:
            return tr("Held back")
        if person.flags:
            return tr("Flagged: may be a duplicate") if person.flags[0].other else tr("Flagged: may be two people")
        if person.conflicts:
            return tr("Look: ID like another's") if person.conflicts[0].other else tr("Look: desks disagree")
        if person.consent and person.has_refused:
            return tr("Withdrew consent") if person.consent.withdrawn else tr("Refused consent")
        return "" if person.impressions else tr("No prints")

    def _filter(self) -> None:
        directory, chosen = self._workspace.directory, self.table.current
        scrolled, to_review = self.table.verticalScrollBar().value(), directory.to_review
        self._only_to_review.setText(tr("Only the {0} to review").format(len(to_review)))
        self._only_to_review.setVisible(bool(to_review))
        nobody = tr("Nobody is enrolled yet. Use the Enroll tab, or import a folder or a roster from the File menu.")
        self.table.hint = tr("Nobody has that name or ID.") if directory.people else nobody
        found = directory.search(
            self.search.text(), to_review if to_review and self._only_to_review.isChecked() else None
        )
        self.table.set_rows(found)
        self.table.verticalScrollBar().setValue(scrolled)
        chosen = chosen and directory.by_key.get(chosen.key)
        place = bisect_left(found, chosen.id, key=lambda person: person.id) if chosen else len(found)
        if place < len(found) and found[place] is chosen:
            self.table.selectRow(place)
        else:
            self._show_person(None)

    def _show_person(self, person: Person | None) -> None:
        self.card.show_person(person if self.isVisible() else None)
        self._review.setVisible(bool(person and self._workspace.directory.concerns(person)))
        for control, applies in self._offered.items():
            control.setEnabled(bool(person and not person.held_by and applies(person)))
