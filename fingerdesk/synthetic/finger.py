"""Grows a finger's ridges from scattered seeds with Gabor filters, as SFinGe does (Cappelli et al., 2002)."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from fingerdesk.compiling import compiled
from fingerdesk.model.prints import Array, Pattern
from fingerdesk.synthetic.orientation import ridge_angles

WIDTH, HEIGHT = 400, 480  # px; the ridges grow at half this size
REACH = 5  # of a filter, in half-size pixels
ANGLES = 36  # filters for each period
PERIODS = np.geomspace(7.4, 11, 7)  # px; the spacing varies over the finger
SEEDS = 160
ROUNDS = 14


@dataclass(frozen=True, eq=False)
class SyntheticFinger:
    seed: int
    pattern: Pattern
    relief: Array  # about 1 on a ridge and -1 in a valley; the finger's centre is in the middle


@lru_cache(maxsize=64)
def grow_finger(seed: int, pattern: Pattern | None = None) -> SyntheticFinger:
    """The same seed gives the same finger. Without a pattern, consecutive seeds go through all five."""
    pattern = pattern or list(Pattern)[seed % len(Pattern)]
    rng = np.random.default_rng([seed, list(Pattern).index(pattern)])
    y, x = np.mgrid[-HEIGHT // 2 : HEIGHT // 2 : 2, -WIDTH // 2 : WIDTH // 2 : 2]
    filter_at = np.rint(ridge_angles(rng, pattern, x + 1j * y) / np.pi * ANGLES).astype(np.int64) % ANGLES
    spacing = cv2.resize(rng.uniform(-1, 1, (7, 6)), x.shape[::-1], interpolation=cv2.INTER_CUBIC)
    filter_at += ANGLES * np.clip(np.rint(rng.uniform(2, 4) + 1.6 * spacing), 0, len(PERIODS) - 1).astype(np.int64)
    ridges = np.zeros(x.shape, np.float32)
    ridges.flat[rng.choice(ridges.size, SEEDS)] = rng.choice([-1, 1], SEEDS)
    bank = np.concatenate([_gabor_bank(period / 2) for period in PERIODS])
    for _ in range(ROUNDS):
        ridges = np.clip(_filter(np.pad(ridges, REACH), bank, filter_at), -1, 1)
    relief = cv2.GaussianBlur(cv2.resize(ridges, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC), (0, 0), 0.8)
    return SyntheticFinger(seed, pattern, relief)


def _gabor_bank(period: float) -> Array:
    y, x = np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1]
    angles = np.pi * np.arange(ANGLES)[:, None, None] / ANGLES
    window = np.exp(-(x**2 + y**2) / (2 * (0.42 * period) ** 2))
    wave = np.cos(2 * np.pi * (y * np.cos(angles) - x * np.sin(angles)) / period)
    wave -= (wave * window).sum(axis=(1, 2), keepdims=True) / window.sum()
    return np.asarray(6 * wave * window / window.sum(), np.float32)  # a ridge triples each round until it is clipped


@compiled
def _filter(padded: Array, bank: Array, filter_at: Array) -> Array:
    filtered = np.empty(filter_at.shape, np.float32)
    for row in range(filter_at.shape[0]):
        for column in range(filter_at.shape[1]):
            kernel, total = bank[filter_at[row, column]], np.float32(0)
            for y in range(2 * REACH + 1):
                for x in range(2 * REACH + 1):
                    total += kernel[y, x] * padded[row + y, column + x]
            filtered[row, column] = total
    return filtered
