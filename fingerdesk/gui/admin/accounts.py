"""Passphrases, the recovery key and the desk's own settings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QWidget

from fingerdesk.desk.locations import desk_name, name_desk
from fingerdesk.gui.widgets.dialogs import confirm, show, tell
from fingerdesk.gui.widgets.form import Form, Work, ignoring_progress, new_passphrase_fields, typed_twice
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, column, field, number, row, switch
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr

WIDEST_FIELD = 800  # px


def change_passphrase(workspace: Workspace, parent: QWidget) -> None:
    def prepare() -> Work:
        return ignoring_progress(workspace.desk.accounts.change_passphrase, old.text(), typed_twice(new))

    old, new = field(tr("Present passphrase"), secret=True), new_passphrase_fields()
    intro = tr("Earlier backups will still open with the present passphrase.")
    Form(
        parent,
        workspace.errands,
        tr("Change"),
        intro,
        [old, *new],
        prepare,
        lambda _: tell(parent, tr("Passphrase"), tr("Your passphrase is changed.")),
        title=tr("Change my passphrase"),
    )


def replace_recovery_key(workspace: Workspace, parent: QWidget) -> None:
    def replace() -> None:
        workspace.errands.run(
            "", lambda _: workspace.desk.accounts.new_recovery_key(), lambda key: show_recovery_key(parent, key)
        )

    confirm(
        parent, tr("Recovery key"), tr("The present recovery key will stop working."), tr("Make a new one"), replace
    )


def show_recovery_key(parent: QWidget, key: str, note: str = "", then: Callable[[], object] = lambda: None) -> None:
    dialog, banner = QDialog(parent), Banner()
    dialog.setWindowTitle(tr("Recovery key"))
    advice = tr(
        "It is shown only now, and it is the only way in if every passphrase is lost. Keep it away from this computer."
    )
    banner.announce("warning", "key", tr("Write down this recovery key"), f"{note} {advice}".strip())
    shown, font = field(tr("Recovery key"), text=key), QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSize(15)
    shown.setFont(font)
    shown.setReadOnly(True)
    shown.setMinimumWidth(shown.fontMetrics().horizontalAdvance(key) + 30)
    onward = button(tr("Continue"), dialog.accept, primary=True)
    onward.setEnabled(False)
    dialog.setLayout(
        column(
            banner,
            shown,
            row(switch(tr("I have written it down"), False, onward.setEnabled), STRETCH, onward),
            margin=16,
            spacing=12,
        )
    )
    dialog.finished.connect(lambda: then())
    show(dialog)


def edit_desk_settings(workspace: Workspace, parent: QWidget) -> None:
    def prepare() -> Work:
        workspace.settings.setValue("idle_minutes", minutes.value())
        return partial(save, wording.text(), name.text())

    def save(words: str, desk: str, _: object) -> None:
        if words != shown or workspace.settings.contains("consent_wording"):
            workspace.desk.fields.set_consent_wording(words)
        if desk != desk_name():
            name_desk(desk)

    def saved(_: object) -> None:
        workspace.settings.remove("consent_wording")
        workspace.reload_people()

    wording, name = (
        field(tr("Consent wording"), text=(shown := workspace.consent_wording)),
        field(tr("This desk's name"), text=desk_name()),
    )
    minutes = number(workspace.idle_minutes, 1, 120, suffix=tr(" min"))
    wording.setCursorPosition(0)
    wording.setMinimumWidth(min(wording.fontMetrics().horizontalAdvance(f"{shown}    "), WIDEST_FIELD))
    minutes.setAccessibleName(tr("Lock when idle for"))
    intro = tr(
        "The wording is the registry's, and each record keeps the one that was read out. The rest is this computer's."
    )
    Form(
        parent,
        workspace.errands,
        tr("Save"),
        intro,
        [wording, name, minutes],
        prepare,
        saved,
        title=tr("Desk settings"),
    )
