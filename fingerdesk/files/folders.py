"""Labelled folders: whose finger each image shows, going by its name or its folder."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from fingerdesk.files.contents import ENDINGS
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger

NUMBERED = re.compile(r"(?P<person>.+?)(?:_(?P<finger>0?\d|10))?_\d+", re.ASCII)
NAMED_FINGER = re.compile(r"(right|left)[-_ ](thumb|index|middle|ring|little)")


@dataclass(frozen=True)
class LabelledImage:
    path: Path
    person: str
    finger: Finger


def labelled_images(folder: Path) -> list[LabelledImage]:
    """The folder's images, in natural order.

    At the top, `101_1.tif` is person 101 and `012_3_1.tif` is person 012, finger 3; any other name is
    the person's ID. Below the top, the first folder names the person, and the file may name the finger.
    """
    if not folder.is_dir():
        raise FingerdeskError("not-a-folder", tr("{0} is not a folder.").format(folder))
    paths = [path.relative_to(folder) for path in folder.rglob("*") if path.suffix.lower() in ENDINGS]
    shown = [path for path in paths if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]
    if not shown:
        raise FingerdeskError("no-images", tr("There are no image files in {0}.").format(folder))
    return [_label(folder, path) for path in sorted(shown, key=_natural_order)]


def _label(folder: Path, path: Path) -> LabelledImage:
    numbered = NUMBERED.fullmatch(path.stem)
    person = numbered["person"] if numbered else path.stem
    finger = Finger(int(numbered["finger"] or 0)) if numbered else Finger.UNKNOWN
    if len(path.parts) > 1:
        if person != path.parts[0]:  # a camera's numbers are not fingers
            finger = Finger.UNKNOWN
        person = path.parts[0]
        finger = named_finger(str(path)) or finger
    return LabelledImage(folder / path, unicodedata.normalize("NFC", person), finger)


def _natural_order(path: Path) -> list[str | int]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", str(path)))]


def named_finger(text: str) -> Finger:
    named = NAMED_FINGER.search(text.lower())
    return Finger.from_slug("-".join(named.groups())) if named else Finger.UNKNOWN
