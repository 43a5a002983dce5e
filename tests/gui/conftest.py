import gc

import pytest
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication

from fingerdesk.gui.widgets.theme import apply_theme
from fingerdesk.gui.window import Window
from fingerdesk.logs import start_logging
from tests.gui.driver import Driver


@pytest.fixture
def open_window(qtbot, tmp_path, desk, bus):
    def opener(**options):
        windows.append(
            window := Window(desk, QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat), **options)
        )
        window.show()
        window.activateWindow()
        return Driver(window, qtbot)

    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    apply_theme("light")
    start_logging()
    windows = []
    gc.disable()  # as in the program, garbage is collected on the window's thread alone
    yield opener
    for window in windows:
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect()
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def operator(open_window):
    return open_window()
