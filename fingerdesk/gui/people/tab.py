"""Everyone in the registry, and what can be done with the one chosen."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from fingerdesk.gui.details.condition import Condition
from fingerdesk.gui.events.admission import check_in
from fingerdesk.gui.events.visits_dialog import show_visits
from fingerdesk.gui.people import actions
from fingerdesk.gui.people.card import PersonCard
from fingerdesk.gui.people.history_dialog import show_history
from fingerdesk.gui.people.reviewing import Review
from fingerdesk.gui.widgets.labels import field_columns
from fingerdesk.gui.widgets.menu_items import menu_item
from fingerdesk.gui.widgets.parts import STRETCH, button, column, field, label, row, switch
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.directory import in_order_of
from fingerdesk.model.records import Person
from fingerdesk.model.text import fold

Act = Callable[[Workspace, QWidget, Person], object]


class PeopleTab(QWidget):
    enrollment_wanted = Signal(object)  # a Person

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.search = field(tr("Search"), tr("Part of a name, an ID or a field"))
        self.search.setClearButtonEnabled(True)
        self._only_to_review = switch("", False, lambda _: self._filter())
        self._condition = Condition(workspace, tr("No filter"))
        self._condition.name(tr("Filter"))
        self.table = Table(tr("People"), {}, [])
        self._orders: list[Callable[[Sequence[Person]], Sequence[Person]]] = []  # by column
        self.card = PersonCard(workspace)
        self._offered: dict[QPushButton | QAction, Callable[[Person], object]] = {}  # each with when it applies
        self._review = button(
            tr("Revie&w…"),
            lambda: Review(workspace, self, self.table.current).begin(self.enrollment_wanted.emit),
            "flag",
            primary=True,
        )
        more = QPushButton(tr("M&ore"), autoDefault=False)
        more.setMenu(self._more_menu())
        self._offered[more] = lambda _: True
        buttons = row(
            self._button(tr("&Check in…"), "account-check", check_in),
            self._button(tr("&Edit…"), "pencil", actions.edit),
            self._button(
                tr("&Add or retake finger"), "fingerprint", lambda *given: self.enrollment_wanted.emit(given[2])
            ),
            self._button(tr("Histor&y…"), "history", show_history),
            more,
            STRETCH,
            self._review,
        )
        searching = row(label(tr("&Search"), of=self.search), (self.search, 1), self._condition, self._only_to_review)
        self.setLayout(column(searching, (self.table, 1), self.card, buttons, margin=12))

        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(lambda: self.table.selectRow(0))
        self.table.chosen.connect(self._show_person)
        (header := self.table.horizontalHeader()).setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._filter)
        self._condition.changed.connect(self._filter)
        workspace.event_changed.connect(self._set_columns)
        workspace.people_changed.connect(self._filter)
        workspace.operator_changed.connect(self._filter)
        workspace.visited.connect(lambda: self._show_person(self.table.current))
        self._set_columns()

    def _set_columns(self) -> None:
        def by(cell: Callable[[Person], Any]) -> Callable[[Sequence[Person]], Sequence[Person]]:
            return partial(sorted, key=cell)

        fields = self._workspace.definitions.fields
        counts: dict[str, Callable[[Person], object]] = {
            tr("Fingers"): lambda person: len(person.fingers),
            tr("Impressions"): lambda person: len(person.impressions),
            tr("Status"): self._status,
        }
        names = {tr("ID"): attrgetter("id"), tr("Name"): attrgetter("name")}
        self._orders = [lambda people: people, by(lambda person: fold(person.name))]
        self._orders += [*(partial(in_order_of, key) for key in fields), *map(by, counts.values())]
        chosen = self.table.current
        self.table.set_columns(
            {**names, **field_columns(self._workspace.definitions, fields), **counts},
            [12, 0, *[10] * len(fields), 7, 11, 24],
        )
        self._condition.list_fields()
        self._condition.setHidden(not fields)
        self._filter()
        self.table.choose(chosen, attrgetter("key"))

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
        item(tr("&Visits…"), show_visits)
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
        if person.poor_fingers:
            return tr("Better prints wanted")
        return "" if person.impressions else tr("No prints")

    def _filter(self) -> None:
        directory, header = self._workspace.directory, self.table.horizontalHeader()
        to_review = directory.to_review
        self._only_to_review.setText(tr("Only the {0} to review").format(len(to_review)))
        self._only_to_review.setVisible(bool(to_review))
        nobody = tr("Nobody is enrolled yet. Use the Enroll tab, or import a folder or a roster from the File menu.")
        self.table.hint = tr("Nobody matches the search.") if directory.people else nobody
        found = directory.search(
            self.search.text(), to_review if to_review and self._only_to_review.isChecked() else None
        )
        found = directory.matching({key: values for key, values in self._condition.where.items() if values}, found)
        found = self._orders[min(header.sortIndicatorSection(), len(self._orders) - 1)](found)
        backwards = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        self.table.keep_place(found[::-1] if backwards else found, attrgetter("key"))

    def _show_person(self, person: Person | None) -> None:
        self.card.show_person(person if self.isVisible() else None)
        self._review.setVisible(bool(person and self._workspace.directory.concerns(person)))
        for control, applies in self._offered.items():
            control.setEnabled(bool(person and not person.held_by and applies(person)))
