from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.gui.screens import keep_dialogs_within_screen, show_within_screen


def test_a_window_and_its_dialog_are_no_larger_than_the_screen(qtbot, qapp):
    qtbot.addWidget(window := QWidget())
    room = window.screen().availableGeometry()
    window.resize(room.size() + QSize(20, 20))
    show_within_screen(window)
    assert window.isMaximized()
    keep_dialogs_within_screen(qapp)
    try:
        (dialog := QDialog(window)).resize(300, room.height() + 20)
        dialog.show()
        dialog.activateWindow()
        qtbot.waitUntil(lambda: dialog.width() == 300 and room.contains(dialog.geometry()))
    finally:
        qapp.focusWindowChanged.disconnect()
