"""Training examples: warped, degraded crops of the labelled prints, with their targets."""

import cmath
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from fingerdesk.analysis.contrast import local_contrast
from fingerdesk.analysis.ink import clear_glass, ink_on, ridge_depths, scaled
from training.degrade import Field, Scan, Wear, places, relief_of, ridge_depth

SIZE, CELL = 128, 4  # px, the sides of a crop and of a cell
PIXELS = places((SIZE, SIZE)) + (1 + 1j) * SIZE / 2
CELL_CENTRES = PIXELS[::CELL, ::CELL] + (1.5 + 1.5j)
STRONGEST_TRACE = 0.45  # of the finger's depth; a fifth of the traces are a little stronger still
PEAK_WIDTH = 3.0  # px, the deviation of a minutia's peak


@dataclass(frozen=True)
class Card:
    """One labelled print. Points and directions are complex numbers, x + iy."""

    pictures: Field  # grey, its relief, the teacher's ridges, their relief
    fields: Field  # skin, doubled-angle flow (2), log of the ridge period over 9 px
    skin_points: Field
    minutiae: Field  # as found in the grey picture
    ridge_minutiae: Field  # as found in the teacher's ridges

    @classmethod
    def load(cls, path: Path) -> "Card":
        labels = dict(np.load(path))
        skin = (labels["mask"] > 0).astype(np.float32)
        ridges = labels["ridges"].astype(np.float32) / 255
        relief = relief_of(local_contrast(labels["image"]))
        ridge_relief = 2.8 * (cv2.GaussianBlur(ridges, (0, 0), 1.5) - 0.45)
        period = np.log(np.clip(labels["period"], 4, 20) / 9)
        y, x = np.nonzero(labels["mask"][::8, ::8])
        return cls(
            np.dstack([labels["image"], relief, ridges, ridge_relief]).astype(np.float32),
            np.dstack([skin, np.cos(2 * labels["flow"]), np.sin(2 * labels["flow"]), period]).astype(np.float32),
            8 * (x + 1j * y),
            labels["minutiae"],
            labels["ridge_minutiae"],
        )


class Warp:
    """A random map between crop and card: any turn, mirror, scale, stretch and an elastic ripple."""

    def __init__(self, rng: Generator, card: Card) -> None:
        self.centre = complex(rng.choice(card.skin_points)) + complex(*rng.normal(0, 12, 2))
        self.turn = complex(np.exp(rng.uniform(-0.27, 0.22) + 1j * rng.uniform(0, 2 * np.pi)))
        self.mirrored = rng.random() < 0.5
        self.stretch = complex(*rng.normal(0, 0.045 if rng.random() < 0.8 else 0.08, 2))  # tips and sides squeeze
        self.wave = complex(*rng.normal(0, 0.025, 2))
        self.ripple = complex(*rng.uniform(-2.5, 2.5, 2))

    def _bend(self, z: Field) -> Field:
        return np.asarray(self.stretch * z.conj() + self.ripple * np.sin((z * self.wave).real))

    def to_card(self, points: Field) -> Field:
        z = points - (1 + 1j) * SIZE / 2
        z = z + self._bend(z)
        return np.asarray(self.centre + self.turn * (z.conj() if self.mirrored else z))

    def to_crop(self, points: Field) -> Field:
        bent = (points - self.centre) / self.turn
        z = bent = bent.conj() if self.mirrored else bent
        for _ in range(5):
            z = bent - self._bend(z)
        return np.asarray(z + (1 + 1j) * SIZE / 2)

    def steps_to_crop(self, points: Field, steps: Field) -> Field:
        return np.asarray(self.to_crop(points + steps) - self.to_crop(points))


def sample(picture: Field, points: Field, border: int) -> Field:
    where = points.astype(np.complex64)[..., None].view(np.float32)
    return cv2.remap(picture, where, None, cv2.INTER_LINEAR, borderMode=border)  # type: ignore[call-overload,no-any-return]


def minutia_targets(minutiae: Field, warp: Warp) -> dict[str, Field]:
    """Each cell describes the minutia whose peak is highest there."""
    far_away = [[-1e4, -1e4, 0, 0, 0]]  # stands in where a crop has none
    x, y, angle, fork, confidence = np.vstack([far_away, minutiae]).T
    points = warp.to_crop(x + 1j * y)
    directions = warp.steps_to_crop(x + 1j * y, np.exp(1j * angle))
    shown = np.flatnonzero((np.abs(points - (1 + 1j) * SIZE / 2) < 0.75 * SIZE) | (confidence == 0))
    offsets = points[shown, None, None] - CELL_CENTRES
    certainty = np.clip((confidence[shown, None, None] - 0.2) / 0.45, 0, 1)
    peaks = certainty * np.exp(-np.minimum(np.abs(offsets) ** 2 / (2 * PEAK_WIDTH**2), 30))
    nearest = shown[peaks.argmax(axis=0)]
    offset = (points[nearest] - CELL_CENTRES) / CELL
    direction = (directions / np.abs(directions))[nearest]
    return {
        "heat": peaks.max(axis=0)[None],
        "offset": np.clip([offset.real, offset.imag], -3, 3),
        "direction": np.array([direction.real, direction.imag]),
        "fork": fork[nearest][None],
    }


