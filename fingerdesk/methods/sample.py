"""A print, or another system's template, made ready for the desk."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fingerdesk.analysis import Analysis, analyse
from fingerdesk.analysis.reading import read_one, read_part
from fingerdesk.files.contents import AS_FOUND, File, ReadOptions, decode_contents, only_part
from fingerdesk.files.images import encode_image
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.minutiae.writing import encode_iso_2005
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Template
from fingerdesk.methods.method import Method
from fingerdesk.model.errors import FingerdeskError, UnusablePrint
from fingerdesk.model.prints import DPI, Array, Finger, Pixels, Print
from fingerdesk.model.records import ImpressionKind


@dataclass(frozen=True, eq=False)
class Sample:
    taken: Print | MinutiaeView
    analysis: Analysis | None  # a template has none
    minutiae: Array  # the surest first, in the frame of `picture`
    template: Template  # the default matcher's
    source: str  # a file's path, or a reader's name
    reader: str = ""  # its key, if the print came from one
    kind: ImpressionKind = ImpressionKind.PLAIN
    finger: Finger = Finger.UNKNOWN  # as its place in a slap, a card or a record says
    others: tuple["Sample", ...] = ()  # the rest of that slap's fingers, where this stands for them all

    @classmethod
    def of(cls, taken: Print | MinutiaeView, source: str = "") -> "Sample":
        """Raises `UnusablePrint` unless it holds a finger."""
        if isinstance(taken, MinutiaeView):
            minutiae = taken.minutiae[np.argsort(-taken.minutiae["confidence"], kind="stable")]
            return cls(taken, None, minutiae, MATCHER.adopt(minutiae), source)
        return cls.of_analysis(analyse(taken), source)

    @classmethod
    def of_analysis(cls, analysis: Analysis, source: str = "", reader: str = "") -> "Sample":
        return cls(analysis.print, analysis, analysis.minutiae, MATCHER.extract(analysis), source, reader)

    @classmethod
    def read(cls, path: File, dpi: float | None = None, raw_size: tuple[int, int] | None = None) -> "Sample":
        """`dpi` is the true resolution, overriding the file's; `raw_size` a headerless image's width and height."""
        return cls.of(read_one(path, ReadOptions(dpi, raw_size)), str(path))

    @classmethod
    def of_slap(cls, fingers: Sequence["Sample"]) -> "Sample":
        """One person's fingers, taken at once. They are identified together, with one verdict."""
        return replace(fingers[0], others=tuple(fingers[1:]))

    @property
    def fingers(self) -> list["Sample"]:
        return [replace(self, others=()), *self.others] if self.others else [self]

    @property
    def picture(self) -> Pixels:
        return self.analysis.pixels if self.analysis else picture_of(self.taken)

    @property
    def quality(self) -> int | None:
        return self.analysis.quality if self.analysis else None

    @property
    def dpi(self) -> float:
        """Of `file`."""
        return self.taken.original_dpi if isinstance(self.taken, Print) and self.taken.original else DPI

    def template_for(self, method: Method) -> Template | None:
        """None where the method needs an image and there is none."""
        return self.template if method is MATCHER else method.extract(self.analysis) if self.analysis else None

    def file(self) -> bytes:
        """What the registry keeps: the original, if there was one."""
        if isinstance(self.taken, MinutiaeView):
            return encode_iso_2005([self.taken])
        return self.taken.original or encode_image(self.taken.pixels)

    @cached_property
    def digest(self) -> str:
        content = self.taken.pixels.tobytes() if isinstance(self.taken, Print) else self.file()
        return hashlib.sha256(content).hexdigest()[:16]


def from_stored(file: bytes, dpi: float) -> Print | MinutiaeView:
    return read_part(only_part(decode_contents(file, ReadOptions(dpi))), dpi, stored=True)


def picture_of(taken: Print | MinutiaeView) -> Pixels:
    """A template's is its minutiae as dots on white."""
    if isinstance(taken, Print):
        return taken.pixels
    picture = np.full((taken.height + 1, taken.width + 1), 255, np.uint8)
    for x, y in zip(taken.minutiae["x"].astype(int), taken.minutiae["y"].astype(int), strict=True):
        picture[max(y - 3, 0) : y + 4, max(x - 3, 0) : x + 4] = 90
    return picture


@dataclass(frozen=True)
class Refusal:
    source: str
    code: str
    reason: str

    @classmethod
    def of(cls, source: str, error: FingerdeskError) -> "Refusal":
        return cls(source, error.code, str(error))


def read_or_refuse(path: File, read_options: ReadOptions = AS_FOUND) -> Sample | Refusal:
    """For batches, where one bad file must not stop the rest."""
    try:
        return Sample.read(path, *read_options)
    except UnusablePrint as error:
        return Refusal.of(str(path), error)
