"""What the panels share: a bench, the desk and its people."""

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.directory import Directory
from fingerdesk.desk.sitting import DEFAULT_FINGERS
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.model.records import Person
from fingerdesk.registry.operators import Role

IDLE_MINUTES = 5
WATCH_EVERY = 700  # ms between looks for other desks' changes


class Workspace(Bench):
    people_changed = Signal()
    trouble_changed = Signal(str)  # with the registry; empty when there is none
    visited = Signal()
    operator_changed = Signal()
    rearm_wanted = Signal()  # the next person is due

    def __init__(self, desk: Desk, settings: QSettings, parent: QObject) -> None:
        super().__init__(settings, parent)
        self.desk = desk
        self.finger_due = DEFAULT_FINGERS[0]  # the one that the operator is asked for
        self.directory = Directory()
        self._read: tuple[object, int] | None = None  # which state of the registry the directory shows
        self.errands = Lane(self.jobs)  # short changes to the registry
        self._loading = Lane(self.jobs)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._watch)
        self._timer.start(WATCH_EVERY)

    def person(self, key: int) -> Person | None:
        return self.directory.by_key.get(key)

    @property
    def is_administrator(self) -> bool:
        return self.desk.registry.operator.role is Role.ADMINISTRATOR

    @property
    def consent_wording(self) -> str:
        usual = tr("I agree that my fingerprints are stored and used to identify me. I may ask for them to be erased.")
        return str(self.settings.value("consent_wording", usual))

    @property
    def idle_minutes(self) -> int:
        return int(str(self.settings.value("idle_minutes", IDLE_MINUTES)))

    def reload_people(self) -> None:
        def read(_: object) -> Directory | None:
            with self.desk.reading() as mirror:
                if (mirror, mirror.revision) == self._read:
                    return None
                self._read, people = (mirror, mirror.revision), self.desk.people()
            return Directory(people, self.directory)

        self._loading.run("" if self._read else tr("Reading the registry"), read, self._take_people, self._report)

    def changed(self, _result: object) -> None:
        """For a job that has changed the people."""
        self.reload_people()

    def _watch(self) -> None:
        if not self._loading.busy:
            self.reload_people()

    def _take_people(self, directory: Directory | None) -> None:
        self.trouble_changed.emit("")
        if directory:
            self.directory = directory
            self.people_changed.emit()

    def _report(self, error: Exception) -> None:
        self.trouble_changed.emit(explain(error))

    def close(self) -> None:
        self._timer.stop()
        super().close()
