"""Switches the server on and off, and keeps the tokens and the sites that are allowed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from fingerdesk.gui.programs.switch import ServerSwitch
from fingerdesk.gui.widgets.dialogs import confirm, show, show_error
from fingerdesk.gui.widgets.form import Form, Work, ignoring_progress
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.labels import moment_in_time
from fingerdesk.gui.widgets.parts import STRETCH, Banner, button, chooser, column, field, label, number, row, typed_path
from fingerdesk.gui.widgets.tables import Table
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.programs import Access, Token


class ProgramsDialog(QDialog):
    def __init__(self, workspace: Workspace, switch: ServerSwitch, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Other programs"))
        self._programs, self._switch, self._lane = workspace.desk.programs, switch, Lane(workspace.jobs, self)
        self.banner = Banner()
        self._on, self._off = button(tr("Switch on…"), self._ask_where), button(tr("Switch off"), switch.switch_off)
        self._on.setEnabled(switch.is_possible)
        for one in self._on, self._off:
            self.banner.actions_row.addWidget(one)
        columns = {
            tr("Program"): lambda token: token.name,
            tr("May"): lambda token: token.words,
            tr("Added"): lambda token: f"{moment_in_time(token.time)} · {token.operator}",
        }
        self._tokens = Table(tr("Programs"), columns, [0, 24, 30], tr("Add each program, to give it a token."))
        self._origins = Table(tr("Sites"), {tr("Site"): str}, [0], tr("No web page may ask until its site is added."))
        self._revoke, self._remove = button(tr("Revoke…"), self._ask_to_revoke), button(tr("Remove"), self._remove_site)
        self.setLayout(
            column(
                self.banner,
                (self._tokens, 3),
                row(button(tr("Add a program…"), self._ask_program, "key-plus"), self._revoke, STRETCH),
                (self._origins, 2),
                row(
                    button(tr("Add a site…"), self._ask_site, "web-plus"),
                    self._remove,
                    STRETCH,
                    button(tr("Close"), self.accept),
                ),
                margin=14,
            )
        )
        self.resize(760, 540)
        self._tokens.setFocus()
        for table in self._tokens, self._origins:
            table.chosen.connect(self._enable)
        switch.changed.connect(self._describe)
        self._describe()
        self._enable()
        self._reload()

    def _describe(self) -> None:
        if url := self._switch.url:
            detail = tr("Programs with a token can ask at {0} while this window is open.").format(url)
            self.banner.announce("good", "lan-connect", tr("Switched on"), detail)
        else:
            detail = tr("Switch it on to let a records system ask who is at the desk.")
            self.banner.announce("neutral", "lan-disconnect", tr("Switched off"), detail)
        self._on.setVisible(not url)
        self._off.setVisible(self._switch.is_wanted)

    def _enable(self) -> None:
        self._revoke.setEnabled(self._tokens.current is not None)
        self._remove.setEnabled(self._origins.current is not None)

    def _reload(self, _: object = None) -> None:
        def fill(access: Access) -> None:
            self._tokens.set_rows(access.tokens)
            self._origins.set_rows(access.origins)
            self._enable()

        self._lane.run("", lambda _: self._programs.listed(), fill)

    def _change(self, change: Callable[[str], object], name: str) -> None:
        self._lane.run("", lambda _: change(name), self._reload, partial(show_error, self))

    def _ask_where(self) -> None:
        def prepare() -> Work:
            certificate, key = (Path(text).expanduser() if (text := typed_path(one)) else None for one in files)
            chosen = last._replace(host=host.text().strip(), port=port.value(), certificate=certificate, key=key)
            return partial(self._switch.start, chosen)

        last = self._switch.options
        port, host = number(last.port, 0, 65535), field(tr("Address"), text=last.host)
        port.setAccessibleName(tr("Port"))
        files = [
            field(name, tr("Optional"), text=str(path or ""))
            for name, path in ((tr("Certificate's file"), last.certificate), (tr("Key's file"), last.key))
        ]
        intro = tr("At 127.0.0.1, only this computer's programs can ask. Any other address needs a TLS certificate.")
        fields = [port, host, *files]
        # The main window's, since the server starts even if this dialog is closed meanwhile.
        Form(
            self.parentWidget() or self,
            self._switch.lane,
            tr("Switch on"),
            intro,
            fields,
            prepare,
            self._switch.switched,
        )
        port.setFocus()

    def _ask_program(self) -> None:
        def prepare() -> Work:
            adding = partial(self._programs.add_token, may_enroll=rights.currentData())
            return ignoring_progress(adding, name.text())

        name = field(tr("Name"))
        rights = chooser(tr("May"), {tr("Identify only"): False, tr("Identify and enroll"): True})
        intro = tr(
            "The desk and the audit trail show this name. A program that may enroll also reads and edits records."
        )
        Form(self, self._lane, tr("Add"), intro, [name, rights], prepare, self._show_token, title=tr("Program"))

    def _show_token(self, made: tuple[Token, str]) -> None:
        self._reload()
        dialog, shown = QDialog(self), field(tr("Token"), text=made[1])
        dialog.setWindowTitle(tr("Token"))
        shown.setReadOnly(True)
        shown.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        shown.setMinimumWidth(shown.fontMetrics().horizontalAdvance(made[1]) + 30)
        advice = label(tr("The token is shown only now. Put it in the program's settings."), wrap=True)
        copy = button(tr("Copy"), lambda: QApplication.clipboard().setText(made[1]), "content-copy")
        buttons = row(copy, STRETCH, button(tr("Close"), dialog.accept, primary=True))
        dialog.setLayout(column(label(made[0].name, "heading"), advice, shown, buttons, margin=16, spacing=12))
        show(dialog)

    def _ask_to_revoke(self) -> None:
        name = self._tokens.current.name
        question = tr("{0} will be refused from now on.").format(name)
        confirm(self, tr("Token"), question, tr("Revoke"), partial(self._change, self._programs.remove_token, name))

    def _ask_site(self) -> None:
        site = field(tr("Site"), tr("Such as {0}").format("https://records.example.org"))
        Form(
            self,
            self._lane,
            tr("Add"),
            tr("This site's pages may then ask, if they have a token."),
            [site],
            lambda: ignoring_progress(self._programs.add_origin, site.text()),
            self._reload,
            title=tr("Site"),
        )

    def _remove_site(self) -> None:
        self._change(self._programs.remove_origin, self._origins.current)
