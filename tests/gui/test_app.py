"""The program's start, in a process of its own, since it makes the application."""

import os
import subprocess
import sys

VISIT = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QPushButton
from fingerdesk.gui.app import run_window

def press_and_look(app):
    (sign_in,) = (window for window in app.topLevelWidgets() if window.isVisible())
    (button,) = (b for b in sign_in.findChildren(QPushButton) if b.text() == "Inspect prints without a registry")
    button.click()
    print(sorted(window.windowTitle() for window in app.topLevelWidgets() if window.isVisible()))

QApplication.exec = press_and_look
run_window(sys.argv[1], False)
"""


def test_the_sign_in_window_opens_the_inspector_and_makes_no_registry(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FINGERDESK_")}
    environment |= {"FINGERDESK_LANGUAGE": "en", "QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(tmp_path)}
    command = [sys.executable, "-c", VISIT, str(tmp_path / "registry.db")]
    ran = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=True)
    assert ran.stdout.strip() == "['Sign in to fingerdesk', 'fingerdesk inspector']"
    assert not (tmp_path / "registry.db").exists()
