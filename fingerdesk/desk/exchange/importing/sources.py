"""The files of an import, and reading them."""

from pathlib import Path
from typing import NamedTuple

from fingerdesk.desk.exchange.fingers import Found, fingers_in
from fingerdesk.files.contents import ReadOptions, decode_contents
from fingerdesk.files.images import read_file
from fingerdesk.files.positions import Slap
from fingerdesk.methods.sample import Refusal
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Finger


class Source(NamedTuple):
    name: str
    file: Path | bytes
    finger: Finger | Slap = Finger.UNKNOWN  # as its name or its row says
    alone: bool = True  # it need not show the same finger as the person's other unnamed images
    place: str = ""  # its roster row or its folder; the same ID in another may be a namesake's
    number: str = ""  # of the finger, in a roster's own numbering


class Read(NamedTuple):
    found: list[Found]
    skipped: dict[str, str]  # the parts that are no finger, and why


def read_source(source: Source, read_options: ReadOptions) -> Read:
    try:
        data = source.file if isinstance(source.file, bytes) else read_file(source.file)
        contents, slap = decode_contents(data, read_options), source.finger if isinstance(source.finger, Slap) else None
        skipped = {f"{source.name} {part}": why for part, why in contents.skipped.items()}
        return Read(fingers_in(contents, source.name, read_options, slap), skipped)
    except UnusablePrint as error:
        return Read([Found(Finger.UNKNOWN, Refusal.of(source.name, error))], {})
