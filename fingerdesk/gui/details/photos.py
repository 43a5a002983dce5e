"""A person's photo: showing it, and taking one from a file or a webcam."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QMenu, QPushButton, QWidget

from fingerdesk.capture.camera import camera_frames
from fingerdesk.files.photos import PhotoSource, to_photo
from fingerdesk.gui.widgets.dialogs import choose_file, file_kinds, show
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.menu_items import menu_item
from fingerdesk.gui.widgets.parts import STRETCH, button, column, label, number, row
from fingerdesk.gui.widgets.theme import icon
from fingerdesk.gui.widgets.views.picture import Picture
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.logs import explain
from fingerdesk.model.prints import Array
from fingerdesk.runtime import Progress


def _pixmap(photo: bytes | None) -> QPixmap:
    (image := QPixmap()).loadFromData(photo or b"")
    return image


class PhotoView(Picture):
    """Hidden while there is none."""

    def __init__(self, height: int, photo: bytes | None = None) -> None:
        super().__init__(tr("Their photo"))
        self.setFixedSize(height * 5 // 6, height)
        self.set_photo(photo)

    def set_photo(self, photo: bytes | None) -> None:
        self.image = _pixmap(photo)
        if not photo or self.parentWidget():
            self.setVisible(bool(photo))
        self.update()


class PhotoChooser(QPushButton):
    def __init__(self, workspace: Workspace, lane: Lane) -> None:
        super().__init__(autoDefault=False)
        self.setAccessibleName(tr("Photo"))
        self._lane = lane
        self.photo: bytes | None = None  # as `Desk.edit` takes it
        menu = QMenu(self)
        kinds = file_kinds(tr("Pictures"), [".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff"])
        menu_item(menu, tr("From the &webcam…"), lambda: show(WebcamDialog(workspace, self.window(), self._take)))
        menu_item(
            menu, tr("From a &file…"), lambda: choose_file(self.window(), tr("Choose a photo"), kinds, self._take)
        )
        menu_item(menu, tr("&No photo"), partial(self.set_photo, b""))
        self.setMenu(menu)
        self.setIconSize(QSize(24, 24))
        self.set_photo(None)

    def _take(self, source: PhotoSource) -> None:
        self._lane.run(tr("Reading"), lambda _: to_photo(source), self.set_photo)

    def set_photo(self, photo: bytes | None) -> None:
        self.photo = photo
        self.setIcon(QIcon(_pixmap(photo)) if photo else icon("camera"))
        self.setText(tr("&Photo") if photo is None else tr("New &photo") if photo else tr("No &photo"))


class WebcamDialog(QDialog):
    seen = Signal(object)  # from the camera's thread

    def __init__(self, workspace: Workspace, parent: QWidget, take: Callable[[Array], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Take a photo"))
        self._lane, self._settings = Lane(workspace.jobs, self), workspace.settings
        self._frame: Array | None = None
        self._view, self._camera = (
            Picture(tr("The camera's picture")),
            number(int(str(self._settings.value("camera", 1))), 1, 9),
        )
        self._take = button(tr("Take it"), self.accept, "camera", primary=True)
        self._take.setDefault(True)
        buttons = row(
            label(tr("&Camera"), of=self._camera), self._camera, STRETCH, button(tr("Cancel"), self.reject), self._take
        )
        self.setLayout(column((self._view, 1), buttons, margin=14))
        self.resize(660, 560)
        self.seen.connect(self._show)
        self.accepted.connect(lambda: self._frame is None or take(self._frame))
        self._camera.valueChanged.connect(self._watch)
        self._watch(self._camera.value())

    def _watch(self, camera: int) -> None:
        def watch(progress: Progress) -> None:
            with closing(camera_frames(camera - 1)) as frames:
                for frame in frames:
                    progress(0, 0)
                    self.seen.emit(frame)

        self._settings.setValue("camera", camera)
        self._lane.forget()
        self._show(None, tr("Starting the camera…"))
        self._lane.run("", watch, failed=lambda error: self._show(None, explain(error)), endless=True)

    def _show(self, frame: Array | None, hint: str = "") -> None:
        self._frame, self._view.hint = frame, hint
        self._view.set_pixels(frame)
        self._take.setEnabled(frame is not None)
