"""Sets up the watched folder, and the chosen reader's rotation and scale."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QRadioButton, QTabWidget, QWidget

from fingerdesk.capture.best_frame import CaptureEvent, Preview
from fingerdesk.capture.readers.geometry import Geometry
from fingerdesk.capture.readers.reader import Reader
from fingerdesk.capture.readers.settings import ReaderSettings
from fingerdesk.capture.readers.watched import WatchedFolder
from fingerdesk.gui.scanner.geometry_page import GeometryPage
from fingerdesk.gui.widgets.dialogs import choose_folder, tell
from fingerdesk.gui.widgets.parts import STRETCH, button, column, field, framed, label, row
from fingerdesk.language import tr


class ReaderDialog(QDialog):
    saved = Signal(object)  # the new ReaderSettings

    def __init__(self, settings: ReaderSettings, reader: Reader | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Set up readers"))
        self._settings, self._reader = settings, reader
        self._folder = field(tr("Folder"), tr("None"))
        self._folder.setText(settings.watched_folder)
        self._remove = QRadioButton(tr("Remove each file once it is taken"))
        self._leave = QRadioButton(tr("Leave the files in the folder"))
        if settings.watched_folder:
            (self._remove if settings.remove_taken else self._leave).setChecked(True)
        browse = button(
            tr("Choose…"),
            lambda: choose_folder(self, tr("Watched folder"), lambda path: self._folder.setText(str(path))),
        )
        what = tr(
            "For a reader that comes with its own capture program. "
            "Have that program save its images in one folder; each new one is taken as a touch."
        )
        warning = tr("Files left there are not encrypted: anyone who gets this computer can read those fingerprints.")
        choosing = row(label(tr("&Folder"), of=self._folder), (self._folder, 1), browse)
        self.tabs = QTabWidget()
        page = column(
            label(what, wrap=True),
            choosing,
            self._remove,
            self._leave,
            label(warning, "muted", wrap=True),
            STRETCH,
            margin=12,
        )
        self.tabs.addTab(framed(page), tr("Watched folder"))
        self.page = GeometryPage(reader, settings.geometries.get(reader.key, Geometry())) if reader else None
        if self.page:
            self.tabs.addTab(self.page, tr("Scale and rotation"))
        self.setLayout(
            column(
                self.tabs,
                row(STRETCH, button(tr("Cancel"), self.reject), button(tr("Save"), self._save, primary=True)),
                margin=12,
            )
        )
        self.resize(700, 540 if reader else 300)

    def show_event(self, event: CaptureEvent) -> None:
        if self.page and isinstance(event, Preview):
            self.page.view.show_print(event.print)

    def _save(self) -> None:
        folder, settings = self._folder.text().strip(), self._settings
        if folder and not (self._remove.isChecked() or self._leave.isChecked()):
            tell(self, tr("Watched folder"), tr("Choose whether taken files are removed or left."))
            return
        chosen = WatchedFolder.key if folder and folder != settings.watched_folder else settings.chosen
        geometries = settings.geometries | ({self._reader.key: self.page.chosen} if self._reader and self.page else {})
        self.saved.emit(ReaderSettings(chosen, folder, self._remove.isChecked(), geometries))
        self.accept()
