"""Opens a backup, or another desk's registry file, after checking every row. The file is only read."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import select

from fingerdesk.language import tr
from fingerdesk.model.errors import Damaged, RegistryError
from fingerdesk.model.roles import Role
from fingerdesk.registry.accounts.operators import unlock
from fingerdesk.registry.audit import MANIFEST, NO_BACKUP
from fingerdesk.registry.backup.checking import check_rows, manifest_of
from fingerdesk.registry.database import Database
from fingerdesk.registry.keyring import Keyring
from fingerdesk.registry.schema import FORMAT, state
from fingerdesk.registry.session import Session
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress


@contextmanager
def open_backup(
    path: Path, operator: str, passphrase: str, scratch: Path, progress: Progress, *, copied: bool = False
) -> Iterator[Registry]:
    """As one of its administrators. A private copy is made in `scratch` to be upgraded, or if it must be `copied`."""
    if not path.is_file():
        raise RegistryError("no-such-file", tr("There is no file at {0}.").format(path))
    with closing(Database(str(path))) as database:
        try:
            if database.format() is None:
                raise Damaged
            if (earlier := database.known_format() < FORMAT) or copied:
                scratch.mkdir(0o700, parents=True, exist_ok=True)
                database.use_copy(scratch)
            if earlier:
                _check_format_1(database, operator, passphrase)
            (session := Session(database)).sign_in(operator, passphrase, only_to_read=True)
            session.require(Role.ADMINISTRATOR)
            with session.reading() as connection:
                stated = session.keyring.decrypt(MANIFEST, connection.scalar(select(state.c.manifest)) or b"")
                if stated not in (check_rows(backup := Registry(session), progress), NO_BACKUP):
                    raise Damaged
        except Damaged as error:
            words = tr(
                "{0} is not a fingerdesk backup, or is cut short, damaged or altered. Copy it again, or use an "
                "earlier one."
            )
            raise RegistryError("damaged-backup", words.format(path)) from error
        yield backup


def _check_format_1(database: Database, operator: str, passphrase: str) -> None:
    """Before upgrading changes its rows. Without a manifest it could be a backup that was tampered with."""
    with database.transaction() as connection:
        keyring = Keyring(unlock(connection, operator, passphrase))
        if not (manifest := connection.scalar(select(state.c.manifest))):
            words = tr(
                "The file has no manifest, so it is an altered backup or none. If it is a registry, open it and back "
                "it up."
            )
            raise RegistryError("damaged-backup", words)
        if keyring.decrypt(MANIFEST, manifest) != manifest_of(connection):
            raise Damaged
