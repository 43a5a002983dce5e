"""Sets up the watched folder, the chosen reader's rotation and scale, and the makers' libraries."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QDialog, QFormLayout, QLineEdit, QRadioButton, QTabWidget, QWidget

from fingerdesk.capture.best_frame import CaptureEvent, Preview
from fingerdesk.capture.readers.geometry import Geometry
from fingerdesk.capture.readers.makers import DRIVERS
from fingerdesk.capture.readers.reader import Reader
from fingerdesk.capture.readers.settings import ReaderSettings
from fingerdesk.capture.readers.watched import WatchedFolder
from fingerdesk.gui.scanner.geometry_page import GeometryPage
from fingerdesk.gui.widgets.dialogs import choose_folder, tell
from fingerdesk.gui.widgets.parts import STRETCH, button, column, field, framed, label, row, typed_path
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
        what = tr(
            "For a reader that comes with its own capture program. "
            "Have that program save its images in one folder; each new one is taken as a touch."
        )
        warning = tr("Files left there are not encrypted: anyone who gets this computer can read those fingerprints.")
        choosing = self._choosing(self._folder, tr("Watched folder"))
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
        self._libraries = field(tr("Folder"), tr("None"), text=settings.library_folder)
        self.tabs.addTab(self._libraries_page(), tr("Makers' libraries"))
        self.setLayout(
            column(
                self.tabs,
                row(STRETCH, button(tr("Cancel"), self.reject), button(tr("Save"), self._save, primary=True)),
                margin=12,
            )
        )
        self.resize(700, 540 if reader else 300)

    def _choosing(self, folder: QLineEdit, title: str) -> QBoxLayout:
        browse = button(tr("Choose…"), lambda: choose_folder(self, title, lambda path: folder.setText(str(path))))
        return row(label(tr("&Folder"), of=folder), (folder, 1), browse)

    def _libraries_page(self) -> QWidget:
        def look() -> None:
            for driver, place in places.items():
                file = driver.library.find(typed_path(self._libraries))
                place.setText(str(file or tr("{0} was not found").format(driver.library.name)))

        what = tr(
            "These makers' readers work once the maker's own 64-bit library is installed. If it is not found, choose "
            "its folder. What is there will be run, so choose one that only you or an administrator can change."
        )
        places, found = {driver: label(role="muted", wrap=True) for driver in DRIVERS.values()}, QFormLayout()
        for driver, place in places.items():
            found.addRow(label(driver.maker), place)
        self._libraries.textChanged.connect(look)
        look()
        choosing = self._choosing(self._libraries, tr("Makers' libraries"))
        return framed(column(label(what, wrap=True), choosing, found, STRETCH, margin=12))

    def show_event(self, event: CaptureEvent) -> None:
        if self.page and isinstance(event, Preview):
            self.page.view.show_print(event.print)

    def _save(self) -> None:
        folder, settings = typed_path(self._folder), self._settings
        if folder and not (self._remove.isChecked() or self._leave.isChecked()):
            tell(self, tr("Watched folder"), tr("Choose whether taken files are removed or left."))
            return
        if (libraries := typed_path(self._libraries)) and not Path(libraries).is_absolute():
            tell(self, tr("Makers' libraries"), tr("Give the folder's whole path, or press Choose."))
            return
        chosen = WatchedFolder.key if folder and folder != settings.watched_folder else settings.chosen
        geometries = settings.geometries | ({self._reader.key: self.page.chosen} if self._reader and self.page else {})
        self.saved.emit(ReaderSettings(chosen, folder, self._remove.isChecked(), geometries, libraries))
        self.accept()
