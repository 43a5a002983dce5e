import numpy as np

from fingerdesk.model.prints import Pattern
from fingerdesk.synthetic.finger import grow_finger
from fingerdesk.synthetic.impression import press
from tests.support import sample


def test_a_seed_gives_the_same_finger_and_each_touch_differs():
    first, again = grow_finger.__wrapped__(3), grow_finger.__wrapped__(3)
    assert np.array_equal(press(first, 0).pixels, press(again, 0).pixels)
    assert np.abs(press(first, 0).pixels.astype(int) - press(first, 1).pixels).mean() > 20


def test_five_seeds_give_five_patterns_with_a_real_fingers_number_of_minutiae():
    assert {grow_finger(seed).pattern for seed in range(5)} == set(Pattern)
    assert all(20 < len(sample(seed).analysis.minutiae) < 90 for seed in range(5))
