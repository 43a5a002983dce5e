"""Where a chosen or dropped file goes: to the scanner panel, or into an import."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from fingerdesk.desk.exchange.importing import import_folder
from fingerdesk.files.contents import ENDINGS
from fingerdesk.gui.exchange.import_report import run_import
from fingerdesk.gui.exchange.person_files import TRANSACTION_ENDINGS, ask_raw_size, choose_record, import_person_file
from fingerdesk.gui.exchange.roster_dialog import ROSTER_ENDINGS, choose_roster, preview_roster
from fingerdesk.gui.widgets.dialogs import choose_files, choose_folder, confirm
from fingerdesk.gui.widgets.menu_items import menu_choices, menu_item
from fingerdesk.gui.widgets.parts import isolated
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr

RESOLUTIONS = 300, 500, 512, 569, 600, 1000, 1200  # dpi


class FileOpener:
    def __init__(self, workspace: Workspace, window: QWidget, take_prints: Callable[[list[Path]], object]) -> None:
        self._workspace, self._window, self._take_prints = workspace, window, take_prints

    def add_imports(self, menu: QMenu) -> None:
        workspace, window = self._workspace, self._window
        menu_item(menu, tr("&Open image…"), self.ask_for_files, "Ctrl+O")
        menu_item(
            menu,
            tr("Import &folder…"),
            lambda: choose_folder(window, tr("Import a folder of prints"), self.import_folder),
            "Ctrl+I",
        )
        menu_item(menu, tr("Import ro&ster…"), partial(choose_roster, workspace, window), "Ctrl+R")
        menu_item(menu, tr("Import &ANSI/NIST or ISO file…"), partial(choose_record, workspace, window))

    def add_read_options(self, menu: QMenu) -> None:
        workspace = self._workspace
        resolutions: dict[str, object] = {
            tr("As tagged or measured"): None,
            **{tr("{0} dpi").format(dpi): dpi for dpi in RESOLUTIONS},
        }
        menu_choices(menu.addMenu(tr("Image &resolution")), resolutions, None, lambda dpi: workspace.state(dpi=dpi))
        menu_item(menu, tr("Ra&w image size…"), partial(ask_raw_size, workspace, self._window))

    def import_folder(self, folder: Path) -> None:
        desk, read_options = self._workspace.desk, self._workspace.read_options
        run_import(self._workspace, self._window, lambda progress: import_folder(desk, folder, read_options, progress))

    def ask_for_files(self) -> None:
        kinds = tr("Prints and templates ({0});;All files (*)").format(
            " ".join(f"*{ending}" for ending in sorted(ENDINGS))
        )
        choose_files(self._window, tr("Open prints"), kinds, self.open_paths)

    def open_paths(self, paths: list[Path]) -> None:
        if len(paths) == 1 and paths[0].is_dir():
            question = tr("Enroll all the prints in {0}?").format(isolated(paths[0].name))
            confirm(self._window, question, tr("Import"), lambda: self.import_folder(paths[0]))
        elif len(paths) == 1 and paths[0].suffix.lower() in ROSTER_ENDINGS:
            preview_roster(self._workspace, self._window, paths[0])
        elif len(paths) == 1 and paths[0].suffix.lower() in TRANSACTION_ENDINGS:
            import_person_file(self._workspace, self._window, paths[0])
        else:
            self._take_prints(paths)
