"""What panels share with or without a registry: jobs, settings, and the print being looked at."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

from fingerdesk.analysis import Analysis
from fingerdesk.analysis.roi import DEFAULT_ROI_SIZE
from fingerdesk.files.contents import AS_FOUND
from fingerdesk.gui.widgets.jobs import JobRunner, Lane
from fingerdesk.methods import METHODS
from fingerdesk.methods.method import Method
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.sample import Refusal, Sample


class Bench(QObject):
    arrived = Signal(object)  # a new touch or file: a Sample or a Refusal
    print_changed = Signal()  # another print, or its core or the settings of `moments` changed

    def __init__(self, settings: QSettings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.jobs = JobRunner(self)
        self.chores = Lane(self.jobs)  # long work, such as imports and exports
        self.reading: Sample | Refusal | None = None
        self.moments = Moments(int(str(settings.value("roi_size", DEFAULT_ROI_SIZE))))
        self.read_options = AS_FOUND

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

    def method(self, name: str) -> Method:
        """With the operator's settings."""
        return self.moments if name == self.moments.name else METHODS[name]

    def set_moments(self, **settings: Any) -> None:
        self.moments = replace(self.moments, **settings)
        self.settings.setValue("roi_size", self.moments.roi_size)
        self.print_changed.emit()

    def close(self) -> None:
        self.jobs.close()
