"""Other systems' files, in and out."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fingerdesk.desk.exchange.importing import import_record
from fingerdesk.files.contents import Contents, read_contents
from fingerdesk.gui.exchange.import_report import run_import
from fingerdesk.gui.widgets.dialogs import choose_file, file_kinds
from fingerdesk.gui.widgets.form import Form, ignoring_progress
from fingerdesk.gui.widgets.parts import field
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr

TRANSACTION_ENDINGS = ".an2", ".an2k", ".eft"


def choose_record(workspace: Workspace, parent: QWidget) -> None:
    kinds = file_kinds(tr("Records"), [".an2", ".an2k", ".eft", ".fir", ".iso", ".ansi", ".xyt"])
    choose_file(parent, tr("Import a person's file"), kinds, partial(import_person_file, workspace, parent))


def import_person_file(workspace: Workspace, parent: QWidget, path: Path) -> None:
    def ask(contents: Contents) -> None:
        def start(who: tuple[str, str]) -> None:
            run_import(workspace, parent, partial(import_record, workspace.desk, path, *who, workspace.read_options))

        fields = [field(tr("ID"), text=contents.id or path.stem), field(tr("Name"), tr("Optional"), text=contents.name)]
        intro = tr("{0} holds single fingers: {1}, and slaps: {2}. Whose are they?").format(
            path.name, len(contents.parts), len(contents.slaps)
        )
        Form(
            parent,
            workspace.errands,
            tr("Import"),
            intro,
            fields,
            lambda: ignoring_progress(tuple, [f.text() for f in fields]),
            start,
        )

    workspace.errands.run(tr("Reading"), lambda _: read_contents(path, workspace.read_options), ask)
