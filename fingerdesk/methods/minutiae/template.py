"""What the matcher keeps of a print."""

import struct
from typing import NamedTuple

import numpy as np

from fingerdesk.analysis import Analysis
from fingerdesk.methods.minutiae.descriptors import WORDS, describe
from fingerdesk.methods.minutiae.field import ridge_field
from fingerdesk.prints import Array

HEADER = struct.Struct("<HHH2x")  # minutiae, the field's rows and its columns


class MinutiaeTemplate(NamedTuple):
    """The minutiae come surest first."""

    words: Array  # descriptors
    points: Array  # complex
    directions: Array  # complex, of length 1
    confidence: Array
    forks: Array
    field: Array


def pack(analysis: Analysis) -> bytes:
    minutiae = analysis.minutiae
    points = (minutiae["x"] + 1j * minutiae["y"]).astype(np.complex64)
    directions = np.exp(1j * minutiae["angle"]).astype(np.complex64)
    field = ridge_field(analysis.maps, analysis.mask)
    parts = describe(points, directions, field), points, directions, minutiae["confidence"], minutiae["fork"], field
    return HEADER.pack(len(points), *field.shape[:2]) + b"".join(part.tobytes() for part in parts)


def unpack(data: bytes) -> MinutiaeTemplate:
    count, rows, columns = HEADER.unpack_from(data)
    parts, offset = [], HEADER.size
    for kind, size in ("<u8", WORDS * count), ("<c8", count), ("<c8", count), ("<f4", count), ("?", count), ("B", -1):
        parts.append(np.frombuffer(data, kind, size, offset))
        offset += parts[-1].nbytes
    words, points, directions, confidence, forks, field = parts
    return MinutiaeTemplate(
        words.reshape(WORDS, count), points, directions, confidence, forks, field.reshape(rows, columns, 4)
    )
