"""What can go wrong with a registry."""

from fingerdesk.language import tr
from fingerdesk.model.errors import RegistryError

LOCK_WAIT = 60  # seconds, for another program's transaction


def locked() -> RegistryError:
    words = tr("Another desk or program has been holding the registry for a minute. Try again when it has finished.")
    return RegistryError("registry-busy", words)


def disk_full() -> RegistryError:
    return RegistryError("disk-full", tr("The disk is full, so nothing was saved. Free some space and try again."))


def is_a_backup() -> RegistryError:
    return RegistryError(
        "is-a-backup", tr("That is the name of a backup, which is only read. Restore it to work with it.")
    )
