"""What panels share with or without a registry: jobs, settings, and the print being looked at."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QSettings, Signal

from fingerdesk.analysis import Analysis
from fingerdesk.files.contents import AS_FOUND, ReadOptions
from fingerdesk.gui.widgets.jobs import JobRunner, Lane
from fingerdesk.gui.widgets.saving import Permit, Saver
from fingerdesk.language import tr
from fingerdesk.methods import METHODS
from fingerdesk.methods.method import Method
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.sample import Refusal, Sample
from fingerdesk.model.errors import FingerdeskError


class Source(NamedTuple):
    """Where a print to compare comes from."""

    title: str
    read: Callable[[], Sample]  # slow
    stored: tuple[int, int] | None = None  # the person's key and the impression's, if it is the registry's
    permits: tuple[Permit, ...] = ()  # which it then needs to leave the window

    @classmethod
    def of_file(cls, path: Path, read_options: ReadOptions) -> "Source":
        return cls(path.name, lambda: Sample.read(path, *read_options))

    @classmethod
    def of_sample(cls, sample: Sample) -> "Source":
        return cls(Path(sample.source).name, lambda: sample)


class Bench(QObject):
    arrived = Signal(object)  # a new touch or file: a Sample or a Refusal
    print_changed = Signal()  # another print, or its core or the settings of `moments` changed
    comparison_wanted = Signal(object, object)  # two Sources

    def __init__(self, settings: QSettings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.jobs = JobRunner(self)
        self.chores = Lane(self.jobs)  # long work, such as imports and exports
        self.reading: Sample | Refusal | None = None
        self.saver = Saver(self.chores, self.permit_export, self)
        self.moments = Moments(self._roi_size(Moments.picture))
        self.read_options = AS_FOUND

    @property
    def sample(self) -> Sample | None:
        return self.reading if isinstance(self.reading, Sample) else None

    @property
    def analysis(self) -> Analysis | None:
        return self.sample.analysis if self.sample else None

    def permit_export(self, what: str) -> None:
        """Raises unless something of the registry's may leave the window. Only a desk can allow that."""
        raise FingerdeskError("not-permitted", tr("This comes from the registry, and cannot be exported from here."))

    def state(self, **facts: Any) -> None:
        """About the files that are opened from now on."""
        self.read_options = self.read_options._replace(**facts)

    def present(self, reading: Sample | Refusal | None) -> None:
        self.reading = reading
        self.print_changed.emit()
        if reading:
            self.saver.inputs.add(Path(reading.source))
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
        """Each picture remembers its own ROI size."""
        if "picture" in settings:
            settings = {"roi_size": self._roi_size(settings["picture"]), **settings}
        self.moments = replace(self.moments, **settings)
        self.settings.setValue(f"roi_sizes/{self.moments.picture}", self.moments.roi_size)
        self.print_changed.emit()

    def _roi_size(self, picture: str) -> int:
        return int(str(self.settings.value(f"roi_sizes/{picture}", 0)))

    def close(self) -> None:
        self.jobs.close()
