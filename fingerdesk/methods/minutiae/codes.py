"""A template's summary: the place, the direction and a code of ten bytes for each of its surest minutiae.

A descriptor is projected to a unit vector, and coded by residual quantization: each byte
names the word of its codebook that is nearest to what the bytes before it left over. So the first bytes alone are a
rougher code, and a probe's likeness to a code is a sum of look-ups.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from fingerdesk.methods.minutiae.descriptors import ON_SKIN, WORDS
from fingerdesk.methods.minutiae.template import unpack
from fingerdesk.model.prints import Array
from fingerdesk.runtime import resource

MINUTIAE = 48
ROUGH_BYTES, FINE_BYTES = 5, 5  # of a code
BOOK = 256  # words
UNIT = 4  # px; places are measured from the minutiae's middle
# Where each part begins. The first pass reads only as far as `FINE`.
COUNT, ROUGH, FINE, X, Y, DIRECTION = np.cumsum(
    [0, 1, ROUGH_BYTES * MINUTIAE, FINE_BYTES * MINUTIAE, MINUTIAE, MINUTIAE]
).tolist()
SUMMARY_BYTES = 640  # whole cache lines


class Coding(NamedTuple):
    """Fitted by training/fit_codes.py."""

    projection: Array
    books: Array  # of shape (bytes, `BOOK`, dimensions)
    halves: Array  # of the words' squared lengths

    @classmethod
    def of(cls, rows: Array) -> "Coding":
        """From the projection's rows, followed by the words."""
        books = rows[64 * WORDS :].reshape(-1, BOOK, rows.shape[1])
        return cls(rows[: 64 * WORDS], books, (books**2).sum(axis=2) / 2)


@cache
def coding() -> Coding:
    return Coding.of(np.load(resource("codes.npy")).astype(np.float32))


def descriptor_bits(words: Array) -> Array:
    """A row a minutia, with 0 where a place is off the skin."""
    on_skin = np.ascontiguousarray((words & words[ON_SKIN]).T)
    return np.unpackbits(on_skin.view(np.uint8), axis=1, bitorder="little").astype(np.float32)


def vectors_of(words: Array, projection: Array) -> Array:
    vectors = descriptor_bits(words) @ projection
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6))


def summary_of(detail: bytes) -> bytes:
    template, (projection, books, halves) = unpack(detail), coding()
    points, count = template.points[:MINUTIAE], min(len(template.points), MINUTIAE)
    left, codes = vectors_of(template.words[:, :count], projection), np.empty((count, len(books)), np.uint8)
    for place, book in enumerate(books):
        codes[:, place] = nearest = (left @ book.T - halves[place]).argmax(axis=1)
        left -= book[nearest]
    places = np.clip(np.rint((points - points.mean()).view(np.float32) / UNIT) + 128, 0, 255)
    summary = np.zeros(SUMMARY_BYTES, np.uint8)
    summary[COUNT] = count
    for start, part in (
        (ROUGH, codes[:, :ROUGH_BYTES]),
        (FINE, codes[:, ROUGH_BYTES:]),
        (X, places[0::2]),
        (Y, places[1::2]),
        (DIRECTION, np.rint(np.angle(template.directions[:count]) * 128 / np.pi) % 256),
    ):
        summary[start : start + part.size] = part.ravel()
    return summary.tobytes()
