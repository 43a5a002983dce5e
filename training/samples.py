"""Labelled sets of the matcher's templates, from real prints treated in several ways, and from synthetic ones."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from fingerdesk.analysis import analyse
from fingerdesk.analysis.contrast import local_contrast
from fingerdesk.analysis.reading import read_print
from fingerdesk.evaluation import nbis
from fingerdesk.evaluation.accuracy import labelled_fingers
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Template
from fingerdesk.model.errors import UnusablePrint
from fingerdesk.model.prints import Array, Pixels, Print
from fingerdesk.runtime import in_parallel
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press
from training.degrade import Wear, relief_of, ridge_depth

FIRST_SEED = 100_000  # apart from the fingers of the demo and the tests

Treatment = Callable[[Pixels, Generator], Template]


class Labelled(NamedTuple):
    templates: list[Template]  # empty for an unusable image
    fingers: Array

    def only(self, chosen: Array) -> "Labelled":
        return Labelled([self.templates[place] for place in np.flatnonzero(chosen)], self.fingers[chosen])


def as_it_is(pixels: Pixels, _: Generator) -> Template:
    return MATCHER.extract(analyse(Print(pixels)))


def mirrored(pixels: Pixels, rng: Generator) -> Template:
    """A mirror image is another finger."""
    return as_it_is(np.fliplr(pixels).copy(), rng)


def a_part(pixels: Pixels, rng: Generator) -> Template:
    analysis, side = analyse(Print(pixels)), rng.integers(120, 220)
    minutia = rng.choice(analysis.minutiae)
    top, left = (max(int(minutia[axis]) - side // 2, 0) for axis in "yx")
    return as_it_is(analysis.pixels[top : top + side, left : left + side].copy(), rng)


def worn_out(pixels: Pixels, rng: Generator) -> Pixels:
    """A hurried touch of the same finger: small, off centre and worn, often over a trace of its mirror image."""
    skin, wear = analyse(Print(pixels)).skin, Wear(rng, pixels.shape)
    relief, contact = relief_of(local_contrast(pixels)), cv2.blur(skin.astype(np.float32), (12, 12))
    y, x = np.nonzero(skin)
    shift = complex(x.mean() - skin.shape[1] / 2, y.mean() - skin.shape[0] / 2) + complex(*rng.normal(0, 40, 2))
    ink = wear.press(relief, contact * wear.touch(rng.uniform(75, 140), shift))
    trace = np.fliplr(wear.trace(relief, contact)) * ridge_depth(ink) * max(rng.uniform(-0.3, 0.35), 0)
    return wear.scan(ink, trace, ridge_depth(ink)).pixels


def worn(seed: int, then: Treatment = as_it_is) -> Treatment:
    return lambda pixels, rng: then(worn_out(pixels, np.random.default_rng([seed, rng.integers(2**31)])), rng)


def our_minutiae(pixels: Pixels, _: Generator) -> Template:
    return MATCHER.adopt(analyse(Print(pixels)).minutiae)


def nbis_minutiae(pixels: Pixels, _: Generator) -> Template:
    return MATCHER.adopt(nbis.minutiae_of(pixels))


def _treated(treat: Treatment, pixels_of: Callable[[int], Pixels], fingers: Array) -> Labelled:
    def template(place: int) -> Template:
        try:
            return treat(pixels_of(place), np.random.default_rng(place))
        except UnusablePrint:
            return Template(b"")

    return Labelled(list(in_parallel(template, range(len(fingers)))), fingers)


def real(folder: Path, treat: Treatment = as_it_is) -> Labelled:
    paths, fingers = labelled_fingers(folder)
    return _treated(
        treat, lambda place: read_print(paths[place]).pixels, -1 - fingers if treat is mirrored else fingers
    )


def synthetic(treat: Treatment = as_it_is, count: int = 100, touches: int = 3) -> Labelled:
    """Synthetic fingers of a class share their flow, as twins' do: they are hard impostors."""

    def pixels_of(place: int) -> Pixels:
        rng, finger = np.random.default_rng(place), grow_finger(FIRST_SEED + place // touches)
        return press(finger, place, pressure=rng.uniform(0.4, 1.2), moisture=rng.normal(0, 0.3)).pixels

    return _treated(treat, pixels_of, np.arange(count).repeat(touches))
