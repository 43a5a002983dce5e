"""What the matcher keeps of a print, packed as bytes that the compiled code reads in place."""

from typing import NamedTuple

import numpy as np

from fingerdesk.analysis.network import Maps
from fingerdesk.compiling import compiled
from fingerdesk.methods.minutiae.descriptors import WORDS, describe
from fingerdesk.methods.minutiae.field import guessed_field, ridge_field
from fingerdesk.model.prints import Array

HEADER_BYTES = 8  # four 16-bit numbers: the minutiae, the field's rows and columns, and 1 if it came from an image


class MinutiaeTemplate(NamedTuple):
    """The minutiae come surest first."""

    words: Array  # descriptors
    points: Array  # complex
    directions: Array  # complex, of length 1
    confidence: Array
    bifurcations: Array
    field: Array
    has_ridges: bool


def pack(minutiae: Array, seen: tuple[Maps, Array] | None) -> bytes:
    """`seen` holds the network's maps and the mask; another system's minutiae come without."""
    points = (minutiae["x"] + 1j * minutiae["y"]).astype(np.complex64)
    directions = np.exp(1j * minutiae["angle"]).astype(np.complex64)
    field = ridge_field(*seen) if seen else guessed_field(points, directions)
    return assemble(points, directions, minutiae["confidence"], minutiae["bifurcation"], field, seen is not None)


def assemble(
    points: Array, directions: Array, confidence: Array, bifurcations: Array, field: Array, has_ridges: bool
) -> bytes:
    header = np.array([len(points), *field.shape[:2], has_ridges], "<u2")
    parts = header, describe(points, directions, field), points, directions, confidence, bifurcations, field
    data = b"".join(part.tobytes() for part in parts)
    return data + bytes(-len(data) % 8)  # so that templates laid end to end stay aligned


def unpack(data: bytes) -> MinutiaeTemplate:
    return view(as_array(data))


def as_array(data: bytes) -> Array:
    return np.frombuffer(bytearray(data), np.uint8)


@compiled
def view(data: Array) -> MinutiaeTemplate:
    count, rows, columns, has_ridges = data[:HEADER_BYTES].view(np.uint16).astype(np.int64)
    ends = np.cumsum(
        np.array([HEADER_BYTES, 8 * WORDS * count, 8 * count, 8 * count, 4 * count, count, 4 * rows * columns])
    )
    return MinutiaeTemplate(
        data[ends[0] : ends[1]].view(np.uint64).reshape(WORDS, count),
        data[ends[1] : ends[2]].view(np.complex64),
        data[ends[2] : ends[3]].view(np.complex64),
        data[ends[3] : ends[4]].view(np.float32),
        data[ends[4] : ends[5]],
        data[ends[5] : ends[6]].reshape(rows, columns, 4),
        has_ridges > 0,
    )
