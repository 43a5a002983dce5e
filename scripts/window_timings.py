"""The window's part of scripts/timings.py: it starts the real program, and times it from inside."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

STARTED = perf_counter()

from PySide6.QtCore import QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication  # noqa: E402

from fingerdesk.__main__ import main  # noqa: E402


class Stopwatch:
    def __init__(self) -> None:
        self.longest_stall = 0.0

    def until(self, condition: Callable[[], object], started: float | None = None, pause: float = 0.001) -> float:
        started = started or perf_counter()
        while not condition():
            before = perf_counter()
            QApplication.processEvents()
            sleep(pause)
            self.longest_stall = max(self.longest_stall, perf_counter() - before)
        return perf_counter() - started

    def report(self, what: str, seconds: float) -> None:
        print(f"{seconds:9.3f} s  window: {what} (longest stall {1000 * self.longest_stall:.0f} ms)", flush=True)
        self.longest_stall = 0


def _megabytes(measure: str) -> float:
    return int(Path("/proc/self/status").read_text().partition(f"{measure}:")[2].split()[0]) * 1024 / 1e6


def drive(captures: int, probes: list[Path]) -> None:
    def act(action: Callable[[], object], done: Callable[[], object]) -> float:
        started = perf_counter()
        QTimer.singleShot(0, action)
        watch.until(lambda: perf_counter() > started + 0.002)
        return watch.until(done, started)

    def is_named(probe: Path) -> bool:
        return bool(
            window.identify.banner.title.text() == probe.name[:3] and window.workspace.sample.source == str(probe)
        )

    def main_windows() -> list:  # type: ignore[type-arg]
        return [
            widget for widget in QApplication.topLevelWidgets() if hasattr(widget, "workspace") and widget.isVisible()
        ]

    watch = Stopwatch()
    watch.report("sign-in shown", perf_counter() - STARTED)
    watch.report("main window shown, signed in", watch.until(main_windows, STARTED))
    (window,) = main_windows()
    watch.report("ready to identify", watch.until(lambda: window.workspace.jobs.idle, STARTED, 0.02))
    verdicts, after = [], []
    for path in probes:
        verdicts.append(act(partial(window.files.open_paths, [path]), partial(is_named, path)))
        after.append(watch.until(lambda: window.workspace.jobs.idle, pause=0.02))
    watch.report("image to verdict, median", median(verdicts))
    watch.report("image to verdict, worst", max(verdicts))
    watch.report("the second method's vote after it, first", after[0])
    watch.report("the second method's vote after it, median", median(after))
    person = window.workspace.directory.people[0]
    window.workspace.errands.run(
        "", lambda _: window.workspace.desk.edit(person, notes=str(perf_counter())), window.workspace.changed
    )
    watch.report("a record edited and shown", watch.until(lambda: window.workspace.person(person.key) != person))
    for index in range(window.tabs.count()):
        watch.report(
            f"{window.tabs.tabText(index)} tab",
            act(lambda index=index: window.tabs.setCurrentIndex(index), lambda: True),
        )
    watch.report("search the people", act(lambda: window.people.search.setText("filler 99"), lambda: True))
    window.tabs.setCurrentWidget(window.identify)
    for number in range(captures):
        touch = Taken(Sample.of(press(grow_finger(number % 8), number)), Advice.GOOD)
        window.scanner.readers.captured.emit(touch)
        watch.until(lambda: window.workspace.jobs.idle)
        if number in (captures // 10, captures - 1):
            watch.report(f"{_megabytes('VmRSS'):.0f} MB after {number + 1} captures", perf_counter() - STARTED)
    watch.report(f"{_megabytes('VmHWM'):.0f} MB at the most", perf_counter() - STARTED)
    window.close()


if __name__ == "__main__":
    from fingerdesk.analysis.advice import Advice
    from fingerdesk.capture.best_frame import Taken
    from fingerdesk.gui import app
    from fingerdesk.gui.admin.daily_backup import DailyBackup
    from fingerdesk.methods.sample import Sample
    from fingerdesk.synthetic.finger import grow_finger
    from fingerdesk.synthetic.impression import press

    touches, probe_files, sys.argv[1:] = int(sys.argv[1]), [Path(name) for name in sys.argv[2:]], []
    app.QApplication.exec = staticmethod(lambda: drive(touches, probe_files))
    DailyBackup.start = lambda _: None  # scripts/backup_timings.py times identifying during one
    main()
