"""Where a chosen or dropped file goes: to the scanner panel, to be split into fingers, or into an import."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from fingerdesk.desk.exchange.fingers import shows_several
from fingerdesk.files import rosters
from fingerdesk.files.contents import ENDINGS, file_holds_prints
from fingerdesk.gui.exchange.folder_dialog import FolderDialog
from fingerdesk.gui.exchange.person_files import TRANSACTION_ENDINGS, choose_record, import_person_file
from fingerdesk.gui.exchange.roster_dialog import choose_roster, preview_roster
from fingerdesk.gui.exchange.slap_dialog import SlapDialog, TakeSlap
from fingerdesk.gui.widgets.dialogs import choose_file, choose_files, choose_folder, file_kinds, show
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.menu_items import menu_item
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.methods.sample import Sample, read_or_refuse

TakePrints = Callable[[list[Path], Sample | None], object]  # with the only one, if it has been read


class FileOpener:
    def __init__(
        self,
        workspace: Workspace,
        window: QWidget,
        take_prints: TakePrints,
        take_slap: TakeSlap,
    ) -> None:
        self._workspace, self._window, self._take_prints = workspace, window, take_prints
        self._take_slap, self._lane = take_slap, Lane(workspace.jobs)

    def add_imports(self, menu: QMenu) -> None:
        workspace, window = self._workspace, self._window
        menu_item(menu, tr("&Open image…"), self.ask_for_files, "Ctrl+O")
        menu_item(
            menu,
            tr("Open s&lap or card…"),
            lambda: choose_file(window, tr("Open a slap or card"), _kinds(), self.open_slap),
        )
        menu_item(
            menu,
            tr("Import &folder…"),
            lambda: choose_folder(window, tr("Import a folder of prints"), self.import_folder),
            "Ctrl+I",
        )
        menu_item(menu, tr("Import ro&ster…"), partial(choose_roster, workspace, window), "Ctrl+R")
        menu_item(menu, tr("Import &ANSI/NIST or ISO file…"), partial(choose_record, workspace, window))

    def import_folder(self, folder: Path) -> None:
        show(FolderDialog(self._workspace, self._window, folder))

    def open_slap(self, path: Path, *later: Path) -> None:
        """Each of the `later` ones opens once the fingers before it have been used."""

        def take(fingers: Sample) -> None:
            self._take_slap(fingers)
            if later:
                self.open_slap(*later)

        show(SlapDialog(self._workspace, self._window, path, take))

    def ask_for_files(self) -> None:
        choose_files(self._window, tr("Open prints"), _kinds(), self.open_paths)

    def open_paths(self, paths: list[Path]) -> None:
        def share_out(slaps: list[Path]) -> None:
            self._take_prints([path for path in paths if path not in slaps], None)
            if slaps:
                self.open_slap(*slaps)

        if len(paths) == 1:
            self._lane.run(tr("Reading"), lambda _: self._opener(paths[0]), lambda opener: opener(paths[0]))
        else:
            options = self._workspace.read_options
            self._lane.run(tr("Reading"), lambda _: [one for one in paths if shows_several(one, options)], share_out)

    def _opener(self, path: Path) -> Callable[[Path], object]:
        workspace, ending = self._workspace, path.suffix.lower()
        if path.is_dir():
            return self.import_folder
        if ending in rosters.ENDINGS and not file_holds_prints(path):
            return partial(preview_roster, workspace, self._window)
        if ending in TRANSACTION_ENDINGS:
            return partial(import_person_file, workspace, self._window)
        if isinstance(reading := read_or_refuse(path, workspace.read_options), Sample):
            return lambda path: self._take_prints([path], reading)
        if shows_several(path, workspace.read_options):
            return self.open_slap
        return lambda path: self._take_prints([path], None)


def _kinds() -> str:
    return file_kinds(tr("Prints and templates"), sorted(ENDINGS))
