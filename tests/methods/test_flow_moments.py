import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fingerdesk.analysis import analyse
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.moments import CLASS_PENALTY, Moments
from fingerdesk.methods.moments.explaining import explain, moved
from fingerdesk.methods.moments.invariants import invariants
from fingerdesk.methods.moments.space import MomentSpace, amplitudes
from fingerdesk.methods.ridges import ridge_stages, thinned_ridges
from fingerdesk.model.prints import Print
from tests.support import pixels, sample

FINGERS = np.array([2, 4, 7, 12]).repeat(3)


def distance(a, b):
    return np.linalg.norm(np.subtract(*(Moments().typical_space().place(Moments().values(one)) for one in (a, b))))


def templates(method):
    return {key: method.extract(sample(finger, key % 3).analysis) for key, finger in enumerate(FINGERS.tolist())}


@settings(max_examples=6)
@given(st.integers(-90, 90), st.complex_numbers(max_magnitude=40))
def test_moving_a_print_changes_its_moments_far_less_than_taking_another(degrees, shift):
    analysis = sample(2).analysis
    assert distance(analysis, moved(analysis, degrees, shift)) < distance(analysis, sample(7).analysis) / 3


def test_a_core_placed_by_hand_moves_with_the_print():
    analysis = sample(2).analysis
    turned = moved(analysis.with_core(analysis.core + 30), 90, 5j)
    assert turned.core - turned.pose.point == pytest.approx(30j, abs=2)


def test_faint_ink_changes_the_grey_and_not_the_flow():
    dark, faint = sample(2).analysis, analyse(Print(pixels(2) // 2 + 127))
    grey, flow = ([method.values(one)[0] for one in (dark, faint)] for method in (Moments(picture="grey"), Moments()))
    assert (grey[0] > 1.2 * grey[1], flow[0]) == (True, pytest.approx(flow[1], rel=0.005))


def test_amplitudes_are_of_the_first_degree_in_the_shading():
    shade = np.random.default_rng(0).standard_normal((32, 32))
    y, x = np.mgrid[-15.5:16, -15.5:16]
    disc = np.clip(1 - np.hypot(x, y) / 16, 0, 1) ** 4
    slight, double = (amplitudes(invariants(disc * (1 + depth * shade))) for depth in (0.02, 0.04))
    assert np.delete(double / slight, [0, 7]) == pytest.approx(2, rel=0.1)
    assert np.isfinite(amplitudes(np.zeros(12))).all()


def test_the_space_is_fitted_on_the_enrolled_alone_in_whatever_order():
    method, probe = Moments(), Moments().extract(sample(2, 5).analysis)
    gallery, backwards = (
        Gallery.from_templates(dict(sorted(templates(method).items(), reverse=r)), FINGERS) for r in (False, True)
    )
    method.scores(method.extract(sample(4, 5).analysis), gallery)
    assert method.scores(probe, gallery) == pytest.approx(method.scores(probe, backwards)[::-1])


def test_a_persons_other_fingers_do_not_count_as_spread_within_a_finger():
    vectors = np.array([Moments().vector(template) for template in templates(Moments()).values()])[[0, 3, 6]]
    together, apart = (MomentSpace.of_flow(vectors, persons) for persons in (np.zeros(3), np.arange(3)))
    assert together.whitening == pytest.approx(apart.whitening)
    mates = np.array([Moments().values(sample(2, touch).analysis) for touch in range(3)])
    assert MomentSpace.of_flow(mates, np.zeros(3)).whitening != pytest.approx(
        MomentSpace.of_flow(mates, np.arange(3)).whitening
    )


def test_the_explanation_adds_up_to_the_scores_and_another_class_still_votes():
    method, probe = Moments(), Moments().extract(sample(2, 5).analysis)
    gallery = Gallery.from_templates(templates(method), FINGERS)
    found = explain(method, probe, gallery, 12, [np.flatnonzero(FINGERS == 4)])
    assert found.other_class.any()
    assert 100 / (1 + found.distances + CLASS_PENALTY * found.other_class) == pytest.approx(
        np.sort(method.scores(probe, gallery))[::-1]
    )
    assert (len(found.chosen), len(method.rank(probe, gallery, 12).voters)) == (3, 12)


def test_thinned_ridges_are_a_pixel_wide_and_lie_on_the_ink():
    analysis = sample(2).analysis
    thin = thinned_ridges(analysis)
    assert (thin[1:, 1:] & thin[:-1, 1:] & thin[1:, :-1] & thin[:-1, :-1]).sum() < 5
    assert analysis.pixels[thin].mean() < 100
    assert "Thinned ridges" in [stage.title for stage in ridge_stages(analysis)]
