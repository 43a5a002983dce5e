"""Names what other systems export that nobody else can match, and what to export in its place."""

import re

import numpy as np

from fingerdesk.files.encoded import as_text
from fingerdesk.language import tr
from fingerdesk.model.errors import UnusablePrint

# The makers publish no layout. These are how their templates begin in public databases.
MAKERS = {
    "ZKTeco": re.compile(rb"..SS2\d\0\0|\xa1\xca", re.DOTALL),  # ZKFinger 10 and 9
    "DigitalPersona": re.compile(rb"\0\xf8..\xc8\x2a\xe3\x73", re.DOTALL),
}
LARGEST_TEMPLATE = 10_000  # bytes; a raw image has more
MINUTIAE = range(10, 256)  # in a list that is worth naming
LISTED = re.compile(r"\bx\W{1,4}\d[\d.]*\W{1,9}y\W{1,4}\d|^\W*(?:\d[\d.]*[,;\t ]+){2}\d", re.IGNORECASE | re.MULTILINE)
WRAPPED_CARD = re.compile(rb"\x7f\x2e.{1,3}?\x81", re.DOTALL)  # ISO/IEC 7816-11's biometric data template


def maker_of(data: bytes) -> str | None:
    return next((maker for maker, start in MAKERS.items() if start.match(data)), None)


def unreadable(data: bytes) -> UnusablePrint:
    """Why a file of no known format cannot be used."""
    instead = tr("Export the image, or an ISO 19794-2 or INCITS 378 template, or take the finger again.")
    if maker := maker_of(data):
        words = tr("This is a {0} template, in a format that only its maker can match.").format(maker)
        return UnusablePrint("proprietary-template", f"{words} {instead}")
    if _bare_minutiae(data):
        words = tr("These are bare minutiae, with no header to give their scale and the sense of their angles.")
        return UnusablePrint("bare-minutiae", f"{words} {instead}")
    if len(data) <= LARGEST_TEMPLATE:
        words = tr("The file is not an image or a template of a known kind. It may be a maker's own template.")
        return UnusablePrint("unknown-format", f"{words} {instead}")
    return UnusablePrint(
        "unknown-format",
        tr("The file is not an image of a known kind. Save it as PNG or TIFF; for raw grey, give its size."),
    )


def _bare_minutiae(data: bytes) -> bool:
    """A list in text, or the standards' minutiae of 5 or 6 bytes, or a smart card's of 3. No minutia has type 3."""
    if "\ufffd" not in (text := as_text(data[: 10 * LARGEST_TEMPLATE])):
        return len(LISTED.findall(text)) in MINUTIAE
    if WRAPPED_CARD.match(data):
        return True
    for size in 6, 5, 3:
        if not len(data) % size and len(data) // size in MINUTIAE:
            rows = np.frombuffer(data, np.uint8).reshape(-1, size)
            if (rows[:, 2 if size == 3 else 0] >> 6 != 3).all() and (size == 3 or (rows[:, [0, 2]] & 0x3F < 16).all()):
                return True
    return False
