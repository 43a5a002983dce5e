import numpy as np
import pytest

from fingerdesk.evaluation.accuracy import evaluate
from fingerdesk.evaluation.rates import ErrorCurve
from fingerdesk.methods import MATCHER
from tests.support import save_folder


def test_rates_of_two_normal_distributions_are_the_textbooks():
    rng = np.random.default_rng(0)
    curve = ErrorCurve.of(rng.normal(2, 1, 100_000), rng.normal(0, 1, 100_000))
    assert curve.equal_error_rate == pytest.approx(0.1587, abs=0.004)
    assert curve.misses_at(1e-3) == pytest.approx(0.8622, abs=0.02)


def test_scores_that_tie_are_not_counted_as_separated():
    curve = ErrorCurve.of(np.ones(5), np.ones(5))
    assert (curve.equal_error_rate, curve.misses_at(1e-3)) == (0.5, 1)


def test_an_unusable_image_counts_as_a_miss(tmp_path):
    save_folder(tmp_path, range(4), 3)
    assert evaluate(tmp_path, MATCHER, 2).figures == {"eer": 0, "fmr1000": 0, "rank1": 100, "vote": 100}
    (tmp_path / "100_3.png").write_bytes(b"")
    found = evaluate(tmp_path, MATCHER, 2)
    assert (found.figures["fmr1000"], found.figures["rank1"]) == (pytest.approx(100 * 2 / 12), 75)
    assert [(mistake.kind, found.name(mistake.first)) for mistake in found.mistakes()] == [("unusable", "100_3.png")]
