"""A ridge flow for each pattern class: an arch, plus a zero for each core and a pole for each delta."""

import numpy as np
from numpy.random import Generator

from fingerdesk.model.prints import Array, Pattern

# Cores and deltas, in px from the finger's centre.
LAYOUTS: dict[Pattern, tuple[list[complex], list[complex]]] = {
    Pattern.ARCH: ([], []),
    Pattern.TENTED_ARCH: ([-10j], [55j]),
    Pattern.LEFT_LOOP: ([-15j], [88 + 85j]),
    Pattern.RIGHT_LOOP: ([-15j], [-88 + 85j]),
    Pattern.WHORL: ([-22j, 18j], [-105 + 100j, 105 + 100j]),
}


def ridge_angles(rng: Generator, pattern: Pattern, points: Array) -> Array:
    """The ridges' angle at `points`, which are measured from the finger's centre."""
    cores, deltas = LAYOUTS[pattern]
    size = rng.uniform(0.85, 1.2)
    scatter = 3 if pattern is Pattern.TENTED_ARCH else 8
    x, y = points.real, points.imag
    height = np.clip((rng.uniform(110, 160) - y) / 140, 0, 1)  # ridges flatten towards the first crease
    if pattern is Pattern.ARCH:
        crest = np.maximum(-y, 0) * 0.55 + rng.uniform(30, 45) + np.maximum(y, 0) * 0.3
        angles = rng.uniform(0.75, 0.95) * height * np.tanh(x / crest)
    else:
        angles = rng.uniform(0.45, 0.65) * height * np.tanh(x / 110) * (0.5 if pattern is Pattern.WHORL else 1)
    for sign, places in (1, cores), (-1, deltas):
        for place in places:
            angles = angles + sign * np.angle(points - size * place - complex(*rng.normal(0, scatter, 2))) / 2
    for _ in range(5):  # no two fingers bend alike
        wave = complex(*rng.normal(0, 0.016, 2))
        angles += 0.06 * np.sin((points * wave).real + rng.uniform(0, 2 * np.pi))
    return np.asarray(angles)
