import numpy as np
import pytest

from fingerdesk.desk.inspection import stages
from fingerdesk.methods import METHODS
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.method import configured
from fingerdesk.methods.moments import Moments
from fingerdesk.methods.moments.invariants import as_printed
from fingerdesk.methods.zernike import Zernike
from tests.support import pixels, prints, sample

every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


@every_method
def test_enrolling_and_erasing_take_effect(desk, method):
    def nearest():
        return [candidate.person.id for candidate in desk.poll(sample(3), method).candidates]

    desk.enroll("2", "", prints(2, [0]))
    assert nearest() == ["2"]
    desk.enroll("3", "", prints(3))
    assert nearest() == ["3", "2"]
    assert desk.score(sample(3), "3", method) > desk.score(sample(3), "2", method)
    desk.erase("3")
    assert nearest() == ["2"]


@every_method
def test_the_stages_are_pictures(desk, method):
    desk.enroll("2", "", prints(2))
    desk.enroll("3", "", prints(3))
    pictures = [stage.picture for stage in stages(desk, sample(2, 4).analysis, method)]
    assert len(pictures) >= 2
    assert all(picture.dtype == np.uint8 and picture.std() > 0 for picture in pictures)


@pytest.mark.parametrize("method", [Moments(), METHODS["tiled-moments"], Zernike(), Zernike(6, 2)], ids=str)
def test_the_aligned_methods_tell_fingers_of_one_class_apart(method):
    fingers = np.array([2, 7, 12, 17]).repeat(3)
    gallery = Gallery.from_templates(
        {key: method.extract(sample(f, key % 3).analysis) for key, f in enumerate(fingers.tolist())}, fingers
    )
    assert [method.rank(method.extract(sample(f, 5).analysis), gallery, 3).voted for f in (2, 7, 12, 17)] == [
        2,
        7,
        12,
        17,
    ]


def test_grey_moments_search_their_own_class_unless_it_is_doubtful():
    def votes(analysis, **settings):
        method = Moments(picture="grey", **settings)
        gallery = Gallery.from_templates({0: method.extract(sample(4).analysis)}, np.array([4]))  # a whorl
        return method.rank(method.extract(analysis), gallery, 1).candidates[0].votes

    assert votes(sample(2).analysis) == 0
    assert votes(sample(2, shift=170).analysis) == votes(sample(2).analysis, within_class=False) == 1


def test_the_printed_formulas_have_the_magnitudes_of_table_1_and_are_not_invariant():
    roi = pixels(2)[140:268, 110:238]
    q = as_printed(roi)
    assert (q[0], q[7] / q[0], q[10] / q[11]) == (
        pytest.approx(1.2e-3, rel=0.4),
        pytest.approx(0.5, abs=0.03),
        pytest.approx(-1, abs=0.01),
    )
    assert as_printed(np.rot90(roi))[10] == pytest.approx(-q[10], rel=0.01)


def test_settings_are_checked():
    assert configured(Moments(), {"count": "7", "within_class": "false"}) == Moments(count=7, within_class=False)
    for settings in (
        {"count": "8"},
        {"count": "many"},
        {"colour": "red"},
        {"picture": "red"},
        {"within_class": "perhaps"},
    ):
        with pytest.raises(ValueError, match=r"count|many|within_class"):
            configured(Moments(), settings)
