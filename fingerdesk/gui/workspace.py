"""What the panels share: a bench, the desk and its people."""

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.enrollment.draft import DEFAULT_FINGERS
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.model.directory import Directory
from fingerdesk.model.errors import SignedOut
from fingerdesk.model.records import Person
from fingerdesk.model.roles import Role

IDLE_MINUTES = 5
WATCH_EVERY = 700  # ms between looks for other desks' changes


class Workspace(Bench):
    people_changed = Signal()
    trouble_changed = Signal(str)  # with the registry; empty when there is none
    visited = Signal()
    operator_changed = Signal()
    signed_out = Signal()  # their account was removed or reset at another desk
    rearm_wanted = Signal()  # the next person is due

    def __init__(self, desk: Desk, settings: QSettings, parent: QObject) -> None:
        super().__init__(settings, parent)
        self.desk = desk
        self.finger_due = DEFAULT_FINGERS[0]  # the one that the operator is asked for
        self.directory = Directory()
        self._has_read = False
        self.errands = Lane(self.jobs)  # short changes to the registry
        self._loading = Lane(self.jobs)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._watch)
        self._timer.start(WATCH_EVERY)
        self.operator_changed.connect(self._loading.forget)

    def person(self, key: int) -> Person | None:
        return self.directory.by_key.get(key)

    @property
    def is_administrator(self) -> bool:
        return self.desk.operator.role is Role.ADMINISTRATOR

    @property
    def consent_wording(self) -> str:
        usual = tr("I agree that my fingerprints are stored and used to identify me. I may ask for them to be erased.")
        return str(self.settings.value("consent_wording", usual))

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
            self.directory = directory
            self.people_changed.emit()

    def _report(self, error: Exception) -> None:
        if isinstance(error, SignedOut):
            self.take_people(Directory())
            self.signed_out.emit()
        else:
            self.trouble_changed.emit(explain(error))

    def close(self) -> None:
        self._timer.stop()
        super().close()
