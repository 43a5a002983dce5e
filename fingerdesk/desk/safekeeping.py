"""Backing up, restoring and rebuilding."""

from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from fingerdesk.desk.desk import Desk
from fingerdesk.methods import METHODS
from fingerdesk.model.errors import RegistryError
from fingerdesk.registry.copying import clone, open_backup, replace_people, write_backup
from fingerdesk.registry.operators import Role
from fingerdesk.runtime import Progress, no_progress


def back_up(desk: Desk, path: Path, progress: Progress = no_progress) -> None:
    """Any operator may: the file is as well encrypted as the registry. It needs no room on the registry's disk."""
    with desk.turn:
        desk.registry.require(Role.OPERATOR)
        write_backup(desk.registry, path, progress)
    with suppress(RegistryError):  # a full disk is a time to want a backup
        desk.registry.log("made a backup")


def restore(desk: Desk, path: Path, operator: str, passphrase: str, progress: Progress = no_progress) -> Path:
    """Replace the registry's people with the backup's, keeping its erasures. Returns the safety copy made first."""
    registry = desk.registry
    registry.require(Role.ADMINISTRATOR)
    folder = registry.database.backend.safety_folder
    folder.mkdir(0o700, parents=True, exist_ok=True)
    safety = folder / f"before-restore-{datetime.now():%Y%m%d-%H%M%S-%f}.fdbackup"
    with closing(open_backup(path, operator, passphrase, progress)) as backup, desk.exclusive(Role.ADMINISTRATOR):
        backup.require(Role.ADMINISTRATOR)
        write_backup(registry, safety, progress, sound=False)
        replace_people(registry, backup, progress)
        registry.log("restored a backup")
        desk.forget()
    return safety


def restore_into_vacancy(
    location: str, path: Path, operator: str, passphrase: str, progress: Progress = no_progress
) -> None:
    """Where there is no registry yet. The backup's operators and audit trail come too."""
    with closing(open_backup(path, operator, passphrase, progress)) as backup:
        backup.require(Role.ADMINISTRATOR)
        clone(backup, location, progress, as_backup=False)
    with Desk.open(location, passphrase, operator) as desk:
        desk.registry.log("restored a backup")


def rebuild(desk: Desk, progress: Progress = no_progress) -> None:
    """Derive the default matcher's missing templates, and drop those that this release cannot use."""
    desk.registry.require(Role.ADMINISTRATOR)
    desk.prepare(progress)
    with desk.changing(Role.ADMINISTRATOR):
        desk.registry.templates.keep_only([method.version for method in METHODS.values()])
        desk.registry.log("rebuilt the templates")
