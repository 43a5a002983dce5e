import os
import subprocess
import sys

import numpy as np
import pytest

from fingerdesk import Print, UnusablePrint
from fingerdesk.analysis import analyse
from fingerdesk.analysis.advice import Advice, advise
from fingerdesk.analysis.roi import crop_roi
from fingerdesk.model.prints import Pattern
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press
from tests.support import pixels, sample

Y, X = np.mgrid[:400, :400]
NOISE = np.random.default_rng(0).integers(0, 256, (400, 400))


@pytest.mark.parametrize("pattern", Pattern)
def test_each_pattern_is_recognised(pattern):
    found = [analyse(press(grow_finger(seed, pattern), 0)).pattern for seed in range(5)]
    assert found.count(pattern) >= 4


def test_a_loop_has_a_core_above_a_delta_and_an_arch_has_a_reference_point():
    loop, arch = sample(2, pressure=1.3).analysis, sample(0).analysis
    (core,), (delta,) = loop.singularities.cores, loop.singularities.deltas
    assert core.imag < delta.imag
    assert not arch.singularities.cores
    assert abs((arch.origin + arch.core).real - 180) < 40


@pytest.mark.parametrize("finger", [2, 3])
def test_the_pose_follows_a_print_that_is_upside_down(finger):
    upright, turned = sample(finger).analysis, analyse(Print(pixels(finger)[::-1, ::-1].copy()))
    assert abs(upright.origin + upright.core + turned.origin + turned.core - (359 + 419j)) < 10
    assert abs(upright.pose.turn + turned.pose.turn) < 0.25
    assert turned.pattern is upright.pattern


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        (np.full((400, 400), 255), "blank"),
        (np.zeros((400, 400)), "blank"),
        (np.zeros((1, 1)), "blank"),
        (NOISE, "No ridges"),
        (128 + 100 * np.sin((X + 0.3 * Y) * 0.7), "do not bend"),
        (pixels(1)[180:225], "Too little"),
        (np.hstack([pixels(1), pixels(2)]), "several prints"),
        (np.hstack([pixels(2, pressure=1.6)[:, 40:320], pixels(4, pressure=1.6)[:, 40:320]]), "several prints"),
        (245 + pixels(1) // 32, "No ridges|blank"),  # what a finger leaves on the glass
    ],
)
def test_what_is_not_one_finger_is_refused_with_the_reason(image, reason):
    with pytest.raises(UnusablePrint, match=reason):
        analyse(Print(image.astype(np.uint8)))


@pytest.mark.parametrize(
    ("how", "advice"),
    [
        ({}, Advice.GOOD),
        ({"pressure": 0.2}, Advice.PRESS_HARDER),
        ({"moisture": -1.15}, Advice.TOO_DRY),
        ({"moisture": 1.25}, Advice.TOO_WET),
        ({"shift": 200j}, Advice.MOVE_UP),
        ({"shift": -165j}, Advice.MOVE_DOWN),
        ({"shift": 155}, Advice.MOVE_LEFT),
        ({"shift": -155}, Advice.MOVE_RIGHT),
    ],
)
def test_the_advice_names_what_is_wrong(how, advice):
    assert advise(sample(2, **how).analysis) is advice


def test_quality_falls_with_contact():
    full, half, touch = (sample(3, pressure=pressure).analysis.quality for pressure in (1, 0.5, 0.2))
    assert 100 >= full > half > touch >= 0


def test_the_roi_is_white_beyond_the_image():
    assert crop_roi(np.arange(9, dtype=np.uint8).reshape(3, 3), 2 + 0j, 3).tolist() == [
        [255] * 3,
        [1, 2, 255],
        [4, 5, 255],
    ]


def test_the_network_runs_without_torch_and_with_telemetry_off():
    program = (
        "import os, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] in ('onnxruntime', 'torch')"
        " and print(args[0], os.environ.get('ORT_DISABLE_TELEMETRY')))\n"
        "from tests.support import sample; sample(1)"
    )
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) == "onnxruntime 1\n"
