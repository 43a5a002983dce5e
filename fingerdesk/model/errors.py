"""Every expected failure."""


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
