"""Times a drag of the core, from each mouse move until the viewer and the page on show are painted afresh.

xvfb-run -s '-screen 0 1366x768x24' .venv/bin/python -m scripts.inspector_timings
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time, sleep

import numpy as np
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fingerdesk.demo import empty_demo_desk
from fingerdesk.gui.garbage_collection import collect_on_this_thread
from fingerdesk.gui.widgets.theme import apply_theme
from fingerdesk.gui.window import Window
from fingerdesk.reports.marks import to_qt
from scripts.screenshots import Waiter
from tests.gui.driver import Driver
from tests.support import save

MOVES = 60


def drag(operator: Driver) -> list[float]:
    bench, view = operator.window.workspace, operator.named("The print, with its core and ROI")
    bench.move_core(None)
    operator.settle()
    start, times = view.mapFromScene(to_qt(bench.analysis.core)), []
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
    for step in range(1, MOVES + 1):
        before, started = bench.analysis.core, perf_counter()
        QTest.mouseMove(view.viewport(), start + QPoint(step, step // 2))
        while not bench.jobs.idle:
            sleep(0.0005)
            QApplication.processEvents()
        for _ in range(3):  # a scene's change, the view's update and the paint are an event each
            QApplication.processEvents()
        times.append(1000 * (perf_counter() - started))
        assert bench.analysis.core != before
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton)
    return times


if __name__ == "__main__":
    app = QApplication([])
    apply_theme("light")
    collect_on_this_thread(app)  # as the program does
    with TemporaryDirectory() as folder, empty_demo_desk() as desk:
        window = Window(desk, QSettings(f"{folder}/window.ini", QSettings.Format.IniFormat), True)
        window.show()
        operator = Driver(window, Waiter())
        operator.menu("Features")
        operator.drop(save(Path(folder, "probe.png"), 2, 5))
        for page in "Twelve moments", "Moment space", "Stages":
            operator.page(page)
            if page == "Stages":
                operator.select("Method", "moments")
            spent = process_time()
            median, worst = np.percentile(drag(operator), [50, 100])
            spent = 1000 * (process_time() - spent) / MOVES
            print(f"{median:3.0f} ms median, {worst:3.0f} at worst, {spent:3.0f} of processor time: {page}")
        window.close()
