"""ANSI/NIST-ITL transactions (.an2, .eft), through `nistitl`."""

import re
import warnings
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple
from urllib.parse import quote, unquote
from uuid import uuid4

import nistitl

from fingerdesk.files.embedded import Embedded, why_not_read
from fingerdesk.files.images import encode_image
from fingerdesk.files.raw import raw_to_file
from fingerdesk.language import tr, translatable
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import DPI, Finger, Pixels

OUR_AGENCY = "FINGERDSK"
TRANSACTION_TYPE = "ENR"  # the standard allows three or four letters
AMPUTATED_FIELD = 18  # in a type-14 record: each finger that a slap lacks, and why
ID_FIELD, NAME_FIELD = 9, 18  # in the type-2 record, whose fields each agency defines; these are the FBI's numbers
TYPE_4_HEADER = "!B6sBHHB"  # impression, positions, how it was scanned, width, height, compression
SKIPPED_TYPES = {
    **dict.fromkeys(
        (3, 5, 6), translatable("It is a low-resolution or black-and-white image, of a withdrawn record type.")
    ),
    7: translatable("It is a user-defined image."),
    8: translatable("It is a signature."),
    9: translatable("It holds minutiae; only a transaction's images are read."),
    10: translatable("It is a photograph."),
    13: translatable("It is a latent print."),
    15: translatable("It is a palm."),
    17: translatable("It is an iris."),
}

warnings.filterwarnings("ignore", "Record of type", DeprecationWarning)


class Transaction(NamedTuple):
    id: str  # these two are known only in our own exports
    name: str
    images: list[Embedded]


def is_transaction(data: bytes) -> bool:
    return bool(re.match(rb"1\.0*1:\d+\x1d", data))


def decode_transaction(data: bytes) -> Transaction:
    try:
        (message := nistitl.Message()).parse(data)
        header, *records = message
        images = [_image(n, r, header) for n, r in enumerate(records, 2) if r.type != 2]
        ours = next(message.iter(2)) if header.ORI == OUR_AGENCY else None
        person_id, name = (
            unquote(ours[tag].value) if ours is not None and ours[tag] is not None else ""
            for tag in (ID_FIELD, NAME_FIELD)
        )
    except UnusablePrint:
        raise
    except nistitl.NistException as error:
        raise UnusablePrint(
            "damaged-file", tr("The ANSI/NIST file is cut short or breaks the standard: {0}.").format(error)
        ) from error
    except Exception as error:  # the library lets every kind through
        raise UnusablePrint("damaged-file", tr("The ANSI/NIST file is damaged or cut short. Copy it again.")) from error
    return Transaction(person_id, name, images)


def _image(number: int, record: Any, header: Any) -> Embedded:
    name, absent = tr("record {0}, type {1}").format(number, record.type), []
    if record.type == 4:
        impression, positions, _, width, height, compressed, data = record.unpack(TYPE_4_HEADER)
        position, depth = positions[0] if positions[1] == 255 else 0, 8  # several positions are guesses
        dpi = (25.4 * float(header.NTR) or DPI,) * 2  # as it was sent; NSR is only how it was scanned
    elif record.type == 14:
        impression, position = int(record.IMP or 0), int(re.findall(r"\d+", str(record.FGP))[0])
        width, height, depth, data = int(record.HLL), int(record.VLL), int(record.BPX), record.DATA
        scale = {"1": 1, "2": 2.54}.get(record.SLC, 0)
        compressed, dpi = record.CGA != "NONE", (scale * float(record[9].value), scale * float(record[10].value))
        if record[AMPUTATED_FIELD] is not None:
            absent = re.findall(r"(\d+)\W+(?:XX|UP)", str(record.AMP))
    else:
        why = tr(SKIPPED_TYPES[record.type]) if record.type in SKIPPED_TYPES else tr("It is not a fingerprint.")
        return Embedded(name, skipped=why)
    if skipped := why_not_read(position) or ("" if data else tr("It has no image: the finger is missing or bandaged.")):
        return Embedded(name, skipped=skipped)
    data = data if compressed else raw_to_file(data, width, height, depth)
    return Embedded(name, position, data, (dpi[0], dpi[1]), impression, frozenset(map(int, absent)))


def encode_transaction(person_id: str, name: str, prints: Sequence[tuple[Finger, date, Pixels]]) -> bytes:
    """Version 0400, with lossless type-14 images. Its text is ASCII, so other characters are percent-encoded."""
    message = nistitl.Message()
    header = message[0]
    header.VER, header.TOT, header.DAT, header.TCN = "0400", TRANSACTION_TYPE, f"{date.today():%Y%m%d}", uuid4().hex
    header.DAI, header.ORI, header.NSR, header.NTR = OUR_AGENCY, OUR_AGENCY, "00.00", "00.00"
    message += (details := nistitl.AsciiRecord(2))
    details.IDC = 0
    for tag, text in (ID_FIELD, person_id), (NAME_FIELD, name):
        if text:
            details += nistitl.Field(2, tag, quote(text, " ,'"))
    for number, (finger, taken, pixels) in enumerate(prints, 1):
        message += (record := nistitl.AsciiRecord(14))
        record.IDC = number
        height, width = pixels.shape
        # Impression (live, plain), agency, date, size, unit (inches), resolution, compression, depth, position.
        for tag, value in enumerate(
            [0, OUR_AGENCY, f"{taken:%Y%m%d}", width, height, 1, DPI, DPI, "PNG", 8, int(finger)], 3
        ):
            record += nistitl.Field(14, tag, str(value))
        record.DATA = encode_image(pixels)
    return bytes(message.NIST)
