"""The backups that nobody has to ask for: one each day, and a safety copy before a restore or a merge."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import count
from pathlib import Path
from time import time

from platformdirs import user_config_path

from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.files.outputs import write_private
from fingerdesk.files.private import DRAFTS
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import FingerdeskError, RegistryError
from fingerdesk.model.roles import Role
from fingerdesk.model.rules import KEPT_DAYS
from fingerdesk.registry.backup.writing import is_own_backup, was_made_here, write_backup
from fingerdesk.runtime import Progress, no_progress

REFRESH = 3 * 3600  # seconds after which today's backup is written again, so that it holds most of the day
DAILY = r"-(\d{4}-\d\d-\d\d)(?:-\d+)?\.fdbackup"  # after the registry's name
SAFETY = r"before-\w+-(\d{8})-[\d-]+\.fdbackup"
SET_ASIDE = r"-(\d{8})-[\d-]+\.damaged(?:-journal)?"  # after the registry's name


def _settings_file() -> Path:
    return user_config_path("fingerdesk", appauthor=False) / "backups.json"


def _folders() -> dict[str, str]:
    """By registry."""
    try:
        return dict(json.loads(_settings_file().read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError) as error:
        words = tr("The backup settings are damaged. Delete {0} and choose the folder again.")
        raise FingerdeskError("damaged-settings", words.format(_settings_file())) from error


def remember_folder(registry: str, folder: Path) -> None:
    (folder := folder.expanduser().absolute()).mkdir(0o700, parents=True, exist_ok=True)
    _settings_file().parent.mkdir(parents=True, exist_ok=True)
    write_private(_settings_file(), json.dumps(_folders() | {registry: str(folder)}, indent=1).encode())


class Backups:
    """None of this holds up the desk, and none needs room on the registry's disk but a safety copy."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._backend = ledger, ledger.session.database.backend

    @property
    def folder(self) -> Path:
        """Of the daily backups. It is this computer's setting."""
        return Path(_folders().get(self._backend.place) or self._backend.folder / "backups")

    def choose_folder(self, folder: Path) -> None:
        self._ledger.session.twin().require(Role.ADMINISTRATOR)
        remember_folder(self._backend.place, folder)

    def write(self, path: Path, progress: Progress = no_progress) -> None:
        """Any operator may: the file is as well encrypted as the registry."""
        write_backup(self._ledger.session, path, progress)
        with self._ledger.turn, suppress(RegistryError):  # a full disk is a time to want a backup
            self._ledger.session.log(Action.BACKED_UP)
        self._prune()

    def last_daily(self) -> tuple[date, Path] | None:
        dated = sorted(self._dated(self.folder, re.escape(self._backend.stem) + DAILY), reverse=True)
        return next(((day, path) for day, path in dated if day <= date.today() and self._is_own(path)), None)

    def write_daily(self, progress: Progress = no_progress, *, again: bool = False) -> Path:
        """Today's. One that is there already is written `again` if asked, or if it is a few hours old."""
        if (last := self.last_daily()) and last[0] == date.today():
            if again or time() > last[1].stat().st_mtime + REFRESH:
                self.write(last[1], progress)
            return last[1]
        if self._backend.place not in _folders():  # a chosen folder that is missing may be a disk that is unplugged
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        names = (f"{self._backend.stem}-{date.today()}{f'-{n}' * (n > 1)}.fdbackup" for n in count(1))
        self.write(path := next(self.folder / name for name in names if not (self.folder / name).exists()), progress)
        return path

    def safety_copy(self, before: str, progress: Progress, *, sound: bool = True) -> Path:
        self._backend.folder.mkdir(0o700, parents=True, exist_ok=True)
        path = self._backend.folder / f"before-{before}-{datetime.now():%Y%m%d-%H%M%S-%f}.fdbackup"
        write_backup(self._ledger.session, path, progress, sound=sound)
        return path

    def _prune(self) -> None:
        """Only ever just after a good backup, so the last good one is never removed."""
        oldest, stem, beside = date.today() - timedelta(KEPT_DAYS), re.escape(self._backend.stem), self._backend.folder
        with suppress(OSError, FingerdeskError):
            daily = [
                found for folder in {self.folder, beside / "backups"} for found in self._dated(folder, stem + DAILY)
            ]
            expired = [
                path
                for day, path in (*daily, *self._dated(beside, SAFETY))
                if day < oldest and was_made_here(self._ledger.session.twin(), path)
            ]
            for path in expired + [path for day, path in self._dated(beside, stem + SET_ASIDE) if day < oldest]:
                path.unlink()
            for draft in (draft for folder in {self.folder, beside} for draft in folder.glob(f"{DRAFTS}*")):
                if date.fromtimestamp(draft.stat().st_mtime) < date.today() - timedelta(1):  # left by a power cut
                    shutil.rmtree(draft)

    def _is_own(self, path: Path) -> bool:
        return is_own_backup(self._ledger.session.twin(), path)

    @staticmethod
    def _dated(folder: Path, pattern: str) -> Iterator[tuple[date, Path]]:
        for path in folder.glob("*"):
            if named := re.fullmatch(pattern, path.name):
                with suppress(ValueError):
                    yield date.fromisoformat(named[1]), path
