"""The plain view for a queue: the live print, then photo, name and admission, to be read from two metres."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from fingerdesk.gui.identify.outcome import Announcement, OutcomePanel
from fingerdesk.gui.identify.sounds import Speaker
from fingerdesk.gui.widgets.parts import button, column, label, row, switch
from fingerdesk.gui.widgets.views.picture import Picture
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.prints import Array

SHOWN_FOR = {"admitted": 5, "leaving": 5, "again": 5}  # seconds
EXPLAINED_FOR = 15  # anything else


class DeskView(QWidget):
    left = Signal()

    def __init__(self, workspace: Workspace, touch_controls: QWidget) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._workspace = workspace
        self.speaker, self.outcome = Speaker(self), OutcomePanel(workspace, large=True)
        self._event, self._advice = label(role="far", wrap=True), label(role="far", wrap=True)
        self.live = Picture(tr("The live print"))
        self.live.setFixedSize(250, 300)
        self._sounds = switch(
            tr("&Sounds"),
            bool(workspace.settings.value("sounds", True, bool)),
            lambda on: workspace.settings.setValue("sounds", on),
        )
        heading = row(
            (self._event, 1),
            touch_controls,
            self._sounds,
            button(tr("Full window (F11)"), self.left.emit, "fullscreen-exit"),
        )
        self._advice.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._advice.setFixedWidth(self.live.width())
        body = row(column(self.live, (self._advice, 1)), (self.outcome, 1), spacing=16)
        self.setLayout(column(heading, (body, 1), margin=12, spacing=12))
        self.clearing = QTimer(self, singleShot=True)
        self.clearing.timeout.connect(lambda: workspace.present(None))
        QShortcut(Qt.Key.Key_Escape, self, self.left.emit)
        workspace.event_changed.connect(self._name_event)

    def showEvent(self, event: QShowEvent) -> None:
        self._name_event()
        self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.clearing.stop()
        self.speaker.stop()

    def _name_event(self) -> None:
        self._event.setText(event.label if (event := self._workspace.chosen_event) else tr("No event"))

    def show_print(self, pixels: Array | None, advice: str) -> None:
        if self.isVisible() or pixels is None:
            self.live.set_pixels(pixels)
            self._advice.setText(advice)

    def announce(self, said: Announcement) -> None:
        self.outcome.show_announcement(said)
        self.clearing.stop()
        if said.sound and self.isVisible():
            self._advice.clear()
            self.clearing.start(1000 * SHOWN_FOR.get(said.sound, EXPLAINED_FOR))
            if self._sounds.isChecked():
                self.speaker.play(said.sound)
