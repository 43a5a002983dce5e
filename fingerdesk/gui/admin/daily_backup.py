"""Makes the day's backup by itself, and says when the last one was made, or why it failed."""

from datetime import datetime
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QWidget

from fingerdesk.gui.widgets.dialogs import choose_folder
from fingerdesk.gui.widgets.jobs import Cancelled, Lane
from fingerdesk.gui.widgets.labels import moment_in_time
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.runtime import Progress

LOOK_EVERY = 10 * 60_000  # ms


class DailyBackup(QLabel):
    trouble_changed = Signal(str)  # empty when there is none

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName(tr("Last backup"))
        self._backups, self._window, self._lane = workspace.desk.backups, window, Lane(workspace.jobs)
        self._timer = QTimer(self, interval=LOOK_EVERY)
        self._timer.timeout.connect(self._look)

    def start(self) -> None:
        self._timer.start()
        self._look()

    def stop(self) -> None:
        self._timer.stop()

    def ask_for_folder(self) -> None:
        def use(folder: Path) -> None:
            self._lane.run("", lambda _: self._backups.choose_folder(folder), lambda _: self._make(), self._fail)

        choose_folder(self._window, tr("Keep the daily backups in"), use)

    def _look(self) -> None:
        if not self._lane.busy:
            self._make()

    def _make(self) -> None:
        def make(progress: Progress) -> tuple[Path, float]:
            return (path := self._backups.write_daily(progress)), path.stat().st_mtime

        self._lane.run(tr("Backing up"), make, lambda made: self._show(*made), self._fail)

    def _show(self, path: Path, written: float) -> None:
        self.setText(
            tr("Backup: {0}").format(moment_in_time(datetime.fromtimestamp(written).isoformat(), "d MMM, HH:mm"))
        )
        self.setToolTip(f"<p>{escape(str(path))}</p>")
        self.trouble_changed.emit("")

    def _fail(self, error: Exception) -> None:
        self.setText(tr("Backup failed"))
        why = tr("It was cancelled.") if isinstance(error, Cancelled) else explain(error)
        words = tr(
            "Today's backup failed, and will be tried again. {0} An administrator can choose another folder in the "
            "Registry menu."
        )
        self.trouble_changed.emit(words.format(why))
