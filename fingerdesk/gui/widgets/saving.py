"""Saves what a view or a table shows, through its window's job runner."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from fingerdesk.files.outputs import write_private
from fingerdesk.gui.widgets.dialogs import choose_new_file, tell
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import isolated
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.reports.marks import encode_png
from fingerdesk.runtime import Progress

Write = Callable[[Path, Iterable[Path], Progress], object]  # takes where to, and the files that it must not replace


class Saver(QObject):
    """A window has one. `private` means from the registry: it leaves only if `permit` does not refuse."""

    def __init__(self, lane: Lane, permit: Callable[[str], object], parent: QObject) -> None:
        super().__init__(parent)
        self._lane, self._permit = lane, permit
        self.inputs: set[Path] = set()  # every file that the window has shown

    @classmethod
    def of(cls, widget: QWidget) -> "Saver":
        holder: QObject | None = widget
        while holder and not (saver := holder.findChild(cls)):
            holder = holder.parent()
        assert saver
        return saver

    def save(self, parent: QWidget, suggestion: str, write: Write, private: bool = False) -> None:
        def start(path: Path) -> None:
            inputs, done = list(self.inputs), tr("Saved {0}. It is not encrypted.").format(isolated(path.name))
            self.run(lambda progress: write(path, inputs, progress), lambda: tell(parent.window(), done), private)

        choose_new_file(parent.window(), tr("Export"), suggestion, start)

    def run(self, work: Callable[[Progress], object], then: Callable[[], object], private: bool) -> None:
        def permitted(progress: Progress) -> None:
            if private:
                self._permit("view")
            work(progress)

        self._lane.run(tr("Exporting"), permitted, lambda _: then())


def save_picture(view: QWidget, suggestion: str, picture: QImage | bytes, private: bool) -> None:
    """An image is saved as PNG; bytes are in the format that `suggestion` ends in."""

    def write(path: Path, inputs: Iterable[Path], _: Progress) -> None:
        if path.suffix.lower() != (ending := Path(suggestion).suffix):
            raise FingerdeskError("unknown-format", tr("The picture's name must end in {0}.").format(ending))
        write_private(path, encode_png(picture) if isinstance(picture, QImage) else picture, inputs)

    Saver.of(view).save(view, suggestion, write, private)
