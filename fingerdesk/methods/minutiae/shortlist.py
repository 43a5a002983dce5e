"""A quick pass over the whole gallery, to find the few templates worth comparing in full."""

from functools import cache, partial

import numpy as np

from fingerdesk import runtime
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.minutiae.bits import count_ones
from fingerdesk.methods.minutiae.descriptors import ON_SKIN, ORIENTATION
from fingerdesk.methods.minutiae.template import unpack
from fingerdesk.model.prints import Array
from fingerdesk.runtime import compiled, in_parallel, resource

CODE_WORDS = 4  # a minutia's code has 256 bits
GALLERY_CODES = 40  # the surest minutiae of an enrolled print
PROBE_CODES = 48
NEAR = 96  # bits; two codes farther apart say nothing
SHARED_FROM = 5000  # templates
SHORTEST_LIST, LIST_GROWTH = 20, 0.2  # impressions compared in full: so many, and this times the gallery's root


def summary_of(detail: bytes) -> bytes:
    return codes(unpack(detail).words, GALLERY_CODES).tobytes()


def shortlist(probe: bytes, gallery: Gallery, persons: int) -> Array:
    """The rows that look nearest to a detail, then the nearest of each further person until there are so many."""
    distances = code_distances(unpack(probe).words, gallery.summaries(np.uint64))
    size = SHORTEST_LIST + round(LIST_GROWTH * len(gallery) ** 0.5)
    rows = nearest_rows(distances, size).tolist()
    listed = set(gallery.persons[rows].tolist())
    while len(listed) < persons and size < len(gallery):
        for row in nearest_rows(distances, size := 4 * size).tolist():
            if len(listed) < persons and (person := int(gallery.persons[row])) not in listed:
                listed.add(person)
                rows.append(row)
    return np.array(rows)


@cache
def _projection() -> Array:
    """A matrix, and a last row to add; fitted by training/fit_codes.py."""
    return np.asarray(np.load(resource("codes.npy")), np.float32)


def descriptor_vectors(words: Array) -> Array:
    """A row a minutia: its descriptor's bits as numbers, 0 where they fall off the skin."""
    bits = np.unpackbits(words.T.copy().view(np.uint8), axis=1, bitorder="little").reshape(words.shape[1], -1, 64)
    values = bits[:, :ON_SKIN].astype(np.float32)
    values[:, ORIENTATION:] -= 0.5
    return np.concatenate([values * bits[:, ON_SKIN:], bits[:, ON_SKIN:]], axis=1).reshape(len(bits), -1)


def codes(words: Array, count: int) -> Array:
    """Exactly `count` codes, of shape (count, `CODE_WORDS`). A print with fewer minutiae ends in zeros."""
    signs = descriptor_vectors(words[:, :count]) @ _projection()[:-1] + _projection()[-1] > 0
    return np.pad(np.packbits(signs, axis=1).view(np.uint64), [(0, count - len(signs)), (0, 0)])


def code_distances(words: Array, gallery: Array) -> Array:
    """From a probe's descriptors to each row of gallery codes; a large gallery is shared among the cores."""
    probe = codes(words, PROBE_CODES).T.copy()
    if len(gallery) < SHARED_FROM:
        return _scan(probe, gallery)
    return np.concatenate(list(in_parallel(partial(_scan, probe), np.array_split(gallery, 2 * runtime.CORES))))


def nearest_rows(distances: Array, count: int) -> Array:
    """Nearest first."""
    rows = np.arange(len(distances)) if count >= len(distances) else np.argpartition(distances, count)[:count]
    return np.asarray(rows[np.lexsort((rows, distances[rows]))])


@compiled
def _scan(probe: Array, gallery: Array) -> Array:
    """For each row of gallery codes, minus the squared nearness of each probe code's nearest, summed.

    `probe` has the shape (`CODE_WORDS`, `PROBE_CODES`), so that the innermost loop vectorizes.
    """
    distances = np.empty(len(gallery), np.int32)
    nearest = np.empty(PROBE_CODES, np.int64)
    first, second, third, fourth = probe[0], probe[1], probe[2], probe[3]
    for row in range(len(gallery)):
        for i in range(PROBE_CODES):
            nearest[i] = NEAR
        for start in range(0, GALLERY_CODES * CODE_WORDS, CODE_WORDS):
            a, b, c, d = gallery[row, start], gallery[row, start + 1], gallery[row, start + 2], gallery[row, start + 3]
            if not a | b:
                break
            for i in range(PROBE_CODES):
                apart = (
                    count_ones(first[i] ^ a)
                    + count_ones(second[i] ^ b)
                    + count_ones(third[i] ^ c)
                    + count_ones(fourth[i] ^ d)
                )
                nearest[i] = min(nearest[i], apart)
        total = 0
        for i in range(PROBE_CODES):
            total -= (NEAR - nearest[i]) * (NEAR - nearest[i])
        distances[row] = total
    return distances
