import pytest

from fingerdesk.analysis.advice import advise
from fingerdesk.analysis.coverage import Part, guidance
from tests.support import sample


def test_no_part_is_asked_for_again_before_the_others():
    touches = [sample(1, touch).analysis for touch in range(5)]
    asked = [guidance(touches[:count]) for count in range(6)]
    assert (asked[0], set(asked[1:5]), bool(asked[5])) == ("", set(map(str, Part)), True)


@pytest.mark.parametrize("how", [{"shift": 160}, {"shift": -190j}, {"pressure": 0.3}])
def test_advice_on_placing_the_finger_is_repeated_and_not_contradicted(how):
    last = sample(1, 1, **how).analysis
    assert guidance([sample(1).analysis, last]) == f"Lift it, and put it down again. {advise(last)}"
