"""The main window's menus and their shortcuts."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from fingerdesk import __version__
from fingerdesk.desk.exporting import people_table, visit_table
from fingerdesk.gui import accounts, safekeeping
from fingerdesk.gui.audit_dialog import show_audit_trail
from fingerdesk.gui.dialogs import choose_folder, show, tell
from fingerdesk.gui.exchanging import ask_raw_size, choose_record, export_print
from fingerdesk.gui.exporting import export_table
from fingerdesk.gui.operators_dialog import OperatorsDialog
from fingerdesk.gui.roster_dialog import choose_roster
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
    _item(file, tr("Import ro&ster…"), partial(choose_roster, workspace, window), "Ctrl+R")
    _item(file, tr("Import &ANSI/NIST or ISO file…"), partial(choose_record, workspace, window))
    exports = file.addMenu(tr("&Export"))
    _item(exports, tr("&This print…"), partial(export_print, workspace, window))
    restricted = [
        _item(
            exports,
            tr("Today's &visits…"),
            partial(
                export_table,
                workspace,
                window,
                f"visits-{date.today()}.xlsx",
                lambda _: visit_table(workspace.desk, date.today()),
            ),
        ),
        _item(
            exports,
            tr("The list of &people…"),
            partial(export_table, workspace, window, "people.xlsx", lambda _: people_table(workspace.desk)),
        ),
    ]
    file.addSeparator()
    resolutions: dict[str, object] = {
        tr("As tagged or measured"): None,
        **{tr("{0} dpi").format(dpi): dpi for dpi in RESOLUTIONS},
    }
    _one_of(file.addMenu(tr("Image &resolution")), resolutions, None, lambda dpi: workspace.state(dpi=dpi))
    _item(file, tr("Ra&w image size…"), partial(ask_raw_size, workspace, window))
    _item(file, tr("Set up &readers…"), window.scanner.readers.set_up)
    file.addSeparator()
    _item(file, tr("&Quit"), window.ask_to_close, "Ctrl+Q")

    desk = bar.addMenu(tr("&Registry"))
    _item(desk, tr("&Back up…"), partial(safekeeping.back_up, workspace, window), "Ctrl+B")
    restricted += [
        _item(desk, tr("&Restore a backup…"), partial(safekeeping.restore, workspace, window)),
        _item(desk, tr("&Merge another desk's backup…"), partial(safekeeping.merge, workspace, window)),
        _item(desk, tr("Rebuild &templates"), partial(safekeeping.rebuild, workspace, window)),
        desk.addSeparator(),
        _item(desk, tr("&Operators…"), lambda: show(OperatorsDialog(workspace, window))),
        _item(desk, tr("&Audit trail…"), partial(show_audit_trail, workspace, window)),
        _item(desk, tr("New recovery &key…"), partial(accounts.replace_recovery_key, workspace, window)),
        _item(desk, tr("Desk &settings…"), partial(accounts.edit_desk_settings, workspace, window)),
    ]
    desk.addSeparator()
    _item(desk, tr("&Change my passphrase…"), partial(accounts.change_passphrase, workspace, window))
    _item(desk, tr("&Lock"), window.lock.lock, "Ctrl+L")

    def apply_role() -> None:
        for action in restricted:
            action.setEnabled(workspace.is_administrator)

    workspace.operator_changed.connect(apply_role)
    apply_role()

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


def _item(menu: QMenu, text: str, chosen: Callable[[], object], shortcut: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(shortcut))
    action.triggered.connect(lambda: chosen())
    return action


def _one_of(menu: QMenu, choices: dict[str, object], current: object, chosen: Callable[[object], object]) -> None:
    group = QActionGroup(menu)
    for text, value in choices.items():
        action = group.addAction(menu.addAction(text))
        action.setCheckable(True)
        action.setChecked(value == current)
    group.triggered.connect(lambda action: chosen(list(choices.values())[group.actions().index(action)]))
