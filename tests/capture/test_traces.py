from threading import Event

import cv2
import numpy as np
import pytest

from fingerdesk.analysis.advice import Advice
from fingerdesk.capture.best_frame import Missed, Preview, Taken, capture
from fingerdesk.capture.readers.geometry import Corrected, Geometry
from fingerdesk.capture.readers.reader import EmptyGlass
from fingerdesk.capture.traces import Glass
from fingerdesk.model.prints import Print
from tests.support import pixels


def faded(image, share, seed=0):
    noise = np.random.default_rng(seed).normal(0, 2, image.shape)
    return np.clip(250 - share * (255.0 - image) + noise, 0, 255).astype(np.uint8)


class Scripted:
    key = name = "scripted"

    def __init__(self, *presses):
        self._presses = presses

    def presses(self, stop):
        for frames in self._presses:
            yield (frame if isinstance(frame, EmptyGlass) else Print(frame) for frame in frames)


def outcomes(reader, glass=None):
    return [event for event in capture(reader, Event(), glass) if isinstance(event, Taken | Missed)]


def kinds(reader, glass=None):
    return [one.refusal.code if isinstance(one, Missed) else "taken" for one in outcomes(reader, glass)]


TRACE = EmptyGlass(Print(faded(pixels(2), 0.03)))


@pytest.mark.parametrize("lit", [0.15, 0.4, 1])
def test_a_trace_that_lights_up_is_never_taken(lit):
    reader = Scripted([TRACE, *(faded(pixels(2), lit, seed) for seed in (1, 2, 3))])
    (missed,) = outcomes(reader)
    assert missed.refusal.code == "trace-on-glass"
    assert "Wipe the glass" in missed.refusal.reason
    assert {e.advice for e in capture(reader, Event()) if isinstance(e, Preview)} == {Advice.CLEAN_GLASS}
    assert kinds(Corrected(reader, Geometry(across=1.1))) == ["trace-on-glass"]


def test_the_finger_that_lands_after_the_trace_lit_up_is_the_one_taken():
    (taken,) = outcomes(Scripted([TRACE, faded(pixels(2), 0.5, 1), pixels(3), pixels(3)]))
    assert np.array_equal(taken.sample.taken.pixels, pixels(3))


@pytest.mark.parametrize("shift", [(4, 0), (0, -4), (9, 9)])
def test_the_same_finger_may_come_down_again_almost_where_it_was(shift):
    again = cv2.warpAffine(pixels(2), np.c_[np.eye(2), shift], pixels(2).shape[::-1], borderValue=255)
    assert kinds(Scripted([pixels(2)], [TRACE, again], [TRACE, faded(pixels(2, 1), 0.3)])) == ["taken"] * 3


def test_a_reader_that_never_shows_the_empty_glass_is_judged_by_its_last_touches():
    glass = Glass()
    assert kinds(Scripted([pixels(2)], [pixels(2)], [pixels(4)]), glass) == ["taken"] * 3
    assert kinds(Scripted([faded(pixels(2), 0.3)], [faded(pixels(3), 0.3)]), glass) == ["trace-on-glass", "taken"]
