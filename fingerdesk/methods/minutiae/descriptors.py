"""Each minutia's surroundings, in its own frame, as bits.

A descriptor has two parts, each sampled at 64 places so that a word holds one bit from every place:
a cylinder code of the neighbouring minutiae (Cappelli, Ferrara and Maltoni, 2010), and the ridge flow on rings.
"""

import numpy as np

from fingerdesk.compiling import compiled
from fingerdesk.methods.minutiae.bits import count_ones
from fingerdesk.methods.minutiae.field import NORMAL, TURN, locate
from fingerdesk.model.prints import Array

DIRECTIONS = 8  # words in the cylinder
ORIENTATION_LEVELS = 8  # words of flow; each differing bit is 11 degrees
CYLINDER, ORIENTATION, ON_SKIN = 0, DIRECTIONS, DIRECTIONS + ORIENTATION_LEVELS  # where each part begins
WORDS = ON_SKIN + 1

RADIUS = 84.0  # px
PLACES = (RADIUS * np.sqrt((np.arange(64) + 0.5) / 64) * np.exp(2.39996j * np.arange(64))).astype(
    np.complex64
)  # evenly
PLACE_REACH = 19.0  # px within which a neighbour sets a place's bit
DIRECTION_REACH = 0.85  # radians, likewise
LEAST_SHARED = 12  # places on skin in both prints


@compiled
def describe(points: Array, directions: Array, field: Array) -> Array:
    """Words of shape (`WORDS`, minutiae)."""
    words = np.zeros((WORDS, len(points)), np.uint64)
    for i in range(len(points)):
        unturn = directions[i].conjugate()
        for j in range(len(points)):
            neighbour = (points[j] - points[i]) * unturn
            if j != i and abs(neighbour) < RADIUS + PLACE_REACH:
                _add_neighbour(words[:, i], neighbour, directions[j] * unturn)
        for place in range(64):
            row, column = locate(field, points[i] + PLACES[place] * directions[i])
            if row >= 0:
                bit = np.uint64(1) << np.uint64(place)
                words[ON_SKIN, i] |= bit
                orientation = TURN[field[row, column, NORMAL]] * unturn * unturn
                for level in range(ORIENTATION_LEVELS):
                    # Thresholds are staggered from place to place, so that small differences add up.
                    if (
                        orientation * TURN[level * 128 // ORIENTATION_LEVELS + place * 5 % (128 // ORIENTATION_LEVELS)]
                    ).real > 0:
                        words[ORIENTATION + level, i] |= bit
    return words


@compiled
def _add_neighbour(words: Array, offset: complex, direction: complex) -> None:
    gaps = PLACES - offset
    distances = (gaps.real**2 + gaps.imag**2) / PLACE_REACH**2
    for level in range(DIRECTIONS):
        room = 1 - 2 * (1 - (direction * TURN[level * 256 // DIRECTIONS]).real) / DIRECTION_REACH**2
        if room > 0:
            for place in range(64):
                words[CYLINDER + level] |= np.uint64(distances[place] < room) << np.uint64(place)


@compiled
def similarities(a: Array, b: Array) -> tuple[Array, Array]:
    """How alike each minutia of `a` is to each of `b`, from 0 to 1, by cylinder and by flow, where both have skin."""
    cylinder = np.empty((a.shape[1], b.shape[1]), np.float32)
    orientation = np.empty_like(cylinder)
    for i in range(a.shape[1]):
        for j in range(b.shape[1]):
            shared = a[ON_SKIN, i] & b[ON_SKIN, j]
            both = either = different = 0
            for word in range(CYLINDER, CYLINDER + DIRECTIONS):
                both += count_ones(a[word, i] & b[word, j] & shared)
                either += count_ones((a[word, i] | b[word, j]) & shared)
            for word in range(ORIENTATION, ORIENTATION + ORIENTATION_LEVELS):
                different += count_ones((a[word, i] ^ b[word, j]) & shared)
            places = count_ones(shared)
            cylinder[i, j] = np.float32(2 * both) / np.float32(both + either + 12)
            orientation[i, j] = np.float32(max(2 * places - different, 0)) / np.float32(2 * places + LEAST_SHARED)
    return cylinder, orientation
