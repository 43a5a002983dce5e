"""What can go wrong with a registry."""

from fingerdesk.prints import FingerdeskError


class RegistryError(FingerdeskError):
    """The registry could not be read or written. Nothing was changed."""


class NoRegistry(RegistryError):
    """None has been created at this place yet."""


class Damaged(RegistryError):
    def __init__(self) -> None:
        super().__init__("The registry is damaged or has been altered. Restore it from a backup.")


class WrongPassphrase(RegistryError):
    def __init__(self) -> None:
        super().__init__("The operator's name or the passphrase is wrong.")
