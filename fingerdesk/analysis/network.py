"""Runs the network that training/ builds. See docs/network.md."""

import os
from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np

from fingerdesk.model.prints import Array
from fingerdesk.runtime import resource

CELL = 4  # px, the side of an output cell
CELL_CENTRE = (CELL - 1) / 2  # px from a cell's first pixel
SIZE_STEP = 16  # px; the input's sides are multiples of this

cv2.setNumThreads(0)  # the cores work on different prints


@dataclass(frozen=True)
class Maps:
    """The network's answers, one value a cell."""

    heat: Array  # chance of a minutia
    offset: Array  # from the cell's centre to that minutia, complex, px
    direction: Array  # of that minutia, complex
    bifurcation: Array  # true for a bifurcation, false for an ending
    foreground: Array  # chance that the cell is on the finger
    orientation: Array  # exp(2i * ridge angle), shortened where the ridges are unclear
    period: Array  # px from ridge to ridge
    ridges: Array  # cleaned ridges, from -1 (valley) to 1, at 2 x 2 values a cell


@cache
def _session() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; without it ONNX Runtime reports to its maker
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(resource("network.onnx").read_bytes(), options, ["CPUExecutionProvider"])


def run_network(contrast: Array, ink: Array) -> Maps:
    """On one part of a picture's `local_contrast` and `relative_ink`."""
    height, width = contrast.shape
    image = np.zeros((1, 2, height + -height % SIZE_STEP, width + -width % SIZE_STEP), np.float32)
    image[0, 0, :height, :width], image[0, 1, :height, :width] = contrast, ink
    outputs = _session().run(None, {"image": image})
    heat, offset, direction, bifurcation, foreground, orientation, period, ridges = (output[0] for output in outputs)
    rows, columns = heat.shape[1:]
    return Maps(
        heat=0.5 + 0.5 * np.tanh(heat[0] / 2),
        offset=CELL * (offset[0] + 1j * offset[1]),
        direction=direction[0] + 1j * direction[1],
        bifurcation=bifurcation[0] > 0,
        foreground=0.5 + 0.5 * np.tanh(foreground[0] / 2),
        orientation=orientation[0] + 1j * orientation[1],
        period=9 * np.exp(period[0]),
        ridges=np.tanh(ridges / 2).reshape(2, 2, rows, columns).transpose(2, 0, 3, 1).reshape(2 * rows, 2 * columns),
    )


def with_mirror_views(maps: Maps, contrast: Array, ink: Array) -> Maps:
    """The mean of `maps` and the network's answers for the three mirror images, whose errors partly differ."""
    padding = [(0, -side % SIZE_STEP) for side in contrast.shape]
    views = [maps]
    for down, across in (1, -1), (-1, 1), (-1, -1):
        seen = run_network(*(np.pad(one, padding)[::down, ::across] for one in (contrast, ink)))
        back = {name: values[::down, ::across] for name, values in vars(seen).items()}
        for name in "offset", "direction":
            back[name] = across * back[name].real + 1j * down * back[name].imag
        if down != across:
            back["orientation"] = back["orientation"].conj()
        views.append(Maps(**back))
    mean = {name: np.mean([vars(view)[name] for view in views], axis=0) for name in vars(maps)}
    return Maps(**mean | {"bifurcation": mean["bifurcation"] > 0.5})
