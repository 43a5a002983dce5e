"""The methods' intermediate arrays as pictures for the inspector."""

import cv2
import numpy as np

from fingerdesk.model.prints import Array

GRID_COLOUR = 255, 140, 0, 255


def grey(values: Array, black: float = 0, white: float = 1) -> Array:
    return np.asarray(np.clip((values - float(black)) / (white - black) * 255, 0, 255), np.uint8)


def heat_colours(values: Array, lowest: float, highest: float, opacity: Array) -> Array:
    """RGBA: dark blue through green to yellow."""
    colours = cv2.applyColorMap(grey(values, lowest, highest), cv2.COLORMAP_VIRIDIS)
    return np.dstack([colours[..., ::-1], grey(opacity)])


def orientation_colours(orientation: Array) -> Array:
    """RGBA: the hue is the ridges' direction, fading to white where there is none."""
    hue = np.angle(orientation) % (2 * np.pi) / (2 * np.pi) * 179
    hsv = np.dstack([hue, np.minimum(np.abs(orientation), 1) * 200, np.full(orientation.shape, 245)]).astype(np.uint8)
    return cv2.cvtColor(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB), cv2.COLOR_RGB2RGBA)


def gridded(picture: Array, grid: int, side: int = 288) -> Array:
    picture = cv2.resize(picture, (side, side), interpolation=cv2.INTER_LINEAR)
    if picture.ndim == 2:
        picture = cv2.cvtColor(picture, cv2.COLOR_GRAY2RGBA)
    for edge in np.linspace(0, side - 2, grid + 1).astype(int):
        picture[edge : edge + 2] = picture[:, edge : edge + 2] = GRID_COLOUR
    return picture
