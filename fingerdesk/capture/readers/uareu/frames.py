"""Turns a U.are.U's bulk answer into a picture."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fingerdesk.compiling import compiled
from fingerdesk.model.prints import Array, Pixels

WIDTH, HEIGHT = 384, 290
HEADER_BYTES = 64
BAND_LIST = slice(16, 46)  # up to 15 bands: flags, then height
LOST, SCRAMBLED, HOLD, NEW_KEY = 0x01, 0x02, 0x04, 0x80
SCRAMBLED_VARIANCE = 5000  # of the first two rows' sum; uniform noise gives 10,900

FEEDBACK = sum(1 << bit for bit in (0, 2, 3, 6, 10, 12, 19, 22, 25, 28, 31))  # of the 32-bit shift register
PAD_BITS = 4, 8, 11, 14, 18, 21, 24, 29  # the register's bits that make a pad byte, lowest first


class BadFrame(ValueError):
    """It is dropped, and the next one read."""


class Band(NamedTuple):
    flags: int
    height: int


def decode_frame(data: bytes, fetch_key: Callable[[int], int]) -> Pixels:
    """The picture as the sensor sees it, with dark ridges. `fetch_key` gives the register's start for a key slot."""
    rows, slot, bands = _parse(data)
    if len(rows) >= 2 and int(rows[:2].sum(axis=0, dtype=int).var()) >= SCRAMBLED_VARIANCE:
        _descramble(rows, slot, bands, fetch_key)
    picture = np.zeros((HEIGHT, WIDTH), np.uint8)
    top = cursor = 0
    for flags, height in bands:
        source = rows[cursor : cursor + height]  # a lost band shows the rows that follow it
        picture[top : top + len(source)] = source
        top += height
        cursor += 0 if flags & LOST else height
    return 255 - picture


def _parse(data: bytes) -> tuple[Pixels, int, list[Band]]:
    count = int.from_bytes(data[4:6], "little")
    if not 0 < count < HEIGHT or len(data) < HEADER_BYTES + count * WIDTH:
        raise BadFrame("the frame is empty or cut short")
    bands, sent = [], 0
    for band in map(Band, data[BAND_LIST][::2], data[BAND_LIST][1::2]):
        if not band.height or sent >= count:
            break
        bands.append(band)
        sent += 0 if band.flags & LOST else band.height
    if not bands or sent > count or sum(band.height for band in bands) > HEIGHT:
        raise BadFrame("the bands do not fit the frame")
    return np.frombuffer(data, np.uint8, count * WIDTH, HEADER_BYTES).reshape(count, WIDTH).copy(), data[6], bands


def _descramble(rows: Pixels, slot: int, bands: list[Band], fetch_key: Callable[[int], int]) -> None:
    state, cursor = fetch_key(slot), 0
    for flags, height in bands:
        if flags & NEW_KEY:
            slot = (slot + 1) % 256
            state = fetch_key(slot)
        if not flags & HOLD:
            pads, state = key_stream(state, height * WIDTH)  # plain and lost bands step the register too
            if flags & SCRAMBLED and not flags & LOST:
                band = rows[cursor : cursor + height].reshape(-1)
                band[:] = np.append(band[1:] ^ pads[:-1], 0)
        cursor += 0 if flags & LOST else height


@compiled
def key_stream(state: int, length: int) -> tuple[Array, int]:
    """So many pad bytes, and the register after them."""
    pads = np.zeros(length, np.uint8)
    for i in range(length):
        for place, bit in enumerate(PAD_BITS):
            pads[i] |= (state >> bit & 1) << place
        parity = state & FEEDBACK
        for shift in (16, 8, 4, 2, 1):
            parity ^= parity >> shift
        state = state >> 1 | (parity & 1) << 31
    return pads, state
