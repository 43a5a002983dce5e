import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerdesk.methods.zernike.bayes import Network
from fingerdesk.methods.zernike.polynomials import basis, moments, radial, reconstruction
from fingerdesk.methods.zernike.preparation import prepare
from tests.support import pixels

SMOOTH = cv2.GaussianBlur(np.random.default_rng(0).standard_normal((96, 96)), (0, 0), 14)
DISC = basis(0, 96)[0].real > 0


def test_the_first_radial_polynomials_are_the_textbooks():
    r = np.linspace(0, 1, 7)
    assert [radial(1, 0, r), radial(2, 0, r), radial(2, -1, r)] == [
        pytest.approx(3 * r - 2),
        pytest.approx(10 * r**2 - 12 * r + 3),
        pytest.approx(5 * r**2 - 4 * r),
    ]


def test_the_polynomials_are_orthogonal():
    assert np.abs(moments(basis(5, 400), 5) - np.eye(36)).max() < 0.01


def test_higher_orders_rebuild_a_picture_better():
    errors = [np.abs(reconstruction(moments(SMOOTH, order), order, 96) - SMOOTH)[DISC].mean() for order in (1, 3, 5, 8)]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < 0.1 * SMOOTH[DISC].std()


@given(st.floats(0, 360))
def test_a_turn_keeps_the_magnitudes(degrees):
    turned = cv2.warpAffine(
        SMOOTH, cv2.getRotationMatrix2D((47.5, 47.5), degrees, 1), (96, 96), borderMode=cv2.BORDER_REPLICATE
    )
    assert np.abs(moments(turned, 4)) == pytest.approx(np.abs(moments(SMOOTH, 4)), abs=0.02 * SMOOTH.std())


def test_preparation_finds_the_finger_and_undoes_poor_lighting():
    clean, dim = prepare(pixels(2)), prepare((pixels(2) * 0.25 + np.linspace(20, 60, 360)).astype(np.uint8))
    middle = np.s_[120:300, 110:250]
    assert dim.roi[30:75, 28:62].all()
    assert dim.roi[:6, :6].mean() < 0.5
    assert (dim.binary == clean.binary)[middle].mean() > 0.95
    assert dim.enhanced[middle].std() > 50


def test_the_network_learns_that_neighbouring_tiles_err_together():
    rng = np.random.default_rng(0)
    fingers = rng.standard_normal((60, 9, 2)).repeat(3, axis=0)
    errors = 0.3 * np.dstack([rng.standard_normal((180, 1)).repeat(9, axis=1), rng.standard_normal((180, 9))])
    network = Network.fit((fingers + errors).astype(np.float32), np.arange(60).repeat(3), 3)
    assert network.arcs[0, 0] > 0.4 > 0.15 > network.arcs[0, 1]
    probe = fingers[[30]].copy()
    probe[:, :3] = np.nan  # off the skin
    odds = network.log_odds(probe)
    assert odds.argmax() // 3 == 10
    assert odds.max() > 0 > np.median(odds)
