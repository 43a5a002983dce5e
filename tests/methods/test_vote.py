from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fingerdesk.methods.gallery import Entry, Gallery
from fingerdesk.methods.vote import vote


def ranking(persons, scores, k, *least):
    return vote(np.arange(len(persons)), np.array(persons), np.array(scores, float), k, *least)


def test_impressions_vote_and_k_persons_are_listed():
    result = ranking([1, 2, 2, 3, 4], [9, 8, 7, 6, 5], 3)
    assert [(c.person, c.votes, c.score) for c in result.candidates] == [(1, 1, 9), (2, 2, 8), (3, 0, 6)]
    assert result.voted == 2


def test_a_tie_goes_to_the_nearest():
    assert ranking([3, 1, 2], [5, 9, 7], 3).voted == 1


def test_strangers_below_the_threshold_cannot_outvote_a_match():
    assert ranking([1, 2, 2], [90, 8, 7], 3, 50).voted == 1
    assert ranking([1, 2, 2], [9, 8, 7], 3, 50).voted is None


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4)), max_size=150))
def test_a_gallery_holds_what_was_added_and_not_removed(steps):
    gallery, expected = Gallery(list), {}
    for key, (adding, person) in enumerate(steps):
        if adding:
            gallery.add([Entry(key, person, bytes([key, person]))])
            expected[key] = person
        else:
            gallery.remove([person])
            expected = {key: owner for key, owner in expected.items() if owner != person}
    assert dict(zip(gallery.impressions, gallery.persons, strict=True)) == expected
    if expected:
        assert np.array_equal(gallery.summaries(np.uint8).T, [gallery.impressions, gallery.persons])


@given(st.lists(st.integers(0, 5), min_size=1, max_size=40), st.integers(1, 40))
def test_sorting_only_the_best_scores_changes_no_ranking(scores, k):
    def ranked():
        return vote(np.arange(len(scores)), np.arange(len(scores)) // 3, np.array(scores, float), k)

    whole = ranked()
    with patch("fingerdesk.methods.vote.SORTED_FIRST", 4):
        assert ranked() == whole
