"""Writes prints and templates in the format that a file's ending names."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from fingerdesk.analysis import analyse
from fingerdesk.files.contents import Part
from fingerdesk.files.images import WRITTEN, encode_image
from fingerdesk.files.minutiae import writing
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.minutiae.xyt import encode_xyt
from fingerdesk.files.private import write_private
from fingerdesk.prints import FingerdeskError, Print

# The older edition comes first.
TEMPLATES: dict[str, dict[int | None, Callable[[Sequence[MinutiaeView]], bytes]]] = {
    ".iso": {2005: writing.encode_iso_2005, 2011: writing.encode_iso_2011},
    ".ansi": {2004: writing.encode_incits_2004, 2009: writing.encode_incits_2009},
    ".xyt": {None: lambda views: encode_xyt(views[0])},
}
HOLD_SEVERAL = ".iso", ".ansi"


def write_parts(path: Path, parts: Sequence[Part], edition: int | None = None) -> None:
    ending = path.suffix.lower()
    if ending not in (*WRITTEN, *TEMPLATES):
        raise FingerdeskError(f"The file's name must end in one of {', '.join([*WRITTEN, *TEMPLATES])}.")
    if len(parts) > 1 and ending not in HOLD_SEVERAL:
        raise FingerdeskError(
            f"There are {len(parts)} prints, and a {ending} file holds one. Choose one by its number."
        )
    editions = TEMPLATES.get(ending, {})
    if edition is not None and edition not in editions:
        raise FingerdeskError(
            f"There is no {edition} edition of {ending}. ISO's are 2005 and 2011, INCITS's 2004 and 2009."
        )
    if editions:
        write_private(path, editions[edition or next(iter(editions))]([_view(part) for part in parts]))
    elif isinstance(print_ := parts[0].decode(), Print):
        write_private(path, encode_image(print_.pixels, ending))
    else:
        raise FingerdeskError("A template holds only minutiae, so no image can be made from it.")


def _view(part: Part) -> MinutiaeView:
    found = part.decode()
    if isinstance(found, MinutiaeView):
        return replace(found, position=part.finger)
    analysis = analyse(found)
    minutiae = analysis.minutiae.copy()
    minutiae["x"] += analysis.origin.real
    minutiae["y"] += analysis.origin.imag
    return MinutiaeView(part.finger, found.pixels.shape[1], found.pixels.shape[0], minutiae)
