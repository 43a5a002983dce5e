"""The main window's menus and their shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from fingerdesk import __version__
from fingerdesk.gui.dialogs import choose_folder, tell
from fingerdesk.gui.theme import apply_theme
from fingerdesk.gui.words import tr

if TYPE_CHECKING:
    from fingerdesk.gui.window import Window

RESOLUTIONS = 300, 500, 512, 569, 600, 1000, 1200  # dpi


def add_menus(window: "Window") -> None:
    workspace, bar = window.workspace, window.menuBar()

    file = bar.addMenu(tr("&File"))
    _item(file, tr("&Open image…"), window.ask_for_files, "Ctrl+O")
    _item(
        file,
        tr("Import &folder…"),
        lambda: choose_folder(window, tr("Import a folder of prints"), window.import_folder),
        "Ctrl+I",
    )
    resolutions: dict[str, object] = {
        tr("As tagged or measured"): None,
        **{tr("{0} dpi").format(dpi): dpi for dpi in RESOLUTIONS},
    }
    _one_of(file.addMenu(tr("Image &resolution")), resolutions, None, partial(setattr, workspace, "stated_dpi"))
    _item(file, tr("Set up &readers…"), window.scanner.readers.set_up)
    file.addSeparator()
    _item(file, tr("&Quit"), window.ask_to_close, "Ctrl+Q")

    view = bar.addMenu(tr("&View"))
    for index in range(window.tabs.count()):
        _item(view, window.tabs.tabText(index), partial(window.tabs.setCurrentIndex, index), f"Ctrl+{index + 1}")
    view.addSeparator()
    themes: dict[str, object] = {tr("As the system"): "system", tr("Light"): "light", tr("Dark"): "dark"}

    def choose_theme(theme: object) -> None:
        workspace.settings.setValue("theme", theme)
        apply_theme(str(theme))

    _one_of(view.addMenu(tr("&Colours")), themes, workspace.settings.value("theme", "system"), choose_theme)

    about = tr("fingerdesk {0}\n\nEnrolls fingerprints and identifies people. Free software under the MIT licence.")
    _item(bar.addMenu(tr("&Help")), tr("&About"), lambda: tell(window, about.format(__version__)))


def _item(menu: QMenu, text: str, chosen: Callable[[], object], shortcut: str = "") -> None:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(shortcut))
    action.triggered.connect(lambda: chosen())


def _one_of(menu: QMenu, choices: dict[str, object], current: object, chosen: Callable[[object], object]) -> None:
    group = QActionGroup(menu)
    for text, value in choices.items():
        action = group.addAction(menu.addAction(text))
        action.setCheckable(True)
        action.setChecked(value == current)
    group.triggered.connect(lambda action: chosen(list(choices.values())[group.actions().index(action)]))
