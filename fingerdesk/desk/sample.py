"""A print made ready for the desk."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from fingerdesk.analysis import Analysis, analyse
from fingerdesk.files.images import read_print
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Template
from fingerdesk.prints import Print, UnusablePrint


@dataclass(frozen=True, eq=False)
class Sample:
    analysis: Analysis
    template: Template  # the default matcher's
    source: str  # a file's path, or a reader's name

    @classmethod
    def of(cls, print_: Print, source: str = "") -> "Sample":
        """Raises `UnusablePrint` unless the print holds a finger."""
        analysis = analyse(print_)
        return cls(analysis, MATCHER.extract(analysis), source)

    @classmethod
    def read(cls, path: str | Path, dpi: float | None = None) -> "Sample":
        """`dpi` is the image's true resolution, overriding its tag."""
        return cls.of(read_print(Path(path), dpi), str(path))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.analysis.print.pixels.tobytes()).hexdigest()[:16]


@dataclass(frozen=True)
class Refusal:
    source: str
    reason: str


def read_or_refuse(path: str | Path, dpi: float | None = None) -> Sample | Refusal:
    """For batches, where one bad file must not stop the rest."""
    try:
        return Sample.read(path, dpi)
    except UnusablePrint as error:
        return Refusal(str(path), str(error))
