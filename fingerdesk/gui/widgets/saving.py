"""Saves what a view or a table shows, through its window's job runner."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from fingerdesk.files.outputs import write_private
from fingerdesk.gui.widgets.dialogs import choose_new_file, tell
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.reports.marks import encode_png
from fingerdesk.runtime import Progress

Write = Callable[[Path, Iterable[Path], Progress], object]  # takes where to, and the files that it must not replace
Permit = Callable[[], object]  # audits an export from the registry, or refuses it
Private = bool | Sequence[Permit]


class Saver(QObject):
    """A window has one. What is `private` needs its persons' permits; True asks `permit`, which names nobody."""

    def __init__(self, lane: Lane, permit: Callable[[str], object], parent: QObject) -> None:
        super().__init__(parent)
        self._lane, self._permit = lane, partial(permit, "view")
        self.inputs: set[Path] = set()  # every file that the window has shown

    @classmethod
    def of(cls, widget: QWidget) -> "Saver":
        holder: QObject | None = widget
        while holder and not (saver := holder.findChild(cls)):
            holder = holder.parent()
        assert saver
        return saver

    def save(
        self, parent: QWidget, suggestion: str, write: Write, private: Private = False, endings: Sequence[str] = ()
    ) -> None:
        def start(path: Path) -> None:
            inputs, done = list(self.inputs), tr("Saved {0}. It is not encrypted.").format(path.name)
            self.run(
                lambda progress: write(path, inputs, progress),
                lambda: tell(parent.window(), tr("Export"), done),
                private,
            )

        choose_new_file(parent.window(), tr("Export"), suggestion, start, endings)

    def run(self, work: Callable[[Progress], object], then: Callable[[], object], private: Private) -> None:
        def permitted(progress: Progress) -> None:
            for permit in [self._permit] if private is True else private or ():
                permit()
            work(progress)

        self._lane.run(tr("Exporting"), permitted, lambda _: then())


def save_picture(view: QWidget, suggestion: str, pictures: Mapping[str, QImage | bytes], private: Private) -> None:
    """The one of `pictures` that the file's ending names. An image is saved as PNG."""

    def write(path: Path, inputs: Iterable[Path], _: Progress) -> None:
        if (picture := pictures.get(path.suffix.lower())) is None:
            words = tr("The picture's name must end in {0}.")
            raise FingerdeskError("unknown-format", words.format(tr(" or ").join(pictures)))
        write_private(path, encode_png(picture) if isinstance(picture, QImage) else picture, inputs)

    Saver.of(view).save(view, suggestion, write, private, list(pictures))
