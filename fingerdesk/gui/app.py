"""Starts Qt, signs the operator in and opens the window."""

import sys
from contextlib import ExitStack
from threading import Thread

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from fingerdesk.compiling import show_compiling
from fingerdesk.demo import empty_demo_desk
from fingerdesk.desk.desk import Desk
from fingerdesk.desk.programs.serving import StartServer
from fingerdesk.desk.warm_up import warm_up_matcher
from fingerdesk.gui.admin.sign_in import SignIn
from fingerdesk.gui.garbage_collection import collect_on_this_thread
from fingerdesk.gui.inspector_window import InspectorWindow
from fingerdesk.gui.language_menu import apply_language
from fingerdesk.gui.screens import keep_dialogs_within_screen, show_within_screen
from fingerdesk.gui.widgets.dialogs import show_error
from fingerdesk.gui.widgets.jobs import JobBar
from fingerdesk.gui.widgets.theme import apply_theme
from fingerdesk.gui.window import Window
from fingerdesk.runtime import resource

TYPING = 1000  # ms of the sign-in window, after which somebody is typing there and the cores are free


def run_window(location: str | None, demo: bool, start_server: StartServer | None = None) -> None:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("fingerdesk")
    app.setDesktopFileName("fingerdesk")
    app.setWindowIcon(QIcon(str(resource("fingerdesk.png"))))
    apply_language(app)
    settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "fingerdesk", "window")
    apply_theme(str(settings.value("theme", "system")))
    app.styleHints().colorSchemeChanged.connect(lambda: apply_theme(str(settings.value("theme", "system"))))
    sys.excepthook = lambda _kind, error, _traceback: show_error(app.activeWindow(), error)
    collect_on_this_thread(app)
    keep_dialogs_within_screen(app)
    show_compiling(JobBar.for_all)

    with ExitStack() as open_things:

        def open_window(desk: Desk) -> None:
            window = Window(open_things.enter_context(desk), settings, demo, start_server)
            open_things.callback(window.close)
            show_within_screen(window)

        def open_inspector() -> None:
            open_things.callback((inspector := InspectorWindow(settings)).close)
            show_within_screen(inspector)

        if demo:
            open_window(open_things.enter_context(empty_demo_desk()))
        else:
            sign_in = SignIn(location, settings)
            sign_in.opened.connect(open_window)
            sign_in.inspector_wanted.connect(open_inspector)
            sign_in.show()
            QTimer.singleShot(TYPING, lambda: Thread(target=warm_up_matcher).start() if sign_in.isVisible() else None)
        app.exec()
