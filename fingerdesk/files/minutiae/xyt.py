"""NBIS's .xyt text: a line a minutia, of x, y, direction and perhaps quality.

By default mindtct counts y upwards, and its directions, in degrees, are opposite to the standards'.
With -m1 it writes INCITS 378's: y downwards, and directions in steps of two degrees.
"""

import re

import numpy as np

from fingerdesk.files.minutiae.view import INCITS_STEPS, MinutiaeView, confidence_of, on_pixels, scaled_view
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import DPI, MINUTIA

LINE = re.compile(rb"[ \t]*(\d{1,5})[ \t]+(\d{1,5})[ \t]+(\d{1,3})(?:[ \t]+(\d{1,3}))?[ \t]*")
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
MOST_LINES = 1000
MARGIN = 20  # px; the file does not give its image's size
FEWEST_TO_TELL = 12  # minutiae, all under 180, that mark a file as -m1


def is_xyt(data: bytes) -> bool:
    return bool(LINE.fullmatch(next(iter(data[:200].removeprefix(BYTE_ORDER_MARK).strip().splitlines()), b"")))


def decode_xyt(data: bytes, dpi: float | None = None) -> MinutiaeView:
    lines = data[: 100 * MOST_LINES].removeprefix(BYTE_ORDER_MARK).splitlines()
    if len(lines) > MOST_LINES or len(data) > 100 * MOST_LINES:
        raise UnusablePrint("too-large", tr("The template has more than {0} lines.").format(MOST_LINES))
    rows = []
    for number, line in enumerate(lines, 1):
        if (found := LINE.fullmatch(line)) and int(found[3]) <= 360:
            rows.append([int(value or 0) for value in found.groups()])
        elif line.strip():
            raise UnusablePrint(
                "damaged-template",
                tr("Line {0} of the template is not x, y, a direction up to 360 and a quality.").format(number),
            )
    x, y, direction, quality = np.array(rows).T
    minutiae, height = np.zeros(len(rows), MINUTIA), int(y.max()) + MARGIN
    if len(rows) >= FEWEST_TO_TELL and direction.max() < INCITS_STEPS:
        minutiae["y"], minutiae["angle"] = y, -np.radians(2 * direction)
    else:
        minutiae["y"], minutiae["angle"] = height - y, -np.radians(direction + 180)
    minutiae["x"], minutiae["confidence"] = x, confidence_of(quality)
    return scaled_view(0, int(x.max()) + MARGIN, height, minutiae, dpi or DPI, dpi or DPI)


def encode_xyt(view: MinutiaeView) -> bytes:
    lines = (
        f"{x} {view.height - y} {round(180 - np.degrees(angle)) % 360} {max(round(100 * sure), 1)}\n"
        for x, y, angle, sure, _ in on_pixels(view)
    )
    return "".join(lines).encode()
