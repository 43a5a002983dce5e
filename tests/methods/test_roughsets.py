from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerdesk.evaluation.accuracy import first_of_each, probe, voted_right
from fingerdesk.methods.roughsets import RoughSets
from fingerdesk.methods.roughsets.reducers import REDUCERS, discernibility, exhaustive, genetic, johnson, one_r
from fingerdesk.methods.roughsets.rules import Intervals

# A row an object; the last letter is the decision.
FLU = "nyh+ ynh+ yyv+ nyn- ynh- nyv+"  # Pawlak: headache, muscle pain, temperature
HIRING = "Bmye+ Blyn- Clyg- Shyn+ Smyn- Shye+ Bhng+ Clne-"  # Komorowski: diploma, experience, French, reference
WEATHER = "shhf- shht- ohhf+ rmhf+ rcnf+ rcnt- ocnt+ smhf- scnf+ rmnf+ smnt+ omht+ ohnf+ rmht-"  # Quinlan


def entries(table):
    rows = np.array([list(map(ord, row)) for row in table.split()], np.int16)
    good = rows[:, -1] == ord("+")
    return discernibility(rows[good, :-1], rows[~good, :-1]).sum(axis=0, dtype=np.int32)


def as_sets(masks):
    return [{place for place in range(9) if mask >> place & 1} for mask in masks]


@pytest.mark.parametrize(
    ("table", "reducts"), [(FLU, [{0, 2}, {1, 2}]), (HIRING, [{0, 1}, {1, 3}]), (WEATHER, [{0, 1, 3}, {0, 2, 3}])]
)
def test_textbook_tables_give_their_known_reducts(table, reducts):
    assert as_sets(exhaustive(entries(table))) == as_sets(genetic(entries(table))) == reducts
    assert as_sets(johnson(entries(table)))[0] in reducts


def test_1r_ranks_the_weathers_outlook_first():
    assert as_sets(one_r(entries(WEATHER)))[0] == {0}
    assert len(one_r(entries(WEATHER))) == 4


@given(st.lists(st.integers(0, 63), min_size=1, max_size=12))
def test_reducts_are_exactly_the_minimal_sets_that_discern(differences):
    counts = np.bincount(differences, minlength=64).astype(np.int32)
    discerning = {mask for mask in range(64) if all(mask & entry for entry in differences if entry)}
    minimal = discerning - {
        larger for smaller, larger in combinations(sorted(discerning), 2) if smaller & larger == smaller
    }
    assert set(exhaustive(counts)) == minimal
    assert set() < set(johnson(counts)) <= minimal
    assert set() < set(genetic(counts)) <= minimal


def test_a_value_becomes_the_midpoint_of_one_of_nine_intervals():
    intervals = Intervals.spanning(np.array([2.0]), np.array([20.0]), 9)
    assert intervals.midpoints(np.array([2, 3.9, 4.1, 20])) == pytest.approx([3, 3, 5, 19])
    assert intervals.numbers(np.array([1.9, 20.1])).tolist() == [-1, 9]


def accuracy(reducer, features, persons):
    templates = [RoughSets.template_of(row) for row in features]
    return voted_right(probe(RoughSets(reducer), templates, persons, first_of_each(persons, 10), 1), persons, 1)


@pytest.mark.parametrize("reducer", REDUCERS)
def test_random_features_score_at_chance_and_real_differences_do_not(reducer):
    rng, persons = np.random.default_rng(0), np.arange(10).repeat(50)
    noise = rng.random((500, 9))
    assert accuracy(reducer, noise, persons) < 15  # chance is 10; with the label leak, 100
    assert accuracy(reducer, noise + 10 * rng.random((10, 9))[persons], persons) > 70
