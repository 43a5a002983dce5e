import numpy as np
import pytest

from fingerdesk import FingerdeskError, Sample
from fingerdesk.evaluation.comparison import Comparison, as_template, corrected, placed
from fingerdesk.methods.moments.explaining import moved
from tests.support import sample


def test_the_alignment_undoes_a_known_turn():
    first = sample(2)
    second = Sample.of_analysis(moved(first.analysis, 30, 10 + 5j))
    frame = Comparison.of(first, second).alignment
    assert np.angle(frame.step, deg=True) == pytest.approx(-30, abs=1)
    assert frame.on_print(second.analysis.core) == pytest.approx(first.analysis.core, abs=3)


@pytest.mark.parametrize(
    "as_read", [lambda one: one, lambda one: Sample.of(as_template(one))], ids=["image", "template"]
)
def test_the_score_follows_corrections_which_leave_the_original_alone(as_read):
    first, second = as_read(sample(2)), sample(2, 1)
    before, kept = Comparison.of(first, second), first.minutiae.copy()
    removed = before.pairs[:15, 0]
    fewer = corrected(first, removed)
    restored = corrected(fewer, added=first.minutiae[removed])
    assert Comparison.of(fewer, second).score < before.score - 5
    assert Comparison.of(restored, second).score == pytest.approx(before.score, abs=0.5)
    assert (first.minutiae == kept).all()


def test_corrections_that_the_matcher_could_not_take_are_refused():
    first = sample(2)
    for code, removed, added in (
        ("too-few-minutiae", range(1, len(first.minutiae)), None),
        ("too-many-minutiae", (), placed(50 + 50j, 0, False).repeat(128)),
        ("outside-print", (), placed(-5 + 50j, 0, False)),
    ):
        with pytest.raises(FingerdeskError) as refused:
            corrected(first, removed, added)
        assert refused.value.code == code
