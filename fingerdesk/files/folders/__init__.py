"""Labelled folders: whose finger each file shows, going by one naming scheme for them all."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from fingerdesk.files.contents import ENDINGS, file_holds_prints
from fingerdesk.files.folders.conventions import possible_schemes
from fingerdesk.files.folders.patterns import Label, Pattern
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger

VAGUE_ENDINGS = {".bin", ".dat", ".fpt", ".hex", ".tpl", ".txt", ".xml"}  # prints only if their content says so


@dataclass(frozen=True)
class LabelledImage:
    path: Path
    person: str
    finger: Finger


def print_files(folder: Path, raw: bool = False) -> dict[Path, str]:
    """In natural order, each with its path as a pattern takes it. With `raw`, any binary file may be a frame."""
    if not folder.is_dir():
        raise FingerdeskError("not-a-folder", tr("{0} is not a folder.").format(folder))
    files = {}
    for path in sorted(folder.rglob("*"), key=lambda path: natural_order(str(path))):
        below = path.relative_to(folder)
        if not any(part.startswith((".", "__MACOSX")) for part in below.parts) and _is_print(path, raw):
            files[path] = unicodedata.normalize("NFC", below.with_suffix("").as_posix())
    if not files:
        raise FingerdeskError("no-images", tr("There are no image files in {0}.").format(folder))
    return files


def _is_print(path: Path, raw: bool) -> bool:
    ending = path.suffix.lower()
    if ending not in ENDINGS | VAGUE_ENDINGS or path.is_dir():
        return False
    return ending in ENDINGS or (raw and ending in (".bin", ".dat")) or file_holds_prints(path)


def natural_order(text: str) -> list[str | int]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", text))]


def labelled_images(folder: Path, pattern: str | None = None) -> list[LabelledImage]:
    """By the pattern, or else by the likeliest scheme. A file that does not fit it is a person by itself."""
    files = print_files(folder)
    patterns = [Pattern(pattern)] if pattern else [scheme.pattern for scheme in possible_schemes([*files.values()])]
    if not patterns:
        raise unclear_names([])
    labels = {path: patterns[0].label(name) or Label(name) for path, name in files.items()}
    return [LabelledImage(path, label.person, label.finger) for path, label in labels.items()]


def unclear_names(readings: Iterable[str]) -> FingerdeskError:
    """`readings` are those that the user may choose among."""
    words = tr("The names do not show for certain whose finger each file is. Say how to read them, with a pattern.")
    example = tr("For example:") + ' --pattern "{person}_{finger}_{impression}"'
    return FingerdeskError("ambiguous-names", "\n".join([words, *(list(readings) or [example])]))
