"""Asks where an export should go, and writes it as a job."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fingerdesk.files.spreadsheets import Rows, write_table
from fingerdesk.gui.dialogs import choose_new_file, tell
from fingerdesk.gui.widgets import isolated
from fingerdesk.gui.words import tr
from fingerdesk.gui.workspace import Workspace
from fingerdesk.runtime import Progress


def export(workspace: Workspace, parent: QWidget, suggestion: str, write: Callable[[Path, Progress], object]) -> None:
    def start(path: Path) -> None:
        done = tr("Saved {0}. It is not encrypted.").format(isolated(path.name))
        workspace.chores.run(tr("Exporting"), lambda progress: write(path, progress), lambda _: tell(parent, done))

    choose_new_file(parent, tr("Export"), suggestion, start)


def export_table(workspace: Workspace, parent: QWidget, suggestion: str, rows: Callable[[Progress], Rows]) -> None:
    export(workspace, parent, suggestion, lambda path, progress: write_table(path, rows(progress)))
