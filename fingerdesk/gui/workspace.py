"""What the panels share: a bench, the desk and its people."""

import hashlib

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.enrollment.draft import DEFAULT_FINGERS
from fingerdesk.desk.programs.reception import DeskRequest
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.model.definitions import Definitions
from fingerdesk.model.directory import Directory
from fingerdesk.model.errors import SignedOut
from fingerdesk.model.events import Event
from fingerdesk.model.records import Person
from fingerdesk.model.roles import Role

IDLE_MINUTES = 5
WATCH_EVERY = 700  # ms between looks for other desks' changes


class Workspace(Bench):
    people_changed = Signal()
    trouble_changed = Signal(str)  # with the registry; empty when there is none
    visited = Signal()  # or a visit was voided
    event_changed = Signal()  # another was chosen, or the definitions changed
    operator_changed = Signal()
    signed_out = Signal()  # their account was removed or reset at another desk
    rearm_wanted = Signal()  # the next person is due

    def __init__(self, desk: Desk, settings: QSettings, parent: QObject) -> None:
        super().__init__(settings, parent)
        self.desk = desk
        self.finger_due = DEFAULT_FINGERS[0]  # the one that the operator is asked for
        self.directory = Directory()
        self.request: DeskRequest | None = None  # another program's, which the operator has been shown
        self._event_setting = f"events/{self.mark()}"  # one for each registry
        self._has_read, self._event = False, str(settings.value(self._event_setting, ""))
        self.errands = Lane(self.jobs)  # short changes to the registry
        self._loading = Lane(self.jobs)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._watch)
        self._timer.start(WATCH_EVERY)
        self.operator_changed.connect(self._loading.forget)
        self.event_changed.connect(self._prepare_event)

    def person(self, key: int) -> Person | None:
        return self.directory.by_key.get(key)

    @property
    def is_administrator(self) -> bool:
        return self.desk.operator.role is Role.ADMINISTRATOR

    @property
    def consent_wording(self) -> str:
        usual = tr("I agree that my fingerprints are stored and used to identify me. I may ask for them to be erased.")
        return self.definitions.consent_wording or str(self.settings.value("consent_wording", usual))  # 0.1.0's

    @property
    def definitions(self) -> Definitions:
        return self.directory.definitions

    @property
    def chosen_event(self) -> Event | None:
        """The one that this desk admits people to. It is remembered, so that a restart lets no repeat through."""
        return self.event_among(self.definitions)

    def event_among(self, definitions: Definitions) -> Event | None:
        return next((event for event in definitions.events.values() if self.mark(event) == self._event), None)

    def choose_event(self, event: Event | None) -> None:
        self._event = self.mark(event) if event else ""
        self.settings.setValue(self._event_setting, self._event)
        self.event_changed.emit()

    def mark(self, event: Event | None = None) -> str:
        """For the registry, or one of its events. The settings are not encrypted, so they do not name it."""
        return hashlib.sha256(f"{self.desk.place} {event and event.key}".encode(errors="replace")).hexdigest()[:16]

    def _prepare_event(self) -> None:
        if event := self.chosen_event:
            self.errands.run("", lambda _: self.desk.events.prepare(event), failed=lambda _: None)

    @property
    def idle_minutes(self) -> int:
        return int(str(self.settings.value("idle_minutes", IDLE_MINUTES)))

    def permit_export(self, what: str) -> None:
        self.desk.permit_export(what)

    def reload_people(self) -> None:
        title = "" if self._has_read else tr("Reading the registry")
        self._loading.run(title, lambda _: self.desk.directory(), self.take_people, self._report)

    def changed(self, _result: object) -> None:
        """For a job that has changed the people."""
        self.reload_people()

    def _watch(self) -> None:
        if not self._loading.busy:
            self.reload_people()

    def take_people(self, directory: Directory) -> None:
        self._has_read = True
        self.trouble_changed.emit("")
        if directory is not self.directory:
            earlier, self.directory = self.definitions, directory
            self.people_changed.emit()
            if self.definitions is not earlier:
                self.event_changed.emit()

    def _report(self, error: Exception) -> None:
        if isinstance(error, SignedOut):
            self.take_people(Directory())
            self.signed_out.emit()
        else:
            self.trouble_changed.emit(explain(error))

    def close(self) -> None:
        self._timer.stop()
        super().close()
