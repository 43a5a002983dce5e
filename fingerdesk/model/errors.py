"""Every expected failure."""

from fingerdesk.language import tr


class FingerdeskError(Exception):
    """Something the user can put right. `code` is stable, for programs; the message says what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can leave a worker process, whatever a subclass's arguments."""
        return type(self).__new__, (type(self), *self.args), {**vars(self), "args": self.args}


class UnusablePrint(FingerdeskError):
    """A file or picture holds no fingerprint that can be worked with."""


class RegistryError(FingerdeskError):
    """The registry could not be read or written. Nothing was changed."""


class Damaged(RegistryError):
    def __init__(self, message: str = "", code: str = "damaged-registry") -> None:
        super().__init__(code, message or tr("The registry is damaged or has been altered. Restore it from a backup."))


class WrongPassphrase(RegistryError):
    def __init__(self, message: str = "") -> None:
        super().__init__("wrong-passphrase", message or tr("The operator's name or the passphrase is wrong."))


class NotAllowed(RegistryError):
    """The operator's role does not permit it."""


class SignedOut(NotAllowed):
    def __init__(self) -> None:
        super().__init__(
            "signed-out", tr("You are no longer signed in: your account was removed or its passphrase changed.")
        )
