"""Leng and Shamsuddin's discretization, and decision rules that never see a probe's label.

Intervals belong to a person, and a probe's person is unknown. So each person is a hypothesis: everything is cut by
that person's intervals, which come from their enrolled samples alone, and only that person's rules are tried.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from fingerdesk.methods.masked import evenly
from fingerdesk.methods.roughsets.reducers import discernibility
from fingerdesk.model.prints import Array

MOST_OTHERS = 600  # samples of other persons that a rule must exclude


@dataclass(frozen=True)
class Intervals:
    """The range of all one person's values, cut into as many equal parts as there are features."""

    lowest: Array  # may hold one value for each of many persons
    width: Array
    count: int

    @classmethod
    def spanning(cls, lowest: Array, highest: Array, count: int) -> "Intervals":
        return cls(lowest, np.maximum(highest - lowest, 1e-6) * (1 + 1e-9) / count, count)

    def of(self, rows: Array | int) -> "Intervals":
        return Intervals(self.lowest[rows], self.width[rows], self.count)

    def numbers(self, values: Array) -> Array:
        """Each value's interval. Equal intervals go on past both ends, so an outlier meets none of the person's."""
        return np.asarray(np.clip(np.floor((values - self.lowest) / self.width), -1, self.count), np.int16)

    def midpoints(self, values: Array) -> Array:
        return np.asarray(self.lowest + (self.numbers(values) + 0.5) * self.width)


@dataclass
class RuleBook:
    """A rule is one enrolled sample's intervals on a reduct's attributes. Rules are induced when first needed."""

    samples: Array
    persons: Array
    intervals: Intervals  # a row for each sample: its person's
    reducer: Callable[[Array], Array]
    _reducts: dict[int, Array] = field(default_factory=dict)

    @classmethod
    def fit(cls, samples: Array, persons: Array, reducer: Callable[[Array], Array], discretized: bool) -> "RuleBook":
        """Without discretization, values are compared to the nearest whole number."""
        _, owner = np.unique(persons, return_inverse=True)
        lowest, highest = np.full(owner.max() + 1, np.inf), np.full(owner.max() + 1, -np.inf)
        np.minimum.at(lowest, owner, samples.min(axis=1))
        np.maximum.at(highest, owner, samples.max(axis=1))
        intervals = Intervals.spanning(lowest[owner, None], highest[owner, None], samples.shape[1])
        whole_numbers = Intervals(np.full((len(samples), 1), -0.5), np.ones((len(samples), 1)), 30_000)
        return cls(samples, persons, intervals if discretized else whole_numbers, reducer)

    def agreement(self, probe: Array) -> Array:
        """For each sample, the attributes on which the probe falls in the same interval, as a mask."""
        same = self.intervals.numbers(probe) == self.intervals.numbers(self.samples)
        return np.asarray(same @ (1 << np.arange(len(probe))))

    def fired(self, row: int, agreement: int) -> Array:
        """The reducts of one sample's rules that a probe with this agreement satisfies."""
        if row not in self._reducts:
            rows, cut = evenly(len(self.samples), MOST_OTHERS), self.intervals.of(row)
            others = self.samples[rows[self.persons[rows] != self.persons[row]]]
            reducts = self.reducer(discernibility(cut.numbers(self.samples[row])[None], cut.numbers(others))[0])
            self._reducts[row] = reducts
        return np.asarray(self._reducts[row][self._reducts[row] & ~agreement == 0])
