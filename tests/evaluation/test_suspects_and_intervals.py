import numpy as np
import pytest

from fingerdesk.evaluation import intervals
from fingerdesk.evaluation.intervals import rate_intervals, share_interval
from fingerdesk.evaluation.rates import Pairs
from fingerdesk.evaluation.suspects import Witness, find_suspects
from tests.support import sample


def suspects(*fingers, quality=None):
    """Each finger is a list of what its images really show."""
    shown = [sample(finger, touch) for images in fingers for touch, finger in enumerate(images)]
    labels = np.repeat(np.arange(len(fingers)), list(map(len, fingers)))
    found = find_suspects([Witness(one.template, quality or one.quality) for one in shown], labels)
    return [(suspect.place, labels[suspect.nearest]) for suspect in found]


def test_an_image_of_another_finger_is_a_suspect_and_its_neighbours_are_not():
    assert suspects([1, 1, 1], [2, 2, 2]) == []
    assert suspects([2, 1, 1], [2, 2, 1]) == [(0, 1), (5, 0)]
    assert suspects([1, 1, 1, 2, 2], [2, 2]) == [(3, 1), (4, 1)]
    assert suspects([1, 2], [2, 2]) == [(1, 1)]


def test_a_stranger_to_the_folder_is_a_suspect_only_if_it_is_clear_and_outnumbered():
    assert suspects([1, 1, 1, 4], [2, 2], quality=80) == [(3, 0)]
    assert suspects([1, 1, 1, 4], [2, 2], quality=30) == suspects([1, 4], [2, 2], quality=80) == []


def test_probes_that_err_by_finger_have_a_wider_interval():
    fingers = np.arange(100).repeat(10)
    by_finger, scattered = fingers < 80, np.random.default_rng(0).permutation(fingers < 80)
    assert share_interval(by_finger, fingers) == pytest.approx((80 - 7.8, 80 + 7.8), abs=1.5)  # the binomial's of 100
    assert share_interval(scattered, fingers) == pytest.approx((80 - 2.5, 80 + 2.5), abs=0.7)  # and of 1,000


def test_the_rates_intervals_hold_the_truth_and_survive_thinning_the_impostors(monkeypatch):
    fingers, (first, second) = np.arange(40).repeat(4), np.triu_indices(160, 1)
    mated = fingers[first] == fingers[second]
    every = Pairs(first, second, np.random.default_rng(0).normal(2 * mated, 1))
    equal, strict = rate_intervals(every.where(mated), every.where(~mated), fingers)
    assert 10 < equal.low < 15.87 < equal.high < 22
    assert strict.low < 86.22 < strict.high
    monkeypatch.setattr(intervals, "KEPT_IMPOSTORS", 1000)
    assert np.ravel(rate_intervals(every.where(mated), every.where(~mated), fingers)) == pytest.approx(
        [*equal, *strict], abs=1
    )
