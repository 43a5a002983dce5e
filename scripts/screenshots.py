"""Takes the manual's pictures of the real window, on synthetic prints.

xvfb-run -s '-screen 0 1366x768x24' .venv/bin/python -m scripts.screenshots docs/pictures
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabWidget

from fingerdesk.demo import demo_name, empty_demo_desk, finger_seed
from fingerdesk.gui.language_menu import apply_language
from fingerdesk.gui.widgets.theme import apply_theme
from fingerdesk.gui.window import Window
from fingerdesk.language import language
from fingerdesk.model.prints import Finger
from tests.gui.driver import Driver
from tests.support import save

SIZE = 1280, 700


class Waiter:
    """Stands in for pytest-qt's bot."""

    def waitUntil(self, condition: Callable[[], bool], timeout: int) -> None:
        for _ in range(timeout // 5):
            if condition():
                return
            QApplication.processEvents()
            sleep(0.005)
        raise TimeoutError


def photograph(operator: Driver, scratch: Path, pictures: Path) -> None:
    def touch(person: int, finger: Finger, *touches: int) -> None:
        seed = finger_seed(person, finger)
        operator.drop(*(save(scratch / f"print-{seed}-{number}.png", seed, number) for number in touches))

    def take(name: str) -> None:
        QTest.qWait(1000)  # for the progress bar to go
        operator.window.grab().save(str(pictures / f"{name}.png"))

    touch(1, Finger.RIGHT_INDEX, 5)
    if language() != "en":
        take(f"identify-{language()}")
        return
    take("identify")
    operator.menu("Features")
    take("features")
    operator.menu("People")
    operator.type("Search", "D00")
    operator.named("People").selectRow(0)
    take("people")
    operator.menu("Desk view")
    touch(4, Finger.RIGHT_INDEX, 5)  # their household has collected
    take("desk-view")
    operator.menu("Events")
    operator.window.resize(*SIZE)
    operator.window.events.findChild(QTabWidget).setCurrentIndex(1)
    take("events")
    operator.menu("Enroll")
    operator.type("ID", "D009")
    operator.type("Name", demo_name(9))
    operator.click("Agrees")
    touch(9, Finger.RIGHT_INDEX, 0, 1, 2)
    touch(9, Finger.LEFT_INDEX, 0)
    take("enroll")


if __name__ == "__main__":
    app = QApplication([])
    apply_theme("light")
    for code in "en", "ar":
        os.environ.update(FINGERDESK_LANGUAGE=code, FINGERDESK_DESK="Gate 1")
        language.cache_clear()
        apply_language(app)
        with TemporaryDirectory() as folder, empty_demo_desk() as desk:
            window = Window(desk, QSettings(f"{folder}/window.ini", QSettings.Format.IniFormat), True)
            window.resize(*SIZE)
            window.show()
            photograph(Driver(window, Waiter()), Path(folder), Path(sys.argv[1]))
            window.close()
