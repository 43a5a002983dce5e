import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fingerdesk import Print, Sample
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.minutiae.scale import LOWEST_THRESHOLD, REVIEW_MARGIN, in_words, threshold
from fingerdesk.runtime import in_parallel, no_progress
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press
from tests.support import pixels, sample

FINGERS = range(10)


def test_mates_match_and_strangers_do_not():
    scores = MATCHER.score_pairs([sample(f, touch).template for f in FINGERS for touch in (0, 1)], no_progress)
    mated = np.kron(np.eye(len(FINGERS), dtype=bool), np.ones((2, 2), bool))
    assert scores[mated].min() > threshold(1_000_000)
    assert scores[~mated].max() < LOWEST_THRESHOLD


@given(st.sampled_from(FINGERS), st.sampled_from(FINGERS))
def test_it_does_not_matter_which_print_is_the_probe(first, second):
    a, b = sample(first, 0).template, sample(second, 1).template
    assert MATCHER.score(a, b) == MATCHER.score(b, a)
    assert np.array_equal(MATCHER.paired(a, b), MATCHER.paired(b, a)[:, ::-1])


@settings(max_examples=10)
@given(st.integers(0, 359))
def test_a_print_matches_at_any_turn_and_its_pairs_lie_on_the_same_skin(degrees):
    turn = cv2.getRotationMatrix2D((180, 210), degrees, 1) + np.array([[0, 0, 60], [0, 0, 30]])
    turned, upright = Sample.of(Print(cv2.warpAffine(pixels(3), turn, (480, 480), borderValue=248))), sample(3)
    assert MATCHER.score(turned.template, sample(3, 1).template) > threshold(1_000_000)
    here, there = (
        one.analysis.origin + (minutiae := one.analysis.minutiae[own])["x"] + 1j * minutiae["y"]
        for one, own in zip((upright, turned), MATCHER.paired(upright.template, turned.template).T, strict=True)
    )
    assert np.median(np.abs([1, 1j] @ turn @ [here.real, here.imag, np.ones(len(here))] - there)) < 2


def test_a_mirror_image_is_another_finger():
    mirrored = Sample.of(Print(pixels(4)[:, ::-1].copy()))
    assert MATCHER.score(mirrored.template, sample(4).template) < LOWEST_THRESHOLD - REVIEW_MARGIN


@pytest.fixture(scope="module")
def crowd():
    """240 different fingers, as a mirror image is another. The first ten are `FINGERS`."""

    def both_ways(seed):
        image = press(grow_finger(seed), 0).pixels
        return [Sample.of(Print(np.ascontiguousarray(one))).template for one in (image, image[:, ::-1])]

    plain, mirrored = zip(*in_parallel(both_ways, range(120)), strict=True)
    return Gallery.from_templates(dict(enumerate(plain + mirrored)), np.arange(240))


def test_the_shortlist_finds_each_mate_among_different_fingers(crowd):
    for finger in FINGERS:
        matches = MATCHER.search(sample(finger, 1).template, crowd)
        assert len(matches.scores) < len(crowd) / 10
        assert matches.persons[matches.scores.argmax()] == finger


@pytest.mark.parametrize("finger", [0, 500])
def test_the_order_of_the_nearest_persons_does_not_depend_on_k(crowd, finger):
    rankings = {k: MATCHER.rank(sample(finger, 1).template, crowd, k) for k in (1, 3, 7, 24, 25, 26, 60, 100)}
    longest = [candidate.person for candidate in rankings[100].candidates]
    assert len(set(longest)) == 100
    for k, ranking in rankings.items():
        assert [candidate.person for candidate in ranking.candidates] == longest[:k]
        assert ranking == rankings[100].narrowed(k)


def test_the_threshold_follows_the_gallery_and_is_never_loose():
    assert [threshold(size) for size in (1, 100, 10_000)] == pytest.approx([50, 50, 70])


def test_a_small_overlap_makes_no_match_however_well_it_agrees():
    above, below = (Sample.of(Print(pixels(3)[rows].copy())).template for rows in (np.s_[:222], np.s_[204:]))
    assert MATCHER.score(above, below) < LOWEST_THRESHOLD - REVIEW_MARGIN


def test_a_score_is_put_in_words_no_finer_than_it_is_known():
    assert [in_words(score) for score in (0, 33, 65, 200)] == [
        "about 1 in 1",
        "about 1 in 2,000",
        "under 1 in 100,000",
        "under 1 in 100,000",
    ]
