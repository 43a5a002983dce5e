"""Other systems' files, in and out."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fingerdesk.desk.importing import import_record
from fingerdesk.files.contents import Contents, Part, read_contents
from fingerdesk.files.converting import write_parts
from fingerdesk.gui.dialogs import choose_file, tell
from fingerdesk.gui.exporting import TEMPLATE_FORMATS, export_as
from fingerdesk.gui.form import Form, ignoring_progress
from fingerdesk.gui.import_report import run_import
from fingerdesk.gui.widgets import field, isolated, number
from fingerdesk.gui.words import tr
from fingerdesk.gui.workspace import Workspace
from fingerdesk.prints import Finger

TRANSACTION_ENDINGS = ".an2", ".an2k", ".eft"


def choose_record(workspace: Workspace, parent: QWidget) -> None:
    kinds = tr("Records (*.an2 *.an2k *.eft *.fir *.iso *.ansi *.xyt);;All files (*)")
    choose_file(parent, tr("Import a person's file"), kinds, partial(import_person_file, workspace, parent))


def import_person_file(workspace: Workspace, parent: QWidget, path: Path) -> None:
    def ask(contents: Contents) -> None:
        def start(who: tuple[str, str]) -> None:
            run_import(workspace, parent, partial(import_record, workspace.desk, path, *who, workspace.stated))

        fields = [field(tr("ID"), text=contents.id or path.stem), field(tr("Name"), tr("Optional"), text=contents.name)]
        intro = tr("Single fingers in {0}: {1}. Whose are they?").format(isolated(path.name), len(contents.parts))
        Form(
            parent,
            workspace.errands,
            tr("Import"),
            intro,
            fields,
            lambda: ignoring_progress(tuple, [f.text() for f in fields]),
            start,
        )

    workspace.errands.run(tr("Reading"), lambda _: read_contents(path, workspace.stated), ask)


def export_print(workspace: Workspace, parent: QWidget) -> None:
    if not (sample := workspace.sample):
        tell(parent, tr("Take a print, or open a file, first."))
        return
    formats = {tr("PNG image"): (".png", None), tr("WSQ image"): (".wsq", None)} if sample.analysis else {}
    part = Part("", Finger.UNKNOWN, lambda: sample.taken)
    export_as(
        workspace,
        parent,
        "print",
        {**formats, **TEMPLATE_FORMATS, "NBIS .xyt": (".xyt", None)},
        lambda path, edition: write_parts(path, [part], edition),
    )


def ask_raw_size(workspace: Workspace, parent: QWidget) -> None:
    sides = [number(side, 32, 6000, suffix=tr(" px")) for side in workspace.stated.raw_size or (300, 400)]
    for side, name in zip(sides, (tr("Width"), tr("Height")), strict=True):
        side.setAccessibleName(name)
    intro = tr("A file of exactly width x height bytes is then read as grey pixels, row by row.")
    Form(
        parent,
        workspace.errands,
        tr("Use"),
        intro,
        sides,
        lambda: ignoring_progress(tuple, [s.value() for s in sides]),
        lambda size: workspace.state(raw_size=size),
    )
