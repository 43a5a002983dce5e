"""Messages, questions and file choosers. None blocks: the answer comes to a function."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from fingerdesk.language import tr
from fingerdesk.logs import explain


def show(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    QDialog.open(dialog)  # a print dialog's own takes arguments


def _box(parent: QWidget | None, kind: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    box = QMessageBox(kind, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def tell(parent: QWidget, title: str, text: str) -> None:
    show(_box(parent, QMessageBox.Icon.Information, title, text))


def show_error(parent: QWidget | None, error: BaseException) -> None:
    box = _box(parent, QMessageBox.Icon.Warning, tr("That could not be done"), explain(error))
    if parent:
        show(box)
    else:
        box.exec()  # nothing else would keep it alive


def confirm(parent: QWidget, title: str, question: str, verb: str, then: Callable[[], object]) -> None:
    offer(parent, title, question, {verb: then})


def offer(parent: QWidget, title: str, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """Enter and Escape both cancel."""
    box = _box(parent, QMessageBox.Icon.Question, title, question)
    for verb, then in answers.items():
        box.addButton(verb.replace("&", "&&"), QMessageBox.ButtonRole.AcceptRole).clicked.connect(
            lambda *_, then=then: then()
        )
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    show(box)


def file_kinds(name: str, endings: Iterable[str]) -> str:
    """A chooser's filter. Qt reads it, so it is not left to a translation."""
    patterns, others = " ".join(f"*{ending}" for ending in endings), tr("All files")
    return f"{name} ({patterns});;{others} (*)"


def choose_files(parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]) -> None:
    _choose(QFileDialog(parent, title, filter=kinds, fileMode=QFileDialog.FileMode.ExistingFiles), then)


def choose_file(parent: QWidget, title: str, kinds: str, then: Callable[[Path], object]) -> None:
    _choose(
        QFileDialog(parent, title, filter=kinds, fileMode=QFileDialog.FileMode.ExistingFile),
        lambda paths: then(paths[0]),
    )


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title, fileMode=QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    _choose(dialog, lambda paths: then(paths[0]))


def choose_new_file(
    parent: QWidget, title: str, suggestion: str, then: Callable[[Path], object], endings: Sequence[str] = ()
) -> None:
    """`endings` are offered as the types of file. A missing one is added here: not every system's dialog would, and
    it would then have asked about replacing another file.
    """

    def complete(paths: list[Path]) -> None:
        path = typed = paths[0]
        if not typed.suffix:
            path = typed.with_name(typed.name + kinds.get(dialog.selectedNameFilter(), Path(suggestion).suffix))
        if path != typed and path.exists():
            question = tr("{0} exists already. Replace it?").format(path.name)
            confirm(parent, title, question, tr("Replace"), lambda: then(path))
        else:
            then(path)

    dialog = QFileDialog(parent, title, acceptMode=QFileDialog.AcceptMode.AcceptSave)
    if kinds := {f"{ending[1:].upper()} (*{ending})": ending for ending in endings}:
        dialog.setNameFilters(list(kinds))
        dialog.selectNameFilter(list(kinds)[endings.index(Path(suggestion).suffix)])
    dialog.selectFile(suggestion)
    _choose(dialog, complete)


def _choose(dialog: QFileDialog, then: Callable[[list[Path]], object]) -> None:
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    show(dialog)
