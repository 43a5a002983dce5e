"""What the panels share: the desk, its people, and the print being looked at."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

from fingerdesk.analysis.roi import DEFAULT_ROI_SIZE
from fingerdesk.desk.desk import Desk
from fingerdesk.desk.sample import Refusal, Sample
from fingerdesk.desk.sitting import DEFAULT_FINGERS
from fingerdesk.gui.jobs import JobRunner, Lane
from fingerdesk.methods import METHODS
from fingerdesk.methods.method import Method
from fingerdesk.methods.moments import Moments
from fingerdesk.registry.records import Person


class Workspace(QObject):
    arrived = Signal(object)  # a new touch or file: a Sample or a Refusal
    print_changed = Signal()  # another print, or its core or the settings of `moments` changed
    people_changed = Signal()
    rearm_wanted = Signal()  # the next person is due

    def __init__(self, desk: Desk, settings: QSettings, parent: QObject) -> None:
        super().__init__(parent)
        self.desk = desk
        self.settings = settings
        self.jobs = JobRunner(self)
        self.reading: Sample | Refusal | None = None
        self.moments = Moments(int(str(settings.value("roi_size", DEFAULT_ROI_SIZE))))
        self.stated_dpi: float | None = None  # the true resolution of image files, overriding their tags
        self.finger_due = DEFAULT_FINGERS[0]  # the one that the operator is asked for
        self.people: list[Person] = []
        self.chores = Lane(self.jobs)  # long work, such as imports and exports
        self._loading = Lane(self.jobs)

    @property
    def sample(self) -> Sample | None:
        return self.reading if isinstance(self.reading, Sample) else None

    def present(self, reading: Sample | Refusal | None) -> None:
        self.reading = reading
        self.print_changed.emit()
        if reading:
            self.arrived.emit(reading)

    def move_core(self, point: complex | None) -> None:
        """None goes back to the core that was found."""
        if sample := self.sample:
            self.reading = replace(sample, analysis=sample.analysis.with_core(point))
            self.print_changed.emit()

    def person(self, key: int) -> Person | None:
        return next((person for person in self.people if person.key == key), None)

    def method(self, name: str) -> Method:
        """With the operator's settings."""
        return self.moments if name == self.moments.name else METHODS[name]

    def set_moments(self, **settings: Any) -> None:
        self.moments = replace(self.moments, **settings)
        self.settings.setValue("roi_size", self.moments.roi_size)
        self.print_changed.emit()

    def reload_people(self) -> None:
        self._loading.run(self.tr("Reading the registry"), lambda _: self.desk.people(), self._take_people)

    def _take_people(self, people: list[Person]) -> None:
        self.people = people
        self.people_changed.emit()
