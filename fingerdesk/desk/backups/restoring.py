"""Restores a backup: into a registry that works, or in the place of one that does not."""

from contextlib import closing, suppress
from pathlib import Path

from fingerdesk.desk.backups.schedule import Backups
from fingerdesk.desk.backups.survey import RestoreReport, survey
from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.desk.ledger.uniting import Source, add_definitions, add_erasures, add_histories, new_erasures, take_in
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import Damaged, WrongPassphrase
from fingerdesk.model.programs import Access
from fingerdesk.model.roles import Credentials, Role
from fingerdesk.registry import schema
from fingerdesk.registry.accounts import operators
from fingerdesk.registry.backup.copying import install
from fingerdesk.registry.backup.opening import open_backup
from fingerdesk.registry.database import Database
from fingerdesk.registry.encoding import Absent
from fingerdesk.registry.programs.access import read_access, write_access
from fingerdesk.registry.session import Session
from fingerdesk.registry.store import Registry
from fingerdesk.runtime import Progress, no_progress


def restore(
    ledger: Ledger, path: Path, theirs: Credentials, progress: Progress = no_progress, *, dry_run: bool = False
) -> RestoreReport:
    """The people become the backup's. Erasures, refusals, operators, tokens, definitions and the trail are kept."""
    session = ledger.session
    session.require(Role.ADMINISTRATOR)
    with open_backup(path, *theirs, session.database.backend.folder, progress) as backup, ledger.turn:
        source = Source.of(backup)
        _require_intact(session.database)
        if dry_run:
            return survey(ledger.registry, source, progress).report
        with ledger.exclusive(Role.ADMINISTRATOR), session.writing() as connection:
            session.database.backend.allow_pauses(connection)
            found = survey(ledger.registry, source, progress)
            found.report.safety_copy = str(Backups(ledger).safety_copy("restore", progress, sound=False))
            for table in schema.details, schema.summaries, schema.images, schema.visits, schema.histories:
                connection.execute(table.delete())
            ledger.registry.remove(dict.fromkeys(found.others, Absent.SET_ASIDE))
            try:
                read_access(session)
            except Damaged:
                write_access(session, Access())
            ledger.forget()
            ledger.refresh()
            add_erasures(ledger, new_erasures(ledger, source.erasures))
            add_definitions(ledger, source)
            add_histories(ledger, found.kept)
            take_in(ledger, source, source.records, progress)
            ledger.settle(progress)
            ledger.note_upheaval(Action.RESTORED)
    return found.report


def _require_intact(database: Database) -> None:
    with database.transaction() as connection:
        if not database.backend.is_intact(connection):
            raise Damaged(
                tr("The registry's file is damaged. Start fingerdesk again, and restore from the sign-in window.")
            )


def restore_at(
    location: str,
    ours: Credentials,
    path: Path,
    theirs: Credentials,
    progress: Progress = no_progress,
    *,
    dry_run: bool = False,
    set_aside: bool = False,
) -> RestoreReport:
    """Whatever state the registry is in. `set_aside` treats it as beyond repair, as when no passphrase opens it."""
    with closing(Database(location)) as database:
        database.backend.require_replaceable()
        session = Session(database)
        if Database.is_vacant(location):
            cut_short = any(file.exists() for file in database.backend.files[:1])
            return _rescue(location, session if cut_short else None, path, theirs, progress, dry_run)
        with suppress(Damaged):
            try:
                session.sign_in(*ours)
            except WrongPassphrase:
                _require_intact(database)
                if not set_aside:
                    raise
            if not set_aside:
                return restore(Ledger(session), path, theirs, progress, dry_run=dry_run)
        return _rescue(location, session, path, theirs, progress, dry_run)


def _rescue(
    location: str, damaged: Session | None, path: Path, theirs: Credentials, progress: Progress, dry_run: bool
) -> RestoreReport:
    """A copy of the backup is given what can be read of the erasures, and then takes the registry's place."""
    with closing(Database(location)) as target:
        folder = target.backend.folder
    with open_backup(path, *theirs, folder, progress, copied=True) as staged:
        found = survey(Registry(damaged) if damaged else None, Source.of(staged), progress)
        found.report.rescued = damaged is not None
        if dry_run:
            return found.report
        with (ledger := Ledger(staged.session)).writing():
            add_erasures(ledger, new_erasures(ledger, found.erasures))
            add_histories(ledger, found.kept)
            ledger.settle(progress)
            if damaged and damaged.keyring.current:
                _remove_those_who_left(damaged, staged.session)
            write_access(staged.session, Access())  # a copy of a registry may hold tokens since revoked
            staged.session.log(Action.RESTORED)
        if damaged:
            damaged.database.close()
        found.report.safety_copy = install(staged.database, location, progress)
    return found.report


def _remove_those_who_left(damaged: Session, staged: Session) -> None:
    """As far as the damaged registry's operators can be read, and are the backup's."""
    if damaged.keyring.root != staged.keyring.root:
        return
    with suppress(Damaged), staged.writing() as connection:
        with damaged.reading() as old:
            today = {account.operator.name for account in operators.accounts(old, damaged.keyring)}
        for account in operators.accounts(connection, staged.keyring):
            if account.operator.name not in (*today, staged.operator.name):
                operators.remove_operator(connection, account.operator.name)
        operators.share_new_key(connection, staged.keyring)
