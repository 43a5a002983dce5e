"""The ridge field: direction, clarity, period and phase of the ridges on a coarse grid."""

import cv2
import numpy as np

from fingerdesk.analysis.network import Maps
from fingerdesk.compiling import compiled
from fingerdesk.model.prints import Array

STEP = 8  # px between samples
FIRST_SAMPLE = (STEP - 1) / 2  # px
NORMAL, CLARITY, PERIOD, PHASE = range(4)  # the bytes of a sample; clarity is 0 off the skin
PERIOD_UNIT = 1 / 10  # px
GUESS_REACH = 25  # px
GUESSED_CLARITY = 200
PHASE_WINDOW = np.exp(-0.5 * ((2 * np.arange(8) - 7) / 4.0) ** 2).astype(np.float32)  # 16 px wide

# Angles are stored as bytes: the phase covers a whole turn, the direction across the ridges half of one.
TURN = np.exp(2j * np.pi * np.arange(256) / 256).astype(np.complex64)
HALF_TURN = np.exp(1j * np.pi * np.arange(256) / 256).astype(np.complex64)


def ridge_field(maps: Maps, mask: Array) -> Array:
    """Bytes of shape (rows, columns, 4)."""

    def coarse(cells: Array) -> Array:
        return np.asarray((cells[::2, ::2] + cells[::2, 1::2] + cells[1::2, ::2] + cells[1::2, 1::2]) / 4)

    orientation = coarse(maps.orientation)
    field = np.zeros((*orientation.shape, 4), np.uint8)
    field[..., NORMAL] = np.rint(np.angle(-orientation) * 128 / np.pi) % 256
    field[..., PERIOD] = np.clip(np.rint(coarse(maps.period) / PERIOD_UNIT), 1, 255)
    field[coarse(mask.astype(np.float32)) < 0.5] = 0
    _demodulate(cv2.copyMakeBorder(maps.ridges, 2, 2, 2, 2, cv2.BORDER_CONSTANT), field)
    return field


def guessed_field(points: Array, directions: Array) -> Array:
    """For minutiae without an image: skin is their hull, and the ridges run as the nearest of them do."""
    rows, columns = np.indices((int(points.imag.max()) // STEP + 4, int(points.real.max()) // STEP + 4))
    places = sample_places(rows.ravel(), columns.ravel()).reshape(rows.shape)
    orientation = (np.abs(places[..., None] - points) ** 2 + GUESS_REACH**2) ** -3 @ directions**2
    skin = np.zeros(rows.shape, np.uint8)
    hull = cv2.convexHull((np.column_stack([points.real, points.imag]) // STEP).astype(np.int32))
    cv2.fillConvexPoly(skin, hull, (1,))
    field = np.zeros((*rows.shape, 4), np.uint8)
    field[..., NORMAL] = np.rint(np.angle(-orientation) * 128 / np.pi) % 256
    field[..., CLARITY] = GUESSED_CLARITY * cv2.dilate(skin, np.ones((3, 3), np.uint8))
    return field


@compiled
def _demodulate(ridges: Array, field: Array) -> None:
    """Fill in phase and clarity: the angle and size of the wave that fits the ridges round each sample."""
    size = len(PHASE_WINDOW)
    for row in range(field.shape[0]):
        for column in range(field.shape[1]):
            sample = field[row, column]
            if not sample[PERIOD]:
                continue
            wave = HALF_TURN[sample[NORMAL]] * 2 * np.pi / (sample[PERIOD] * PERIOD_UNIT)
            step_right, step_down = np.exp(-2j * wave.real), np.exp(-2j * wave.imag)
            row_start = np.exp(1j * (size - 1) * (wave.real + wave.imag))
            total = 0j
            for y in range(size):
                carrier = row_start * PHASE_WINDOW[y]
                for x in range(size):
                    total += ridges[4 * row + y, 4 * column + x] * PHASE_WINDOW[x] * carrier
                    carrier *= step_right
                row_start *= step_down
            sample[PHASE] = round(np.angle(total) * 128 / np.pi) & 255
            sample[CLARITY] = min(max(abs(total) / PHASE_WINDOW.sum() ** 2 / 0.6 * 255, 1), 255)


@compiled
def locate(field: Array, point: complex) -> tuple[int, int]:
    """The nearest sample's row and column, or (-1, -1) off the skin."""
    row, column = int(np.floor((point.imag + 0.5) / STEP)), int(np.floor((point.real + 0.5) / STEP))
    if 0 <= row < field.shape[0] and 0 <= column < field.shape[1] and field[row, column, CLARITY]:
        return row, column
    return -1, -1


@compiled
def sample_places(rows: Array, columns: Array) -> Array:
    places: Array = (STEP * (columns + 1j * rows) + FIRST_SAMPLE * (1 + 1j)).astype(np.complex64)
    return places


@compiled
def phase_at(field: Array, row: int, column: int, point: complex) -> float:
    """The phase of a sample's wave, followed on to a point near it."""
    sample, gap = field[row, column], point - complex(STEP * column + FIRST_SAMPLE, STEP * row + FIRST_SAMPLE)
    across = (gap * HALF_TURN[sample[NORMAL]].conjugate()).real
    return float(sample[PHASE] + 256 * across / (sample[PERIOD] * PERIOD_UNIT))
