"""Collects cyclic garbage in small doses, on the window's thread: Qt's objects must not die on a job's."""

import gc

from PySide6.QtCore import QObject, QTimer

EVERY = 500  # ms
BULK = 50_000  # new objects; so many are a library or a registry being loaded, and would take long to walk


def collect_on_this_thread(owner: QObject) -> None:
    def collect() -> None:
        new, _, rounds = gc.get_count()
        if new > BULK:
            gc.freeze()
        elif new > 1000:
            gc.collect(2 if rounds >= 20 else 1)

    gc.disable()
    gc.freeze()
    timer = QTimer(owner)
    timer.timeout.connect(collect)
    timer.start(EVERY)
