"""The figures in docs/figures.md that need real prints. Run with -s to see them."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from fingerdesk import Finger, FingerPrints, Sample
from fingerdesk.evaluation.accuracy import evaluate, first_of_each, probe, voted_right
from fingerdesk.methods import MATCHER, METHODS
from fingerdesk.methods.minutiae.template import unpack
from fingerdesk.methods.minutiae.warp import warp
from fingerdesk.runtime import in_parallel
from tests.support import SHARED, needs_shared

pytestmark = needs_shared


@pytest.fixture(scope="module")
def fingers():
    samples = list(in_parallel(Sample.read, sorted((SHARED / "prints" / "crossmatch").iterdir())))
    return [samples[first : first + 8] for first in range(0, 51 * 8, 8)]


def test_the_enrolled_are_identified_and_nobody_gets_a_wrong_name(desk, fingers):
    for number, samples in enumerate(fingers[:40]):
        desk.enroll(str(number), "", [FingerPrints(Finger.UNKNOWN, samples[:3])])
    named = [(number, desk.identify(s).person) for number, samples in enumerate(fingers) for s in samples[3:]]
    right = Counter(person.id == str(number) for number, person in named if person)
    print(f"identified {right[True]} of 200; wrong names {right[False]} of {len(named)}")
    assert right[True] >= 0.98 * 200
    assert right[False] == 0


def test_the_mislabelled_images_of_four_of_fcj2020s_people_are_named(tmp_path):
    for image in (SHARED / "prints" / "fcj2020").glob("10[1236]_*"):
        (tmp_path / image.name).write_bytes(image.read_bytes())
    found = evaluate(tmp_path, METHODS["moments"])
    named = [found.paths[suspect.place].stem for suspect in found.suspects]
    assert named == ["101_5_1", "101_7_1", "102_4_1", "102_5_1", "102_6_1", "103_7_1"]


def core_error(a, b):
    pairs = np.ascontiguousarray(MATCHER.paired(a.template, b.template))
    if not len(pairs):
        return np.inf
    places, _ = warp(
        unpack(a.template.detail), unpack(b.template.detail), pairs, np.array([a.analysis.core], np.complex64)
    )
    return abs(places[0] - b.analysis.core)


def test_the_reference_point_falls_on_the_same_skin(fingers):
    share = np.mean([core_error(a, b) <= 15 for samples in fingers for a, b in combinations(samples, 2)])
    print(f"reference point within 15 px in {share:.1%} of mated pairs")
    assert share >= 0.9


def test_a_fingers_impressions_get_one_class(fingers):
    share = np.mean([max(Counter(s.analysis.pattern for s in samples).values()) / 8 for samples in fingers])
    print(f"their finger's commonest class: {share:.1%} of impressions")
    assert share >= 0.9


@pytest.mark.parametrize(
    ("name", "enrolled", "least"),
    [("moments", 3, 90), ("tiled-moments", 3, 90), ("zernike", 4, 97), ("roughsets", 4, 50)],
)
def test_each_papers_method_keeps_its_accuracy(fingers, name, enrolled, least):
    templates, numbers = (
        [METHODS[name].extract(s.analysis) for samples in fingers for s in samples],
        np.arange(51).repeat(8),
    )
    assert (
        voted_right(probe(METHODS[name], templates, numbers, first_of_each(numbers, enrolled), 3), numbers, 3) >= least
    )
