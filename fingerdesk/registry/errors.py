"""What can go wrong with a registry."""

from fingerdesk.model.errors import RegistryError

LOCK_WAIT = 60  # seconds, for another program's transaction
LOCKED = "Another desk or program has been holding the registry for a minute. Try again when it has finished."
DISK_FULL = "The disk is full, so nothing was saved. Free some space and try again."


class NoRegistry(RegistryError):
    """None has been created at this place yet."""


class Damaged(RegistryError):
    def __init__(self, what: str = "The registry is damaged or has been altered. Restore it from a backup.") -> None:
        super().__init__("x", what)


class WrongPassphrase(RegistryError):
    def __init__(self, what: str = "The operator's name or the passphrase is wrong.") -> None:
        super().__init__("x", what)


class NotAllowed(RegistryError):
    """The operator's role does not permit it."""
