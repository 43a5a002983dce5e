"""Takes the pictures of docs/inspector.md, of the real windows on synthetic prints.

xvfb-run -s '-screen 0 1366x768x24' .venv/bin/python -m scripts.inspector_pictures docs/pictures [dark]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fingerdesk.demo import empty_demo_desk, finger_seed
from fingerdesk.gui.inspector_window import InspectorWindow
from fingerdesk.gui.widgets.theme import apply_theme
from fingerdesk.gui.window import Window
from fingerdesk.model.prints import Finger
from scripts.screenshots import Waiter
from tests.gui.driver import Driver
from tests.support import save, save_folder


def take(operator: Driver, picture: Path) -> None:
    operator.settle()
    QTest.qWait(500)  # for the progress bar to go
    operator.window.grab().save(str(picture))


def with_registry(operator: Driver, scratch: Path, pictures: Path) -> None:
    operator.menu("Features")
    operator.drop(save(scratch / "probe.png", finger_seed(1, Finger.RIGHT_INDEX), 5))
    operator.type("Compare with", "D001")
    operator.press(Qt.Key.Key_Escape)
    operator.named("Turn and shift").setValue(35)
    take(operator, pictures / "moments.png")


def without_registry(operator: Driver, scratch: Path, pictures: Path) -> None:
    operator.drop(save(scratch / "first.png", 2, 1))
    operator.page("Stages")
    operator.select("Method", "moments")
    operator.named("The method's stages").setCurrentRow(4)
    take(operator, pictures / "stages.png")
    operator.drop(scratch / "first.png", save(scratch / "second.png", 2, 4))
    take(operator, pictures / "compare.png")
    folder = save_folder(scratch / "prints", range(12), 5)
    save(folder / "100_6.png", 1, 7)  # filed under the wrong finger
    operator.drop(folder)
    operator.click("moments")
    operator.click("Run")
    operator.named("Folder").setText(folder.name)
    take(operator, pictures / "evaluate.png")


if __name__ == "__main__":
    app = QApplication([])
    apply_theme(sys.argv[2] if sys.argv[2:] else "light")
    with TemporaryDirectory() as folder, empty_demo_desk() as desk:
        settings = QSettings(f"{folder}/window.ini", QSettings.Format.IniFormat)
        windows = Window(desk, settings, True), InspectorWindow(settings)
        for window, photograph in zip(windows, (with_registry, without_registry), strict=True):
            window.resize(1280, 700)
            window.show()
            photograph(Driver(window, Waiter()), Path(folder), Path(sys.argv[1]))
            window.close()
