"""Writes prints and templates in the format that a file's ending names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fingerdesk.analysis import analyse
from fingerdesk.files.images import WRITTEN, encode_image
from fingerdesk.files.minutiae import writing
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.minutiae.xyt import encode_xyt
from fingerdesk.files.outputs import write_private
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger, Print

# The older edition comes first.
TEMPLATES: dict[str, dict[int | None, Callable[[Sequence[MinutiaeView]], bytes]]] = {
    ".iso": {2005: writing.encode_iso_2005, 2011: writing.encode_iso_2011},
    ".ansi": {2004: writing.encode_incits_2004, 2009: writing.encode_incits_2009},
    ".xyt": {None: lambda views: encode_xyt(views[0])},
}
HOLD_SEVERAL = ".iso", ".ansi"


class FingerView(NamedTuple):
    finger: Finger
    taken: Print | MinutiaeView


def write_prints(
    path: Path, views: Sequence[FingerView], edition: int | None = None, inputs: Iterable[Path] = ()
) -> None:
    ending = path.suffix.lower()
    if ending not in (*WRITTEN, *TEMPLATES):
        raise FingerdeskError(
            "unknown-format", tr("The file's name must end in one of {0}.").format(", ".join([*WRITTEN, *TEMPLATES]))
        )
    if len(views) > 1 and ending not in HOLD_SEVERAL:
        raise FingerdeskError(
            "several-prints",
            tr("There are {0} prints, and a {1} file holds one. Choose one by its number.").format(len(views), ending),
        )
    editions = TEMPLATES.get(ending, {})
    if edition is not None and edition not in editions:
        raise FingerdeskError(
            "unknown-format",
            tr("There is no {0} edition of {1}. ISO's are 2005 and 2011, INCITS's 2004 and 2009.").format(
                edition, ending
            ),
        )
    if editions:
        write_private(path, editions[edition or next(iter(editions))]([_view(view) for view in views]), inputs)
    elif isinstance(print_ := views[0].taken, Print):
        write_private(path, encode_image(print_.pixels, ending), inputs)
    else:
        raise FingerdeskError("no-image", tr("A template holds only minutiae, so no image can be made from it."))


def _view(view: FingerView) -> MinutiaeView:
    found = view.taken
    if isinstance(found, MinutiaeView):
        return replace(found, position=view.finger)
    analysis = analyse(found)
    minutiae = analysis.minutiae.copy()
    minutiae["x"] += analysis.origin.real
    minutiae["y"] += analysis.origin.imag
    return MinutiaeView(view.finger, found.pixels.shape[1], found.pixels.shape[0], minutiae)
