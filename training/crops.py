"""Training examples: warped, degraded crops of the labelled prints, with their targets."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from fingerdesk.analysis.contrast import local_contrast
from training.degrade import SIZE, Field, X, Y, half_plane, noise, press, scan

CELL = 4  # px
CELL_CENTRES = (X + 1j * Y)[::CELL, ::CELL] + (1.5 + 1.5j)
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
        relief = np.clip(-1.1 * local_contrast(labels["image"]), -1.6, 1.6)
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
        self.stretch = complex(*rng.normal(0, 0.045, 2))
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
    places = points.astype(np.complex64)[..., None].view(np.float32)
    return cv2.remap(picture, places, None, cv2.INTER_LINEAR, borderMode=border)  # type: ignore[call-overload,no-any-return]


def minutia_targets(minutiae: Field, warp: Warp) -> dict[str, Field]:
    """Each cell describes the minutia whose peak is highest there."""
    far_away = [[-1e4, -1e4, 0, 0, 0]]  # stands in where a crop has none
    x, y, angle, fork, confidence = np.vstack([far_away, minutiae]).T
    places = warp.to_crop(x + 1j * y)
    directions = warp.steps_to_crop(x + 1j * y, np.exp(1j * angle))
    shown = np.flatnonzero((np.abs(places - (1 + 1j) * SIZE / 2) < 0.75 * SIZE) | (confidence == 0))
    offsets = places[shown, None, None] - CELL_CENTRES
    certainty = np.clip((confidence[shown, None, None] - 0.2) / 0.45, 0, 1)
    peaks = certainty * np.exp(-np.minimum(np.abs(offsets) ** 2 / (2 * PEAK_WIDTH**2), 30))
    nearest = shown[peaks.argmax(axis=0)]
    offset = (places[nearest] - CELL_CENTRES) / CELL
    direction = (directions / np.abs(directions))[nearest]
    return {
        "heat": peaks.max(axis=0)[None],
        "offset": np.clip([offset.real, offset.imag], -3, 3),
        "direction": np.array([direction.real, direction.imag]),
        "fork": fork[nearest][None],
    }


def example(rng: Generator, cards: list[Card]) -> dict[str, Field]:
    """The network's input, under `image`, and a target for each of its heads."""
    card, other = (cards[i] for i in rng.integers(len(cards), size=2))
    warp = Warp(rng, card)
    pixels, cells = warp.to_card(X + 1j * Y), warp.to_card(CELL_CENTRES)
    grey, relief, ridges, ridge_relief = cv2.split(sample(card.pictures, pixels, cv2.BORDER_REPLICATE))
    skin, cos, sin, period = cv2.split(sample(card.fields, cells, cv2.BORDER_CONSTANT))

    style = rng.choice(["card", "card as live scan", "redrawn"], p=[0.15, 0.45, 0.4])
    contact = cv2.resize(cv2.blur(skin, (3, 3)), (SIZE, SIZE))
    if style == "card":
        ink = (1 - grey / 255) * np.maximum(contact, 0.5)
    else:
        if rng.random() < 0.3:
            edge = half_plane(rng, -30, 50) + 8 * noise(rng, 12, 24)
            contact *= np.clip(0.5 + edge / rng.uniform(4, 40), 0, 1)
        contact *= rng.random() > 0.03  # empty glass
        ink = press(rng, ridge_relief if style == "redrawn" else relief, contact)
    residue = sample(other.pictures, Warp(rng, other).to_card(X + 1j * Y), cv2.BORDER_CONSTANT)[..., 2]
    image, framed = scan(rng, ink, residue * (1 - contact) * np.clip(1 + noise(rng, 1.5, 8), 0, 1))
    skin = cv2.resize(((contact > 0.55) & framed).astype(np.float32), skin.shape, interpolation=cv2.INTER_AREA)

    along = np.exp(0.5j * np.arctan2(sin, cos))
    ridge, across = warp.steps_to_crop(cells, along), warp.steps_to_crop(cells, 1j * along)
    ridge /= np.abs(ridge)
    targets = minutia_targets(card.ridge_minutiae if style == "redrawn" else card.minutiae, warp)
    targets["heat"] *= skin
    half_size = cv2.resize(ridges, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return targets | {
        "image": local_contrast(image)[None],
        "skin": skin[None],
        "flow": np.array([(ridge**2).real, (ridge**2).imag]) * skin,
        "period": (period + np.log(np.abs((across * ridge.conj()).imag)))[None],
        "ridges": np.array([half_size[row::2, column::2] for row in (0, 1) for column in (0, 1)]),
    }
