"""What the panels share: the desk, its people, and the print being looked at."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.roi import DEFAULT_ROI_SIZE
from fingerdesk.desk.desk import Desk
from fingerdesk.desk.directory import Directory
from fingerdesk.desk.sitting import DEFAULT_FINGERS
from fingerdesk.files.contents import AS_FOUND
from fingerdesk.gui.widgets.jobs import JobRunner, Lane
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.methods import METHODS
from fingerdesk.methods.method import Method
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.records import Person
from fingerdesk.registry.operators import Role

IDLE_MINUTES = 5
WATCH_EVERY = 700  # ms between looks for other desks' changes


class Workspace(QObject):
    arrived = Signal(object)  # a new touch or file: a Sample or a Refusal
    print_changed = Signal()  # another print, or its core or the settings of `moments` changed
    people_changed = Signal()
    trouble_changed = Signal(str)  # with the registry; empty when there is none
    visited = Signal()
    operator_changed = Signal()
    rearm_wanted = Signal()  # the next person is due

    def __init__(self, desk: Desk, settings: QSettings, parent: QObject) -> None:
        super().__init__(parent)
        self.desk = desk
        self.settings = settings
        self.jobs = JobRunner(self)
        self.reading: Sample | Refusal | None = None
        self.moments = Moments(int(str(settings.value("roi_size", DEFAULT_ROI_SIZE))))
        self.read_options = AS_FOUND
        self.finger_due = DEFAULT_FINGERS[0]  # the one that the operator is asked for
        self.directory = Directory()
        self._read: tuple[object, int] | None = None  # which state of the registry the directory shows
        self.errands = Lane(self.jobs)  # short changes to the registry
        self.chores = Lane(self.jobs)  # long work, such as imports and exports
        self._loading = Lane(self.jobs)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._watch)
        self._timer.start(WATCH_EVERY)

    @property
    def sample(self) -> Sample | None:
        return self.reading if isinstance(self.reading, Sample) else None

    @property
    def analysis(self) -> Analysis | None:
        return self.sample.analysis if self.sample else None

    def state(self, **facts: Any) -> None:
        """About the files that are opened from now on."""
        self.read_options = self.read_options._replace(**facts)

    def present(self, reading: Sample | Refusal | None) -> None:
        self.reading = reading
        self.print_changed.emit()
        if reading:
            self.arrived.emit(reading)

    def move_core(self, point: complex | None) -> None:
        """None goes back to the core that was found."""
        if (sample := self.sample) and sample.analysis:
            self.reading = replace(sample, analysis=sample.analysis.with_core(point))
            self.print_changed.emit()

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

    def method(self, name: str) -> Method:
        """With the operator's settings."""
        return self.moments if name == self.moments.name else METHODS[name]

    def set_moments(self, **settings: Any) -> None:
        self.moments = replace(self.moments, **settings)
        self.settings.setValue("roi_size", self.moments.roi_size)
        self.print_changed.emit()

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
        self.jobs.close()
