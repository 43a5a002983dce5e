"""What a maker's library must be made to offer."""

from abc import ABC, abstractmethod
from contextlib import ExitStack, suppress
from ctypes import create_string_buffer, string_at
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from fingerdesk.capture.native.library import Cause, Fault, Library, load

LARGEST_FRAME = 2000 * 2000  # pixels
SLACK = 2**16  # bytes; some libraries write past the size that they state

Signatures = dict[str, list[Any]]  # each function's result, then its arguments


class Frame(NamedTuple):
    width: int
    height: int
    grey: bytes  # row by row from the top, with dark ridges
    dpi: int  # 0 where the library does not say


class NoFrame(Enum):
    NO_FINGER = auto()
    BAD_TOUCH = auto()  # a finger is there, but gave no image


class Driver(ABC):
    """One reader, through its maker's library."""

    maker: ClassVar[str]
    vendor: ClassVar[int]  # on USB
    library: ClassVar[Library]
    live: ClassVar[bool]  # it gives frames for as long as the finger stays, and not one a touch
    signatures: ClassVar[Signatures]
    causes: ClassVar[dict[int, Cause]] = {}  # by error code

    def __init__(self, file: Path, index: int) -> None:
        """The library's first reader is 0."""
        self.file, self.index = file, index
        self.opened = ExitStack()
        self.buffer = create_string_buffer(LARGEST_FRAME + SLACK)
        self.size = 0, 0, 0  # width, height and dpi

    @abstractmethod
    def open(self) -> None:
        """Also says, by `on_closing`, how each step is undone."""

    @abstractmethod
    def look(self) -> Frame | NoFrame:
        """Answers within a second or so."""

    def glass(self) -> Frame | None:
        """A frame with no finger in it, if the library can give one now."""
        return None

    def glass_if_able(self) -> Frame | None:
        """A model that fails at this may still take prints."""
        with suppress(Fault):
            return self.glass()
        return None

    def cancel(self) -> None:  # noqa: B027  (no look lasts long enough to need it)
        pass

    def close(self) -> None:
        self.opened.close()

    def on_closing(self, name: str, *arguments: object) -> None:
        self.opened.callback(self.call, name, *arguments)

    @cached_property
    def functions(self) -> Any:
        return load(self.file)

    def call(self, name: str, *arguments: object) -> Any:
        if (function := getattr(self.functions, name, None)) is None:
            raise Fault(Cause.UNLOADABLE, f"no {name}")
        function.restype, *types = self.signatures[name]
        function.argtypes = types
        return function(*arguments)

    def check(self, name: str, *arguments: object, allowed: tuple[int, ...] = ()) -> int:
        """For a function that returns its error code, or 0."""
        code: int = self.call(name, *arguments)
        if code not in (0, *allowed):
            raise self.fault(name, code)
        return code

    def fault(self, name: str, code: int, otherwise: Cause = Cause.OTHER) -> Fault:
        return Fault(self.causes.get(code, otherwise), f"{name} {code}")

    def set_size(self, width: int, height: int, dpi: int) -> None:
        if min(width, height) <= 0 or width * height > LARGEST_FRAME:
            raise Fault(Cause.OTHER, f"{width} x {height} pixels")
        self.size = width, height, dpi

    def frame(self) -> Frame:
        """What the buffer holds."""
        width, height, dpi = self.size
        return Frame(width, height, string_at(self.buffer, width * height), dpi)
