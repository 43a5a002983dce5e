from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerdesk.evaluation.speed import large_gallery
from fingerdesk.evaluation.strangers import strangers
from fingerdesk.methods import MATCHER
from fingerdesk.methods.gallery import Gallery
from fingerdesk.methods.minutiae import codes
from fingerdesk.methods.minutiae.lanes import LANES
from fingerdesk.methods.minutiae.scale import LOWEST_THRESHOLD
from fingerdesk.methods.minutiae.shortlist import _likest_in, ranked_rows, shortlist
from fingerdesk.methods.minutiae.template import unpack
from tests.support import sample

FINGERS = range(10)


@pytest.fixture(scope="module")
def templates():
    """The fingers, and then strangers made from them."""
    enrolled = [sample(finger).template for finger in FINGERS]
    return [*enrolled, *strangers([template.detail for template in enrolled], 990)]


def summaries_of(templates):
    return np.array([np.frombuffer(template.summary, np.uint8) for template in templates])


@given(st.integers(0, 2**32), st.integers(1, codes.MINUTIAE))
def test_the_lanes_add_and_compare_as_plain_arithmetic_does(seed, count):
    rng = np.random.default_rng(seed)
    table = rng.integers(-100, 100, (codes.ROUGH_BYTES * codes.BOOK, LANES), np.int8)
    summary = rng.integers(0, 256, (1, codes.SUMMARY_BYTES), np.uint8)
    summary[0, codes.COUNT], sums = count, np.zeros((count, LANES), int)
    for book, words in enumerate(summary[0, codes.ROUGH : codes.FINE].reshape(codes.MINUTIAE, -1)[:count].T):
        sums = np.clip(sums + table[codes.BOOK * book + words.astype(int)], -128, 127)
    assert np.array_equal(_likest_in(table, summary, np.arange(1))[0], sums.max(axis=0))


@pytest.mark.parametrize("how", [{}, {"pressure": 0.4, "shift": 40j}])
def test_the_first_pass_keeps_a_mate_and_the_second_puts_it_first(templates, how):
    summaries = summaries_of(templates)
    for finger in FINGERS:
        rows = ranked_rows(unpack(sample(finger, 1, **how).template.detail), summaries, 50)
        assert (len(rows), rows[0]) == (50, finger)


def test_sharing_a_gallery_among_the_cores_changes_nothing(templates, monkeypatch):
    probe, summaries = unpack(sample(3, 1).template.detail), np.tile(summaries_of(templates), (12, 1))
    monkeypatch.setattr("fingerdesk.runtime.CORES", 1)
    alone = ranked_rows(probe, summaries, 6000)
    monkeypatch.setattr("fingerdesk.runtime.CORES", 3)
    assert np.array_equal(ranked_rows(probe, summaries, 6000), alone)


def test_the_list_goes_on_until_it_has_enough_persons(templates):
    gallery = Gallery.from_templates(dict(enumerate(templates)), np.arange(len(templates)) % 30)
    rows = shortlist(sample(3, 1).template.detail, gallery, 30)
    assert len(set(gallery.persons[rows])) == 30 and len(set(rows)) == len(rows) < 60


def test_strangers_match_neither_their_donor_nor_one_another(templates):
    for finger in FINGERS:
        family = templates[finger :: len(FINGERS)][:6]
        assert max(MATCHER.score(one, other) for one, other in pairwise(family)) < LOWEST_THRESHOLD


def test_every_summary_of_the_timing_gallery_is_its_details(templates, monkeypatch):
    monkeypatch.setattr("fingerdesk.evaluation.speed.STRANGERS", 7)
    gallery = large_gallery(templates[:3], 30)
    assert list(map(codes.summary_of, gallery.details(np.arange(30)))) == list(map(bytes, gallery.summaries(np.uint8)))
