"""The main window's menus and their shortcuts."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtWidgets import QMainWindow, QTabWidget

from fingerdesk import __version__
from fingerdesk.desk.exchange.exporting import people_table, visit_table
from fingerdesk.gui.admin import accounts, backups
from fingerdesk.gui.admin.audit_dialog import show_audit_trail
from fingerdesk.gui.admin.operators_dialog import OperatorsDialog
from fingerdesk.gui.exchange.exporting import export_print, export_table
from fingerdesk.gui.exchange.opening import FileOpener
from fingerdesk.gui.widgets.dialogs import show, tell
from fingerdesk.gui.widgets.menu_items import menu_choices, menu_item
from fingerdesk.gui.widgets.theme import apply_theme
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr


def add_menus(
    window: QMainWindow,
    workspace: Workspace,
    tabs: QTabWidget,
    files: FileOpener,
    set_up_readers: Callable[[], object],
    choose_backup_folder: Callable[[], object],
    lock: Callable[[], object],
    quit_: Callable[[], object],
) -> None:
    bar = window.menuBar()

    file = bar.addMenu(tr("&File"))
    files.add_imports(file)
    exports = file.addMenu(tr("&Export"))
    menu_item(exports, tr("&This print…"), partial(export_print, workspace, window))
    restricted = [
        menu_item(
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
        menu_item(
            exports,
            tr("The list of &people…"),
            partial(export_table, workspace, window, "people.xlsx", lambda _: people_table(workspace.desk)),
        ),
    ]
    file.addSeparator()
    files.add_read_options(file)
    menu_item(file, tr("Set up &readers…"), set_up_readers)
    file.addSeparator()
    menu_item(file, tr("&Quit"), quit_, "Ctrl+Q")

    desk = bar.addMenu(tr("&Registry"))
    menu_item(desk, tr("&Back up…"), partial(backups.back_up, workspace, window), "Ctrl+B")
    restricted += [
        menu_item(desk, tr("&Daily backups' folder…"), choose_backup_folder),
        menu_item(desk, tr("&Restore a backup…"), partial(backups.restore, workspace, window)),
        menu_item(desk, tr("&Merge another desk's backup…"), partial(backups.merge, workspace, window)),
        menu_item(desk, tr("Rebuild &templates"), partial(backups.rebuild, workspace, window)),
        desk.addSeparator(),
        menu_item(desk, tr("&Operators…"), lambda: show(OperatorsDialog(workspace, window))),
        menu_item(desk, tr("&Audit trail…"), partial(show_audit_trail, workspace, window)),
        menu_item(desk, tr("New recovery &key…"), partial(accounts.replace_recovery_key, workspace, window)),
        menu_item(desk, tr("Desk &settings…"), partial(accounts.edit_desk_settings, workspace, window)),
    ]
    desk.addSeparator()
    menu_item(desk, tr("&Change my passphrase…"), partial(accounts.change_passphrase, workspace, window))
    menu_item(desk, tr("&Lock"), lock, "Ctrl+L")

    def apply_role() -> None:
        for action in restricted:
            action.setEnabled(workspace.is_administrator)

    workspace.operator_changed.connect(apply_role)
    apply_role()

    view = bar.addMenu(tr("&View"))
    for index in range(tabs.count()):
        menu_item(view, tabs.tabText(index), partial(tabs.setCurrentIndex, index), f"Ctrl+{index + 1}")
    view.addSeparator()
    themes: dict[str, object] = {tr("As the system"): "system", tr("Light"): "light", tr("Dark"): "dark"}

    def choose_theme(theme: object) -> None:
        workspace.settings.setValue("theme", theme)
        apply_theme(str(theme))

    menu_choices(view.addMenu(tr("&Colours")), themes, workspace.settings.value("theme", "system"), choose_theme)

    about = tr("fingerdesk {0}\n\nEnrolls fingerprints and identifies people. Free software under the MIT licence.")
    menu_item(bar.addMenu(tr("&Help")), tr("&About"), lambda: tell(window, about.format(__version__)))
