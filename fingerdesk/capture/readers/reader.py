"""What a source of live prints must offer."""

from collections.abc import Generator, Iterator
from threading import Event
from typing import NamedTuple, Protocol

from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Print


class EmptyGlass(NamedTuple):
    """A frame with no finger on the glass, from well before the touch: a landing finger would pass for a trace."""

    print: Print


# Shows the empty glass if it can, waits for a finger, then yields frames until it lifts. It raises `UnusablePrint`
# for a touch that gave no image.
Press = Iterator[Print | EmptyGlass]
Presses = Generator[Press, None, None]


class ReaderError(FingerdeskError):
    """A reader cannot be used. The message names the cause and the cure."""


class Resting(ReaderError):
    """The reader must not stay armed; it waits for the operator to wake it."""


class Reader(Protocol):
    @property
    def key(self) -> str:
        """Names the reader in the settings and on the command line."""

    @property
    def name(self) -> str: ...

    def presses(self, stop: Event) -> Presses:
        """Arm the reader, and yield a `Press` each time that the glass is free. A press may be left unfinished.

        It ends soon after `stop` is set, or raises `ReaderError`. However it ends, the reader is released.
        """
