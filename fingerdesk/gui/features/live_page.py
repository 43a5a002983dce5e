"""A page that follows the print on show, and works only while it can be seen."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from fingerdesk.analysis import Analysis
from fingerdesk.gui.bench import Bench
from fingerdesk.gui.features.enrolled import Enrolled
from fingerdesk.gui.widgets.jobs import Cancelled, Lane
from fingerdesk.runtime import Progress


class Follower:
    """Keeps up with a drag: the job under way is shown, and of those asked for meanwhile only the last runs."""

    def __init__(self, bench: Bench) -> None:
        self._lane, self._report = Lane(bench.jobs), bench.jobs.failed.emit
        self._next: Callable[[], None] | None = None

    def run(
        self,
        title: str,
        work: Callable[[Progress], Any],
        then: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        def end(listener: Callable[[Any], object], outcome: object) -> None:
            listener(outcome)
            self._go_on()

        def fail(error: Exception) -> None:
            if not isinstance(error, Cancelled):
                (failed or self._report)(error)

        self._next = lambda: self._lane.run(title, work, partial(end, then), partial(end, fail))
        self._go_on()

    def _go_on(self) -> None:
        if self._next and not self._lane.busy:
            start, self._next = self._next, None
            start()

    def forget(self) -> None:
        self._next = None
        self._lane.forget()


class LivePage(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench, self.enrolled = bench, Enrolled(bench)
        self._followers: list[Follower] = []
        self._subject: object = None
        bench.print_changed.connect(self.refresh)
        self.enrolled.on_change(self.refresh)

    def follower(self) -> Follower:
        """Its jobs are dropped when the print or the method's settings change, but not when the core moves."""
        self._followers.append(Follower(self.bench))
        return self._followers[-1]

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        analysis = self.bench.analysis
        if (subject := (analysis and analysis.print, self.bench.moments)) != self._subject:
            self._subject = subject
            for follower in self._followers:
                follower.forget()
        if analysis and self.isVisible():
            self.inspect(analysis)

    def inspect(self, analysis: Analysis) -> None:
        raise NotImplementedError
