"""Generated fingers for the demo and the tests. No error rate is ever claimed from them."""

from fingerdesk.synthetic.finger import SyntheticFinger, grow_finger
from fingerdesk.synthetic.impression import press

__all__ = ["SyntheticFinger", "grow_finger", "press"]
