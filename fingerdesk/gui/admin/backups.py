"""Backing up, restoring, merging and rebuilding, from the menus."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from PySide6.QtWidgets import QWidget

from fingerdesk.desk.backups.survey import RestoreReport
from fingerdesk.desk.exchange import merging
from fingerdesk.gui.widgets.dialogs import choose_file, choose_new_file, confirm, file_kinds, show_error, tell
from fingerdesk.gui.widgets.form import Form, Work
from fingerdesk.gui.widgets.jobs import Cancelled, Lane
from fingerdesk.gui.widgets.parts import field
from fingerdesk.gui.workspace import Workspace
from fingerdesk.language import tr
from fingerdesk.model.roles import DEFAULT_OPERATOR, Credentials
from fingerdesk.runtime import Progress, Result

Report = TypeVar("Report", covariant=True)


def back_up(workspace: Workspace, parent: QWidget) -> None:
    def start(path: Path) -> None:
        done = tr("The backup is written and checked: {0}. Keep it away from this computer.").format(path.name)
        workspace.chores.run(
            tr("Backing up"), partial(workspace.desk.backups.write, path), lambda _: tell(parent, tr("Back up"), done)
        )

    choose_new_file(parent, tr("Back up"), f"fingerdesk-{date.today()}.fdbackup", start)


class UseOfBackup(Protocol[Report]):
    def __call__(self, path: Path, theirs: Credentials, progress: Progress, /, *, dry_run: bool) -> Report: ...


def with_backup(
    parent: QWidget,
    lane: Lane,
    verb: str,
    intro: str,
    use: UseOfBackup[Result],
    plan: Callable[[Result], list[str]],
    then: Callable[[Result], object],
) -> None:
    """Ask for a backup and one of its administrators, say what using it would do, and only then do it."""

    def ask(path: Path) -> None:
        def prepare() -> Work:
            theirs = Credentials(fields[0].text(), fields[1].text())
            return lambda progress: (theirs, use(path, theirs, progress, dry_run=True))

        def propose(theirs: Credentials, tried: Result) -> None:
            def start() -> None:
                lane.run(
                    verb, lambda progress: use(path, theirs, progress, dry_run=False), then, partial(_failed, parent)
                )

            confirm(
                parent,
                verb,
                "\n\n".join([tr("Nothing has been changed yet. If you go on:"), *plan(tried)]),
                verb,
                start,
            )

        fields = [field(tr("Its administrator"), text=DEFAULT_OPERATOR), field(tr("Their passphrase"), secret=True)]
        Form(
            parent,
            lane,
            tr("Preview"),
            intro.format(path.name),
            fields,
            prepare,
            lambda found: propose(*found),
            title=verb,
        )

    choose_file(parent, verb, file_kinds(tr("Backups"), [".fdbackup"]), ask)


def _failed(parent: QWidget, error: Exception) -> None:
    if not isinstance(error, Cancelled):
        show_error(parent, error)


def restore(workspace: Workspace, parent: QWidget) -> None:
    def done(report: RestoreReport) -> None:
        workspace.reload_people()
        tell(parent, tr("Restore"), report.outcome)

    intro = tr(
        "The people here are replaced by those in {0}. A safety copy is made first, and erased people stay erased."
    )
    with_backup(
        parent, workspace.chores, tr("Restore"), intro, workspace.desk.restore, lambda report: report.words, done
    )


def merge(workspace: Workspace, parent: QWidget) -> None:
    def done(report: merging.MergeReport) -> None:
        workspace.reload_people()
        review = [tr("Tick “to review” in People to settle them.")] if len(report.words) > 1 else []
        tell(parent, tr("Merge"), "\n\n".join([tr("Merged."), *report.words, *review]))

    intro = tr(
        "The work in {0} is added to this registry, after a safety copy. Anyone erased at either desk is erased here."
    )
    with_backup(
        parent,
        workspace.chores,
        tr("Merge"),
        intro,
        partial(merging.merge, workspace.desk),
        lambda report: report.words,
        done,
    )


def rebuild(workspace: Workspace, parent: QWidget) -> None:
    done = tr("The templates are up to date.")
    workspace.chores.run(tr("Rebuilding"), workspace.desk.rebuild, lambda _: tell(parent, tr("Rebuilding"), done))
