"""An event as it goes: who came, who has not, and who was turned away."""

from collections.abc import Callable
from datetime import date
from operator import attrgetter

from PySide6.QtCore import QDate, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from fingerdesk.desk.events.attendance import Attendance
from fingerdesk.gui.events.admission import check_in
from fingerdesk.gui.events.event_form import ask_for_event
from fingerdesk.gui.events.report_form import ask_for_report, day_entry, day_in
from fingerdesk.gui.events.visits_dialog import show_visits
from fingerdesk.gui.widgets.dialogs import confirm
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import field_columns, moment_in_time
from fingerdesk.gui.widgets.parts import STRETCH, EmptyState, button, column, field, framed, label, pages, row
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import WATCH_EVERY, Workspace
from fingerdesk.language import isolated, tr
from fingerdesk.logs import explain
from fingerdesk.model.events import Event, Rule, shifts
from fingerdesk.model.records import Person
from fingerdesk.model.visits import Visit, counted


class EventsTab(QWidget):
    admitting_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._lane, self._timing = workspace, Lane(workspace.jobs), Lane(workspace.jobs)
        self._key, self._today = "", date.today()  # of the event on show
        self.attendance: Attendance | None = None
        self._attempts: dict[int, list[Visit]] = {}  # of the people who have been on the screen

        self._chooser, self._day = QComboBox(), day_entry(tr("Day"))
        self._chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._admit = button(tr("&Admit people"), self._begin_admitting, "door-open", primary=True)
        self._change = button(
            tr("Chan&ge…"), lambda: ask_for_event(workspace, self, self._saved, self._event), "pencil"
        )
        self._close = button("", self._close_or_reopen, "lock")
        self._new = button(tr("&New…"), lambda: ask_for_event(workspace, self, self._added), "plus")
        self._report = button(tr("Re&port…"), lambda: ask_for_report(workspace, self, self._event), "file-chart")
        self.terms, self._search = label(role="muted", wrap=True), field(tr("Search"), tr("Part of a name or an ID"))
        self._counts = {
            title: label("", "title") for title in (tr("Eligible"), tr("Admitted"), tr("Absent"), tr("Turned away"))
        }
        for title, count in self._counts.items():
            count.setAccessibleName(tr("Number: {0}").format(title))
        self._titles = tr("Came"), tr("Not come"), tr("Turned away")
        self._tables = [Table(title, {}, [], tr("Nobody.")) for title in self._titles]
        self._pages = pages(dict(zip(self._titles, self._tables, strict=True)))
        self._search.setMinimumWidth(240)
        self._pages.setCornerWidget(framed(row(self._search)))
        self._for_person = [
            button(
                tr("&Check in…"),
                lambda: check_in(workspace, self, self._table.current, event=self._event),
                "account-check",
            ),
            button(tr("V&isits…"), lambda: show_visits(workspace, self, self._table.current), "calendar-clock"),
        ]
        tiles = row(
            *(
                (framed(row(count, label(title, "muted"), STRETCH, margin=8), "inset"), 1)
                for title, count in self._counts.items()
            )
        )
        self._body = QStackedWidget()
        nothing = tr(
            "An event says who may come, and how often: a distribution, an exam, meals or shifts. "
            "An administrator sets one up with New."
        )
        self._body.addWidget(EmptyState("calendar-check", nothing))
        self._body.addWidget(framed(column(self.terms, tiles, (self._pages, 1))))
        choosing = row(label(tr("&Event"), of=self._chooser), (self._chooser, 1), self._day, self._admit, self._new)
        buttons = row(*self._for_person, STRETCH, self._change, self._close, self._report)
        self.setLayout(column(choosing, (self._body, 1), buttons, margin=12))

        self._chooser.activated.connect(lambda: self._turn_to(self._chooser.currentData()))
        self._day.dateChanged.connect(lambda: self._turn_to(self._key))
        self._search.textChanged.connect(self._list)
        self._pages.currentChanged.connect(self._offer)
        for table in self._tables:
            table.chosen.connect(self._offer)
            table.verticalScrollBar().valueChanged.connect(self._read_times)
        workspace.event_changed.connect(self._list_events)
        workspace.operator_changed.connect(self._offer)
        workspace.visited.connect(self._read)
        self._timer = QTimer(self, interval=WATCH_EVERY)
        self._timer.timeout.connect(self._watch)
        self._timer.start()
        self._followed: Event | None = None
        self._list_events()

    @property
    def _event(self) -> Event | None:
        return self._workspace.definitions.events.get(self._key)

    @property
    def _table(self) -> Table:
        return self._tables[self._pages.currentIndex()]

    def showEvent(self, event: QShowEvent) -> None:
        self._watch()

    def _list_events(self) -> None:
        """It turns to the desk's event whenever another is chosen."""
        events, chosen = self._workspace.definitions.events, self._workspace.chosen_event
        key = chosen.key if chosen and chosen != self._followed else self._key
        self._followed = chosen
        self._chooser.clear()
        for event in events.values():
            self._chooser.addItem(event.label, event.key)
        self._chooser.setCurrentIndex(max(self._chooser.findData(key), 0))
        self._turn_to(self._chooser.currentData() or "")

    def _turn_to(self, key: str) -> None:
        self._key, self.attendance = key, None
        self._lane.forget()
        self._body.setCurrentIndex(bool(key))
        self._day.setVisible(bool(self._event and self._event.rule is not Rule.ONCE))
        if event := self._event:
            definitions = self._workspace.definitions
            self.terms.setText(definitions.terms(event))
            keys = list(dict.fromkeys([*event.per, *event.where]))
            who: dict[str, Callable[[Person], str]] = {tr("ID"): attrgetter("id"), tr("Name"): attrgetter("name")}
            who |= field_columns(definitions, keys)
            for table, when in zip(self._tables, (self._came, None, self._turned_away), strict=True):
                table.set_rows([])
                table.set_columns(
                    who | ({tr("When"): when} if when else {}), [11, 0, *[11] * len(keys), *[38] * bool(when)]
                )
        self._offer()
        self._read()

    def _watch(self) -> None:
        if self._today != date.today():  # a window left open overnight goes on to the new day
            follows, self._today = day_in(self._day) == self._today, date.today()
            if follows:
                self._day.setDate(QDate.currentDate())
        if not self._lane.busy:
            self._read()

    def _read(self) -> None:
        if (event := self._event) and self.isVisible():
            day, events = day_in(self._day), self._workspace.desk.events
            self._lane.run(
                "",
                lambda _: events.attendance(event, day),
                self._show,
                lambda error: self.terms.setText(explain(error)),
            )

    def _show(self, attendance: Attendance) -> None:
        if attendance is not self.attendance:
            self.attendance = attendance
            self.terms.setText(self._workspace.definitions.terms(attendance.event))
            for count, number in zip(self._counts.values(), attendance.counts.values(), strict=True):
                count.setText(f"{number:,}")
            self._list()

    def _list(self) -> None:
        if not (attendance := self.attendance):
            return
        lists = attendance.came, attendance.absentees, attendance.turned_away
        for place, (table, people) in enumerate(zip(self._tables, lists, strict=True)):
            table.keep_place(self._workspace.directory.search(self._search.text(), people), attrgetter("key"))
            self._pages.setTabText(place, f"{self._titles[place]} ({len(people):,})")
        self._offer()

    def _offer(self) -> None:
        event, administrator = self._event, self._workspace.is_administrator
        for control in self._for_person:
            control.setEnabled(bool(event and self._table.current))
        for control in self._change, self._close:
            control.setEnabled(bool(event and administrator))
        for control in self._new, self._report:
            control.setEnabled(administrator)
        self._admit.setEnabled(bool(event and not event.closed))
        self._close.setText(tr("Re&open") if event and event.closed else tr("Cl&ose…"))
        self._read_times()

    def _read_times(self) -> None:
        """Only of the people on the screen, since each visit must be decrypted."""

        def fill(attempts: dict[int, list[Visit]]) -> None:
            self._attempts = attempts
            self._table.viewport().update()

        self._timing.forget()
        if (attendance := self.attendance) and (people := self._table.rows_on_show):
            self._timing.run(
                "", lambda _: self._workspace.desk.events.attempts(attendance, people), fill, lambda _: None
            )

    def _came(self, person: Person) -> str:
        visits = counted(self._attempts.get(person.key, []))
        if self._event and self._event.rule is Rule.IN_OUT:
            return ", ".join(f"{self._time(s.start)} → {self._time(s.end) if s.end else '…'}" for s in shifts(visits))
        return ", ".join(
            " · ".join(filter(None, [self._time(v), isolated(v.desk), v.override and v.words])) for v in visits
        )

    def _turned_away(self, person: Person) -> str:
        refused = [visit for visit in self._attempts.get(person.key, []) if visit.is_turned_away]
        return ", ".join(f"{self._time(visit)} · {visit.words}" for visit in refused)

    def _time(self, visit: Visit) -> str:
        day = self.attendance and self.attendance.day
        return moment_in_time(visit.time, "HH:mm" if visit.day == str(day or self._today) else "d MMM, HH:mm")

    def _begin_admitting(self) -> None:
        self._workspace.choose_event(self._event)
        self.admitting_wanted.emit()

    def _added(self, event: Event) -> None:
        self._workspace.choose_event(event)
        self._saved(event)

    def _saved(self, _event: Event) -> None:
        self._workspace.reload_people()

    def _close_or_reopen(self) -> None:
        def change() -> None:
            self._workspace.errands.run("", lambda _: events.close(event, closed=not event.closed), self._saved)

        assert self._event
        events, event = self._workspace.desk.events, self._event
        if event.closed:
            change()
        else:
            confirm(
                self,
                tr("Close the event"),
                tr("Close {0}? Nobody else is then admitted, at any desk.").format(event.label),
                tr("Close it"),
                change,
            )
