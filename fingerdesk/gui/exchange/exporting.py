"""Asks where an export should go, and writes it as a job."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fingerdesk.desk.exchange.converting import FingerView, write_prints
from fingerdesk.files.spreadsheets import Rows, write_table
from fingerdesk.gui.widgets.dialogs import choose_new_file, tell
from fingerdesk.gui.widgets.form import Form, ignoring_progress
from fingerdesk.gui.widgets.parts import chooser
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.prints import Finger
from fingerdesk.runtime import Progress

Formats = Mapping[str, tuple[str, int | None]]  # a name -> an ending and an edition

TEMPLATE_FORMATS: Formats = {
    "ISO/IEC 19794-2:2005": (".iso", 2005),
    "ISO/IEC 19794-2:2011": (".iso", 2011),
    "INCITS 378-2004": (".ansi", 2004),
    "INCITS 378-2009": (".ansi", 2009),
}


def export(workspace: Workspace, parent: QWidget, suggestion: str, write: Callable[[Path, Progress], object]) -> None:
    def start(path: Path) -> None:
        done = tr("Saved {0}. It is not encrypted.").format(path.name)
        workspace.chores.run(
            tr("Exporting"), lambda progress: write(path, progress), lambda _: tell(parent, tr("Export"), done)
        )

    choose_new_file(parent, tr("Export"), suggestion, start)


def export_table(workspace: Workspace, parent: QWidget, suggestion: str, rows: Callable[[Progress], Rows]) -> None:
    export(workspace, parent, suggestion, lambda path, progress: write_table(path, rows(progress)))


def export_as(
    workspace: Workspace, parent: QWidget, stem: str, formats: Formats, write: Callable[[Path, int | None], object]
) -> None:
    def ask_where(name: str) -> None:
        ending, edition = formats[name]
        export(workspace, parent, stem + ending, lambda path, _: write(path, edition))

    kind = chooser(tr("Format"), dict.fromkeys(formats))
    intro = tr("The file will not be encrypted.")
    Form(
        parent,
        workspace.errands,
        tr("Export"),
        intro,
        [kind],
        lambda: ignoring_progress(str, kind.currentText()),
        ask_where,
    )


def export_print(workspace: Workspace, parent: QWidget) -> None:
    if not (sample := workspace.sample):
        tell(parent, tr("Export"), tr("Take a print, or open a file, first."))
        return
    formats = {tr("PNG image"): (".png", None), tr("WSQ image"): (".wsq", None)} if sample.analysis else {}
    view = FingerView(Finger.UNKNOWN, sample.taken)
    export_as(
        workspace,
        parent,
        "print",
        {**formats, **TEMPLATE_FORMATS, "NBIS .xyt": (".xyt", None)},
        lambda path, edition: write_prints(path, [view], edition),
    )
