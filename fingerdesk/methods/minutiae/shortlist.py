"""Two quick passes over the summaries, to find the few templates worth comparing in full.

The first asks of every template how like the probe's its minutiae are. The second asks of the likest whether those
minutiae also lie as the probe's do. Each of the probe's minutiae has a lane, so that all are handled at once.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from fingerdesk import runtime
from fingerdesk.compiling import compiled
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.minutiae.codes import (
    BOOK,
    COUNT,
    DIRECTION,
    FINE,
    FINE_BYTES,
    MINUTIAE,
    ROUGH,
    ROUGH_BYTES,
    SUMMARY_BYTES,
    UNIT,
    X,
    Y,
    coding,
    vectors_of,
)
from fingerdesk.methods.minutiae.field import TURN
from fingerdesk.methods.minutiae.lanes import LANES, add, larger, load, prefetch, store
from fingerdesk.methods.minutiae.template import MinutiaeTemplate, unpack
from fingerdesk.model.prints import Array
from fingerdesk.runtime import in_parallel

SAME = 127  # the likeness of equal descriptors
POOR_PROBE = 24  # its minutiae's summed confidence; up to this it gets the most care, and at twice this 1/16
KEPT, LEAST_KEPT = 0.3, 3000  # for the second pass: a share of the gallery with the most care, and templates
SHORTEST_LIST, LIST_GROWTH = 16, 0.3  # compared: so many, and with the most care this times the gallery's root
SAMPLE = 400  # templates that show how like strangers' each of the probe's minutiae is
CROWDING = 0.2  # deviations by which the likest of e times as many minutiae is liker by chance
LEAST_LIKENESS = 15
SLACK, STRETCH, TWIST = 9.0, 0.1, 0.5  # px, a share of the distance, and radians, within which two pairs agree
SHARED_FROM = 5000  # templates
AHEAD = 6  # rows that are fetched from memory before they are needed


def shortlist(probe: bytes, gallery: Gallery, persons: int) -> Array:
    """The rows that look nearest to a detail, then the nearest of each further person until there are so many."""
    kept, size = quotas(template := unpack(probe), len(gallery))
    if size >= len(gallery):
        return np.arange(len(gallery))
    ranked = ranked_rows(template, gallery.summaries(np.uint8), kept)
    rows = ranked[:size].tolist()
    listed = set(gallery.persons[rows].tolist())
    for row in ranked[size:]:
        if len(listed) >= persons:
            break
        if (person := int(gallery.persons[row])) not in listed:
            listed.add(person)
            rows.append(row)
    return np.array(rows)


def quotas(probe: MinutiaeTemplate, templates: int) -> tuple[int, int]:
    """How many of them each pass keeps. A probe with few sure minutiae says less, and costs less to compare."""
    care = (POOR_PROBE / max(float(probe.confidence[:LANES].sum()), POOR_PROBE)) ** 4
    return max(round(care * KEPT * templates), LEAST_KEPT), SHORTEST_LIST + round(care * LIST_GROWTH * templates**0.5)


def ranked_rows(probe: MinutiaeTemplate, summaries: Array, kept: int) -> Array:
    """So many as the first pass keeps, in the order that the second gives them."""
    table, rows = _likeness_table(probe.words[:, :LANES]), np.arange(len(summaries))
    if kept < len(rows):
        usual = _likest_in(table, summaries, rows[:: len(rows) // SAMPLE or 1]).astype(np.float32)
        likeness = _shared(partial(_likeness, table, summaries, usual.mean(axis=0), 1 / (usual.std(axis=0) + 1)), rows)
        rows = np.sort(np.argpartition(likeness, -kept)[-kept:])
    agreement = _shared(partial(_agreement, table, summaries, probe.points[:LANES], probe.directions[:LANES]), rows)
    return np.asarray(rows[np.argsort(-agreement)])


def _likeness_table(words: Array) -> Array:
    """A row for each word of each codebook, with its likeness to each of the probe's minutiae."""
    projection, books, _ = coding()
    room = np.zeros((len(books) * BOOK + 1) * LANES, np.int8)
    table = room[-room.ctypes.data % LANES :][: len(room) - LANES].reshape(-1, LANES)  # a row to a cache line
    likeness = books.reshape(len(table), -1) @ (SAME * vectors_of(words, projection)).T
    table[:, : words.shape[1]] = np.clip(np.rint(likeness), -SAME, SAME)
    return table


def _shared(work: Callable[[Array], Array], rows: Array) -> Array:
    """Among the cores, if there are many."""
    if len(rows) <= SHARED_FROM or runtime.CORES == 1:
        return work(rows)
    return np.concatenate(list(in_parallel(work, np.array_split(rows, 2 * runtime.CORES))))


@compiled
def _look_up(table: Array, summaries: Array, row: int, start: int, book: int, length: int) -> Array:
    """The lanes' likeness to a run of one code's bytes."""
    likeness = load(table, BOOK * book + summaries[row, np.uint64(start)])
    for byte in range(1, length):
        likeness = add(likeness, load(table, BOOK * (book + byte) + summaries[row, np.uint64(start + byte)]))
    return likeness  # type: ignore[no-any-return]


