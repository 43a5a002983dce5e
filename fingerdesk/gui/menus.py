"""The main window's menus and their shortcuts."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtWidgets import QMainWindow, QTabWidget

from fingerdesk.desk.exchange.exporting import people_table, visit_table
from fingerdesk.gui.admin import accounts, backups
from fingerdesk.gui.admin.audit_dialog import show_audit_trail
from fingerdesk.gui.admin.fields_dialog import FieldsDialog
from fingerdesk.gui.admin.operators_dialog import OperatorsDialog
from fingerdesk.gui.exchange.exporting import export_print, export_table
from fingerdesk.gui.exchange.opening import FileOpener
from fingerdesk.gui.shared_menus import add_read_options, add_view_and_help
from fingerdesk.gui.widgets.dialogs import show
from fingerdesk.gui.widgets.menu_items import menu_item
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr


def add_menus(
    window: QMainWindow,
    workspace: Workspace,
    tabs: QTabWidget,
    files: FileOpener,
    set_up_readers: Callable[[], object],
    choose_backup_folder: Callable[[], object],
    show_programs: Callable[[], object],
    lock: Callable[[], object],
    switch_view: Callable[[], object],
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
    add_read_options(file, workspace, window)
    menu_item(file, tr("Set up rea&ders…"), set_up_readers)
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
        menu_item(desk, tr("&Fields…"), lambda: show(FieldsDialog(workspace, window))),
        menu_item(desk, tr("&Operators…"), lambda: show(OperatorsDialog(workspace, window))),
        menu_item(desk, tr("Other &programs…"), show_programs),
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

    menu_item(add_view_and_help(window, tabs, workspace.settings), tr("&Desk view"), switch_view, "F11")
