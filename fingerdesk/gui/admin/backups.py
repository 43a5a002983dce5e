"""Backing up, restoring, merging and rebuilding, from the menus."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from fingerdesk.desk import safekeeping
from fingerdesk.desk.exchange import merging
from fingerdesk.gui.widgets.dialogs import choose_file, choose_new_file, tell
from fingerdesk.gui.widgets.form import Form
from fingerdesk.gui.widgets.jobs import Lane
from fingerdesk.gui.widgets.parts import field, isolated
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.registry.operators import DEFAULT_OPERATOR
from fingerdesk.runtime import Progress


def back_up(workspace: Workspace, parent: QWidget) -> None:
    def start(path: Path) -> None:
        done = tr("The backup is written and checked: {0}. Keep it away from this computer.").format(
            isolated(path.name)
        )
        workspace.chores.run(
            tr("Backing up"), partial(safekeeping.back_up, workspace.desk, path), lambda _: tell(parent, done)
        )

    choose_new_file(parent, tr("Back up"), f"fingerdesk-{date.today()}.fdbackup", start)


def with_backup(
    parent: QWidget,
    lane: Lane,
    verb: str,
    intro: str,
    use: Callable[[Path, str, str, Progress], Any],
    then: Callable[[Any], object],
) -> None:
    """Ask for a backup, and for an administrator's name and passphrase in it."""

    def ask(path: Path) -> None:
        fields = [field(tr("Its administrator"), text=DEFAULT_OPERATOR), field(tr("Their passphrase"), secret=True)]
        Form(
            parent,
            lane,
            verb,
            intro.format(isolated(path.name)),
            fields,
            lambda: partial(use, path, fields[0].text(), fields[1].text()),
            then,
        )

    choose_file(parent, verb, tr("Backups (*.fdbackup);;All files (*)"), ask)


def restore(workspace: Workspace, parent: QWidget) -> None:
    def done(safety: Path) -> None:
        workspace.reload_people()
        tell(parent, tr("Restored. The registry as it was is kept in {0}.").format(isolated(str(safety))))

    intro = tr(
        "The people here are replaced by those in {0}. A safety copy is made first, and erased people stay erased."
    )
    with_backup(parent, workspace.chores, tr("Restore"), intro, partial(safekeeping.restore, workspace.desk), done)


def merge(workspace: Workspace, parent: QWidget) -> None:
    def done(report: merging.MergeReport) -> None:
        workspace.reload_people()
        flagged = tr(" Pairs of records that may be one person: {0}. They are flagged on the People tab.")
        summary = tr("Merged: {0} added, {1} updated, {2} erased.").format(report.added, report.updated, report.erased)
        tell(parent, summary + (flagged.format(len(report.flagged)) if report.flagged else ""))

    intro = tr("The people in {0} are added to this registry. Anyone erased at either desk is erased here.")
    with_backup(parent, workspace.chores, tr("Merge"), intro, partial(merging.merge, workspace.desk), done)


def rebuild(workspace: Workspace, parent: QWidget) -> None:
    done = tr("The templates are up to date.")
    workspace.chores.run(tr("Rebuilding"), partial(safekeeping.rebuild, workspace.desk), lambda _: tell(parent, done))
