"""The matcher's templates of a labelled folder, and of its mirror images, which are other fingers."""

from pathlib import Path

import numpy as np

from fingerdesk.analysis import analyse
from fingerdesk.evaluation.accuracy import labelled_fingers
from fingerdesk.files.images import read_print
from fingerdesk.methods.minutiae.template import pack
from fingerdesk.prints import Array, Print, UnusablePrint
from fingerdesk.runtime import in_parallel
from fingerdesk.synthetic import grow_finger, press

FIRST_SEED = 100_000  # apart from the fingers of the demo and the tests


def packed_templates(folder: Path, *, mirrored: bool = False) -> tuple[list[bytes], Array]:
    """A template for each image, empty if it is unusable, and the number of each one's finger."""

    def template(path: Path) -> bytes:
        try:
            pixels = read_print(path).pixels
            return pack(analyse(Print(np.fliplr(pixels).copy() if mirrored else pixels)))
        except UnusablePrint:
            return b""

    paths, fingers = labelled_fingers(folder)
    return list(in_parallel(template, paths)), fingers


def synthetic_templates(fingers: int = 100, touches: int = 3) -> tuple[list[bytes], Array]:
    """Synthetic fingers of a class share their flow, as twins' do: they are hard impostors."""

    def template(number: int) -> bytes:
        rng = np.random.default_rng(number)
        finger = grow_finger(FIRST_SEED + number // touches)
        try:
            return pack(analyse(press(finger, number, pressure=rng.uniform(0.4, 1.2), moisture=rng.normal(0, 0.3))))
        except UnusablePrint:
            return b""

    return list(in_parallel(template, range(fingers * touches))), np.arange(fingers).repeat(touches)