def earlier_trace(wear: Wear, card: Card) -> Field:
    """Of any card, turned any way."""
    centre, turn = (
        complex(wear.rng.choice(card.skin_points)),
        np.exp(wear.between(-0.2, 0.15) + wear.between(0, 7) * 1j),
    )
    points = centre + complex(turn) * places(wear.shape)
    relief = sample(card.pictures, points, cv2.BORDER_REPLICATE)[..., wear.rng.choice([1, 3])]
    skin = sample(card.fields, points[::8, ::8], cv2.BORDER_CONSTANT)[..., 0]
    return wear.trace(relief, cv2.resize(cv2.blur(skin, (2, 2)), wear.shape))


def network_input(wear: Wear, scan: Scan, finger_alone: bool) -> Field:
    """`local_contrast` and `relative_ink`, but the glass's grey and the darkest patch may lie outside the crop."""
    glass = scan.glass + wear.between(0, 8)
    if wear.sometimes(0.2):  # a white surround
        glass += wear.between(0, 70) * np.clip(0.8 + 0.4 * wear.noise(24), 0, 1)
    own = finger_alone and wear.sometimes(0.2)
    ink = ink_on(clear_glass(scan.pixels) if own else np.minimum(glass, 255).astype(np.uint8), scan.pixels)
    shade = 0 if own else max(float(np.minimum(glass, 255).mean() - scan.glass.mean()), 0)
    darker = np.exp(abs(wear.rng.normal(0, 0.35))) if wear.sometimes(0.7) else 1
    depth = max(float(ridge_depths(ink).max()), shade + scan.depth)
    return np.array([local_contrast(scan.pixels), scaled(ink, shade + (depth - shade) * darker)])


def example(rng: Generator, cards: list[Card]) -> dict[str, Field]:
    """The network's input, under `image`, and a target for each of its heads."""
    card, other = (cards[i] for i in rng.integers(len(cards), size=2))
    warp, wear = Warp(rng, card), Wear(rng, (SIZE, SIZE))
    pixels, cells = warp.to_card(PIXELS), warp.to_card(CELL_CENTRES)
    grey, relief, ridges, ridge_relief = cv2.split(sample(card.pictures, pixels, cv2.BORDER_REPLICATE))
    skin, cos, sin, period = cv2.split(sample(card.fields, cells, cv2.BORDER_CONSTANT))

    style = rng.choice(["card", "card as live scan", "redrawn"], p=[0.12, 0.43, 0.45])
    contact = cv2.resize(cv2.blur(skin, (3, 3)), (SIZE, SIZE))
    if style == "card":
        ink = (1 - grey / 255) * np.maximum(contact, 0.5)
    else:
        if wear.sometimes(0.4):
            radius = wear.between(45, 200)
            contact *= wear.touch(radius, cmath.rect(radius + wear.between(-60, 25), wear.between(0, 2 * np.pi)))
        ink = wear.press(ridge_relief if style == "redrawn" else relief, contact)
    depth = ridge_depth(ink) if contact.mean() > 0.3 else max(ridge_depth(ink), wear.between(0.4, 0.9))
    used = wear.sometimes(0.45)
    if wear.sometimes(0.1 if used else 0.03):  # the finger is elsewhere
        ink, contact = 0 * ink, 0 * contact
    share = wear.between(0.03, STRONGEST_TRACE) * (1 if wear.sometimes(0.8) else 1.3)
    scan = wear.scan(ink, earlier_trace(wear, other) * share * depth if used else 0 * ink, depth)
    skin = cv2.resize(((contact > 0.55) & scan.framed).astype(np.float32), skin.shape, interpolation=cv2.INTER_AREA)

    along = np.exp(0.5j * np.arctan2(sin, cos))
    ridge, across = warp.steps_to_crop(cells, along), warp.steps_to_crop(cells, 1j * along)
    ridge /= np.abs(ridge)
    targets = minutia_targets(card.ridge_minutiae if style == "redrawn" else card.minutiae, warp)
    targets["heat"] *= skin
    half_size = cv2.resize(ridges, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return targets | {
        "image": network_input(wear, scan, contact.mean() > 0.9),
        "skin": skin[None],
        "flow": np.array([(ridge**2).real, (ridge**2).imag]) * skin,
        "period": (period + np.log(np.abs((across * ridge.conj()).imag)))[None],
        "ridges": np.array([half_size[row::2, column::2] for row in (0, 1) for column in (0, 1)]),
    }