@compiled
def _fetch(summaries: Array, rows: Array, place: int, length: int) -> None:
    row = rows[min(place + AHEAD, len(rows) - 1)]
    for line in range(length // LANES + 2):
        prefetch(summaries, row * (SUMMARY_BYTES // LANES) + line)


@compiled
def _likest(table: Array, summaries: Array, row: int) -> Array:
    """For each lane, the likeness of the row's likest minutia, by the rough codes."""
    likest = _look_up(table, summaries, row, ROUGH, 0, ROUGH_BYTES)
    for minutia in range(1, summaries[row, COUNT]):
        likest = larger(likest, _look_up(table, summaries, row, ROUGH + ROUGH_BYTES * minutia, 0, ROUGH_BYTES))
    return likest


@compiled
def _likest_in(table: Array, summaries: Array, rows: Array) -> Array:
    likest = np.empty((len(rows), LANES), np.int8)
    for place in range(len(rows)):
        store(likest, place, _likest(table, summaries, rows[place]))
    return likest


@compiled
def _likeness(table: Array, summaries: Array, usual: Array, sharpness: Array, rows: Array) -> Array:
    """The first pass: by how many deviations each lane's likest is liker than usual, squared and summed."""
    likeness, likest = np.empty(len(rows), np.float32), np.empty((1, LANES), np.int8)
    chance = np.empty(MINUTIAE + 1, np.float32)
    for count in range(1, MINUTIAE + 1):
        chance[count] = CROWDING * np.log(count / MINUTIAE)
    for place in range(len(rows)):
        _fetch(summaries, rows, place, FINE)
        store(likest, 0, _likest(table, summaries, rows[place]))
        total, by_chance = np.float32(0), chance[summaries[rows[place], COUNT]]
        for lane in range(LANES):
            excess = max((np.float32(likest[0, lane]) - usual[lane]) * sharpness[lane] - by_chance, np.float32(0))
            total += excess * excess
        likeness[place] = total
    return likeness


@compiled
def _agreement(table: Array, summaries: Array, points: Array, directions: Array, rows: Array) -> Array:
    """The second pass. Each lane is paired with the row's likest minutia, and counts by the pairs that agree."""
    count, padded = len(points), -(-len(points) // 16) * 16  # to whole vectors; the spare lanes weigh nothing
    own = np.zeros((3, LANES, LANES), np.float32)  # from each of the probe's minutiae to each other
    for i, j in np.ndindex(count, count):
        step = points[j] - points[i]
        own[0, i, j], own[1, i, j], own[2, i, j] = step.real / 2, step.imag / 2, (SLACK + STRETCH * abs(step)) ** -2
    agreement, pairs = np.empty(len(rows), np.float32), np.zeros((6, LANES), np.float32)
    likeness, likest = np.empty((MINUTIAE, LANES), np.int8), np.empty(LANES, np.int16)
    for place in range(len(rows)):
        _fetch(summaries, rows, place, SUMMARY_BYTES)
        row = rows[place]
        for minutia in range(summaries[row, COUNT]):
            rough = _look_up(table, summaries, row, ROUGH + ROUGH_BYTES * minutia, 0, ROUGH_BYTES)
            fine = _look_up(table, summaries, row, FINE + FINE_BYTES * minutia, ROUGH_BYTES, FINE_BYTES)
            store(likeness, minutia, add(rough, fine))
        for lane in range(LANES):
            likest[lane] = 0
        for minutia in range(summaries[row, COUNT]):
            for lane in range(LANES):  # a likeness above its minutia's number
                likest[lane] = max(likest[lane], np.int16(likeness[minutia, lane] << 8 | minutia))
        for lane in range(count):
            minutia = likest[lane] & 255
            turn = TURN[summaries[row, DIRECTION + minutia]] * directions[lane].conjugate()
            pairs[0, lane], pairs[1, lane] = UNIT * summaries[row, X + minutia], UNIT * summaries[row, Y + minutia]
            pairs[2, lane], pairs[3, lane] = turn.real, turn.imag
            pairs[4, lane], pairs[5, lane] = minutia, max((likest[lane] >> 8) - LEAST_LIKENESS, 0)
        agreement[place] = _support(own, pairs, count, padded)
    return agreement


@compiled
def _support(own: Array, pairs: Array, count: int, padded: int) -> float:
    """The rows of `pairs`: the other minutia's x and y, the cosine and sine of its turn, its number, and a weight."""
    total, one, twist = np.float32(0), np.float32(1), np.float32(TWIST**-2)
    for i in range(count):
        support = np.float32(0)
        for j in range(padded):
            cos, sin = pairs[2, i] + pairs[2, j], pairs[3, i] + pairs[3, j]
            off_x = pairs[0, j] - pairs[0, i] - (cos * own[0, i, j] - sin * own[1, i, j])
            off_y = pairs[1, j] - pairs[1, i] - (cos * own[1, i, j] + sin * own[0, i, j])
            turned = np.float32(4) - (cos * cos + sin * sin)  # the squared distance between the two turns
            fit = one - (off_x * off_x + off_y * off_y) * own[2, i, j] - turned * twist
            support += max(fit, np.float32(0)) * pairs[5, j] * np.float32(pairs[4, i] != pairs[4, j])
        total += pairs[5, i] * support * support
    return float(total)
