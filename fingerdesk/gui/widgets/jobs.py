"""The one job runner: slow work leaves the window's thread, and its result comes back to it."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from fingerdesk.gui.widgets.parts import button, label, row
from fingerdesk.language import tr
from fingerdesk.runtime import Progress

Result = TypeVar("Result")

SHOWN_AFTER = 0.25  # seconds; quicker jobs come and go unseen


class Cancelled(Exception):
    """Raised inside a job, by its progress function."""


@dataclass(eq=False)
class Job:
    lane: "Lane"
    title: str
    started: float
    endless: bool  # it listens until it is stopped
    done: int = 0
    total: int = 0
    cancelled: bool = False  # it stops at its next step, and its `failed` is told
    forgotten: bool = False  # as well, nobody is told

    def progress(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        if self.cancelled:
            raise Cancelled


class JobRunner(QObject):
    failed = Signal(object)  # an error that its job had no handler for
    ended = Signal(object, object, object)  # from a lane's thread: the job, whom to tell, and what

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self.lanes: list[Lane] = []
        self._only: Lane | None = None
        self._held: list[Callable[[], None]] = []
        self.ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, job: Job, listener: Callable[[Any], object] | None, outcome: object) -> None:
        if self._only not in (None, job.lane):
            self._held.append(lambda: self._deliver(job, listener, outcome))
            return
        self.jobs.remove(job)
        if listener and not job.forgotten:
            listener(outcome)

    def hold(self, except_for: "Lane") -> None:
        """Other lanes' results wait for `release`."""
        self._only = except_for

    def release(self) -> None:
        held, self._held, self._only = self._held, [], None
        for deliver in held:
            deliver()

    @property
    def idle(self) -> bool:
        return all(job.endless or self._only not in (None, job.lane) for job in self.jobs)

    def close(self) -> None:
        for lane in self.lanes:
            lane.forget()
        for lane in self.lanes:
            lane.worker.shutdown()


class Lane:
    """Its jobs run one after another, in the order given."""

    def __init__(self, runner: JobRunner, dialog: QDialog | None = None) -> None:
        """A dialog's lane ends with it."""
        self._runner = runner
        if dialog:
            dialog.finished.connect(lambda: self._end())
        self.worker = ThreadPoolExecutor(1, "job")
        runner.lanes.append(self)

    @property
    def busy(self) -> bool:
        return any(job.lane is self and not job.forgotten for job in self._runner.jobs)

    def run(
        self,
        title: str,
        work: Callable[[Progress], Result],
        then: Callable[[Result], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        *,
        endless: bool = False,
    ) -> None:
        """`work` runs on the lane's thread; `then`, or `failed`, on the window's. An untitled job is not shown."""

        def perform() -> None:
            try:
                job.progress(0, 0)
                self._runner.ended.emit(job, then, work(job.progress))
            except Exception as error:
                unhandled = None if isinstance(error, Cancelled) else self._runner.failed.emit
                self._runner.ended.emit(job, failed or unhandled, error)

        job = Job(self, title, time.monotonic(), endless)
        self._runner.jobs.append(job)
        self.worker.submit(perform)

    def _end(self) -> None:
        self.forget()
        self.worker.shutdown(wait=False)
        self._runner.lanes.remove(self)

    def forget(self) -> None:
        """What was asked for so far is no longer wanted."""
        for job in self._runner.jobs:
            if job.lane is self:
                job.cancelled = job.forgotten = True


class JobBar(QWidget):
    """The oldest running job's progress, with a way to cancel it."""

    _common: ClassVar[tuple[str, int, int] | None] = None

    @classmethod
    @contextmanager
    def for_all(cls, title: str) -> Iterator[Progress]:
        """For work that every job waits on. All bars show it in their jobs' place, and it cannot be cancelled."""
        try:
            yield lambda done, total: setattr(cls, "_common", (title, done, total))
        finally:
            cls._common = None

    def __init__(self, runner: JobRunner) -> None:
        super().__init__()
        self._runner = runner
        self._title, self._bar = label(), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(160)
        self._cancel = button(tr("Cancel"), self._cancel_shown)
        self._cancel.setStyleSheet("padding: 0 10px")
        self._shown: Job | None = None
        self.setLayout(row(self._title, self._bar, self._cancel))
        self.hide()
        timer = QTimer(self)
        timer.timeout.connect(self._update)
        timer.start(100)

    def _update(self) -> None:
        slow = [
            job
            for job in self._runner.jobs
            if job.title and not job.cancelled and time.monotonic() > job.started + SHOWN_AFTER
        ]
        self._shown = job = None if (common := self._common) else next(iter(slow), None)
        title, done, total = common or ((job.title, job.done, job.total) if job else ("", 0, 0))
        self.setVisible(bool(title))
        if title:
            self._title.setText(tr("{0}: {1} of {2}").format(title, done, total) if total else f"{title}…")
            self._bar.setRange(0, total)
            self._bar.setValue(done)
            self._cancel.setVisible(bool(job and total))

    def _cancel_shown(self) -> None:
        if self._shown:
            self._shown.cancelled = True
