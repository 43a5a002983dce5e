"""Guards the default matcher's accuracy, and its verdicts on hard cases."""

from contextlib import suppress

import cv2
import numpy as np
import pytest
from PIL import Image

from fingerdesk import Print, Sample, UnusablePrint
from fingerdesk.analysis.reading import read_print
from fingerdesk.evaluation.accuracy import evaluate
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import LOWEST_THRESHOLD
from fingerdesk.runtime import no_progress
from tests.files.test_images import AS_PEOPLE_SAVE_IT
from tests.support import SHARED, decode_print, needs_shared

pytestmark = needs_shared
PRINTS = SHARED / "prints"


@pytest.mark.parametrize(
    ("name", "eer", "missed"),
    [
        ("fvc2000_db3_b", 0.4, 0.8),
        ("fvc2002_db3_b", 0.4, 0.4),
        ("fvc2004_db1_b", 0.8, 1.5),
        ("fvc2004_db2_b", 0.8, 1.1),
    ],
)
def test_the_hardest_sets_keep_their_accuracy(name, eer, missed):
    figures = evaluate(PRINTS / name, MATCHER).figures
    assert figures["eer"] <= eer
    assert figures["fmr1000"] <= missed


@pytest.mark.parametrize("way", AS_PEOPLE_SAVE_IT)
def test_prints_from_every_sensor_match_however_they_were_saved(way):
    missed, asked = [], []
    for folder in sorted(path for path in PRINTS.iterdir() if path.is_dir()):
        path = sorted(folder.iterdir())[17]
        try:
            saved = Sample.of(decode_print(AS_PEOPLE_SAVE_IT[way](Image.fromarray(read_print(path).pixels))))
            missed += [folder.name] * (MATCHER.score(saved.template, Sample.read(path).template) < 80)
        except UnusablePrint as error:
            (asked if "would also fit" in str(error) else missed).append((folder.name, str(error)))
    assert missed == []
    assert len(asked) <= 2


@pytest.mark.parametrize("strength", [0.1, 0.2, 0.35, 0.5])
def test_an_earlier_print_left_on_the_glass_makes_no_match(strength):
    def on_the_dirty_glass(pixels, left):
        finger = cv2.warpAffine(255 - pixels, np.float32([[1, 0, left], [0, 1, 0]]), (504, 480))
        touching = cv2.GaussianBlur(finger, (0, 0), 6) > 15
        return 255 - np.where(touching, finger, strength * (255 - residue)).astype(np.uint8)

    residue, *others = (read_print(path).pixels for path in sorted((PRINTS / "crossmatch").glob("*_1.tif"))[::4])
    templates = []
    for number, pixels in enumerate(others):
        with suppress(UnusablePrint):
            templates.append(Sample.of(Print(on_the_dirty_glass(pixels, 60 * (number % 5 - 2)))).template)
    assert len(templates) >= 8
    assert np.triu(MATCHER.score_pairs(templates, no_progress), 1).max() < LOWEST_THRESHOLD
