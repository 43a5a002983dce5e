"""The finger that is there now is the one read."""

import cv2
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fingerdesk import Print, Sample, UnusablePrint
from fingerdesk.analysis.coverage import Part, least_covered
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import LOWEST_THRESHOLD, REVIEW_MARGIN, threshold
from tests.support import part_of, pixels, sample


def faint(image, share):
    return (248 - share * (248.0 - image)).astype(np.uint8)


@settings(max_examples=25)
@given(
    st.floats(0.1, 0.35),
    st.sampled_from([0.08, 0.15, 0.3, 0.6]),
    st.sampled_from([-0.6, 0, 0, 1.2]),
    st.complex_numbers(max_magnitude=90),
    st.integers(1, 4),
)
def test_a_touch_over_a_strangers_trace_is_never_the_stranger(share, pressure, moisture, shift, stranger):
    touch = pixels(5, pressure=pressure, moisture=moisture, shift=shift)
    try:
        probe = Sample.of(Print(np.minimum(touch, faint(pixels(stranger), share))))
    except UnusablePrint:
        assume(False)
    assert MATCHER.score(probe.template, sample(stranger).template) < LOWEST_THRESHOLD - REVIEW_MARGIN / 2


def test_a_fainter_print_beside_the_finger_gives_no_minutiae_and_no_quality():
    both = Sample.of(Print(np.hstack([pixels(1, pressure=0.4), faint(pixels(2), 0.35)])))
    assert (both.analysis.origin.real + both.minutiae["x"]).max() < 360
    assert abs(both.quality - sample(1, pressure=0.4).quality) <= 5


@pytest.mark.parametrize("share", [0.1, 0.2, 0.35])
@pytest.mark.parametrize("surround", ["none", "black border", "pen stroke", "punched hole"])
def test_a_faint_print_alone_is_a_print(share, surround):
    image = np.pad(faint(pixels(2), share), 40, constant_values=0 if surround == "black border" else 248)
    if surround == "pen stroke":
        image[12:18, 30:400] = 0
    if surround == "punched hole":
        cv2.circle(image, (340, 400), 60, 0, -1)
    assert MATCHER.score(Sample.of(Print(image)).template, sample(2, 1).template) > threshold(1_000_000)


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [({"columns": (130, 360)}, Part.LEFT), ({"columns": (0, 220)}, Part.RIGHT), ({"rows": (130, 420)}, Part.TIP)],
)
def test_the_next_touch_is_guided_to_what_is_missing(shown, wanted):
    first = part_of(2, 0, **shown).analysis
    assert least_covered([first]) is wanted


@pytest.mark.parametrize("stranger", [1, 2, 3])
@pytest.mark.parametrize("share", [0.15, 0.3])
def test_a_trace_is_not_read_through_a_smudge(stranger, share):
    smudge = cv2.GaussianBlur(pixels(5, pressure=0.3), (0, 0), 5) / 248
    with pytest.raises(UnusablePrint):
        Sample.of(Print((smudge * faint(pixels(stranger), share)).clip(0, 255).astype(np.uint8)))


def test_a_tiny_dry_touch_does_not_let_a_strong_trace_in():
    touch = faint(pixels(5, pressure=0.06), 0.85)
    with pytest.raises(UnusablePrint):
        Sample.of(Print(np.minimum(touch, faint(pixels(2, moisture=-0.4), 0.35))))


@settings(max_examples=30)
@given(st.floats(0.1, 0.35), st.floats(0.5, 0.9), st.integers(40, 110), st.integers(2, 8), st.booleans())
def test_a_touch_with_no_ridges_is_not_rubbed_off_a_strangers_trace(share, darkness, radius, softness, is_sheer):
    disc = cv2.circle(np.zeros(pixels(2).shape), (150, 230), radius, darkness, -1)
    light, trace = 1 - cv2.GaussianBlur(disc, (0, 0), softness), faint(pixels(2), share)
    with pytest.raises(UnusablePrint):
        Sample.of(Print((light * trace if is_sheer else np.minimum(248 * light, trace)).astype(np.uint8)))
