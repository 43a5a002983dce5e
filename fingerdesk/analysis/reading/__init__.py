"""From a file to a print: its resolution and polarity are judged by its ridges."""

from pathlib import Path

from fingerdesk.analysis.reading.garbling import is_garbled
from fingerdesk.analysis.reading.photographs import shows_skin
from fingerdesk.analysis.reading.polarity import with_dark_ridges
from fingerdesk.analysis.reading.resolution import choose_resolution
from fingerdesk.files.contents import AS_FOUND, NO_IMAGE, File, Part, ReadOptions, only_part, read_contents
from fingerdesk.files.images import Scan
from fingerdesk.files.minutiae.view import MinutiaeView
from fingerdesk.files.resolution import credible, resample
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Print


def to_print(scan: Scan, dpi: float | None = None, *, stored: bool = False) -> Print:
    """`dpi` is the true resolution, where the operator knows it. What is `stored` was accepted once, and stays so."""
    if not stored:
        _refuse_unless_print(scan, dpi)
    believed = scan.tag if scan.trusted and dpi is None else None
    across, down = believed or choose_resolution(scan.pixels, scan.tag, dpi)
    pixels = resample(scan.pixels, across, down)
    return Print(pixels if scan.trusted else with_dark_ridges(pixels), scan.file if across == down else None, across)


def _refuse_unless_print(scan: Scan, dpi: float | None) -> None:
    """These have ridges, and would be taken for someone who is not enrolled."""
    if scan.colours is not None and shows_skin(scan.colours):
        raise UnusablePrint(
            "photograph", tr("This is a photograph of a finger, which cannot be matched. Use a reader, or scan ink.")
        )
    if scan.by_camera and dpi is None:
        raise UnusablePrint(
            "photograph",
            tr("This is a photograph, so its resolution is unknown. Scan the print, or state the true resolution."),
        )
    across, down = credible(scan.tag) or (1, 1)
    if is_garbled(scan.pixels, across / down):
        raise UnusablePrint(
            "garbled-image",
            tr("The image is garbled: its rows do not line up. Take the print again; for raw grey, check its size."),
        )


def read_part(part: Part, dpi: float | None = None, *, stored: bool = False) -> Print | MinutiaeView:
    return to_print(found, dpi, stored=stored) if isinstance(found := part.decode(), Scan) else found


def read_one(path: File, read_options: ReadOptions = AS_FOUND) -> Print | MinutiaeView:
    return read_part(only_part(read_contents(path, read_options)), read_options.dpi)


def read_print(path: Path, read_options: ReadOptions = AS_FOUND) -> Print:
    """Where only an image will do."""
    if isinstance(found := read_one(path, read_options), MinutiaeView):
        raise UnusablePrint("no-image", tr(NO_IMAGE))
    return found
