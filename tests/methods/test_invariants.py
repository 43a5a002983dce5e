import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.measure import moments_central, moments_normalized

from fingerdesk.methods.moments.invariants import invariants, stacked_moments
from fingerdesk.methods.moments.space import MomentSpace
from tests.support import pixels

ROI = pixels(2)[140:268, 110:238]


def blobs(turn=0.0, shift=0j, scale=1.0):
    """A lopsided shape, drawn exactly at any pose."""
    y, x = np.mgrid[-200:200, -200:200]
    z = (x + 1j * y - shift) / (scale * np.exp(1j * turn))
    spots = [(0, 9, 200), (35 + 5j, 6, 150), (-10 + 30j, 7, 90), (-25 - 12j, 4, 250)]
    return sum(height * np.exp(-((np.abs(z - centre) / width) ** 2)) for centre, width, height in spots)


def test_the_first_seven_are_opencvs():
    assert invariants(ROI)[:7] == pytest.approx(cv2.HuMoments(cv2.moments(ROI)).ravel(), rel=1e-6, abs=0)


def test_the_last_five_follow_from_scikit_images_moments():
    n = moments_normalized(moments_central(ROI.T.astype(float), order=4), order=4)
    a, b, c, d = n[4, 0] - 6 * n[2, 2] + n[0, 4], n[4, 0] - n[0, 4], n[3, 1] + n[1, 3], n[3, 1] - n[1, 3]
    expected = [
        n[4, 0] + 2 * n[2, 2] + n[0, 4],
        b**2 + 4 * c**2,
        a**2 + 16 * d**2,
        a * (b**2 - 4 * c**2) + 16 * b * c * d,
        4 * d * (b**2 - 4 * c**2) - 4 * a * b * c,
    ]
    assert stacked_moments(ROI)[3, 1] == pytest.approx(n[3, 1], rel=1e-9, abs=0)
    assert invariants(ROI)[7:] == pytest.approx(expected, rel=1e-6, abs=0)


@given(st.floats(0, 2 * np.pi), st.complex_numbers(max_magnitude=40), st.floats(0.6, 2))
def test_turn_shift_and_scale_change_nothing(turn, shift, scale):
    assert invariants(blobs(turn, shift, scale)) == pytest.approx(invariants(blobs()), rel=1e-4, abs=0)


def test_a_mirror_changes_only_two_signs():
    signs = np.where(np.isin(np.arange(1, 13), [7, 12]), -1, 1)
    assert invariants(ROI[:, ::-1]) == pytest.approx(signs * invariants(ROI), rel=1e-6, abs=0)


def test_a_stack_has_the_invariants_of_its_images():
    stack = np.array([ROI, ROI.T // 2])
    assert invariants(stack) == pytest.approx(np.array([invariants(one) for one in stack]), rel=1e-6, abs=0)


def test_a_black_roi_has_moments_of_zero():
    assert not invariants(np.zeros((8, 8))).any()


def test_every_invariant_counts_in_the_distance_and_none_leaps_at_zero():
    sizes = 10.0 ** -np.arange(3, 27, 2)
    vectors = np.random.default_rng(0).standard_normal((200, 12)) * sizes
    space = MomentSpace.fit(vectors)
    assert space.place(vectors).std(axis=0) == pytest.approx(1)
    assert np.abs(space.place(sizes * 1e-3) - space.place(sizes * -1e-3)).max() < 0.01
