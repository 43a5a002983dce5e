"""Four ways to choose the attributes that a rule tests.

A set of attributes is a bit mask. Each reducer is given `entries`: for every set, how many pairs of objects with
different decisions differ in just those attributes. A reduct meets every such set, and no smaller set does.
Pairs that differ in nothing cannot be told apart, and are ignored. Each reducer returns an array of masks.
"""

from collections.abc import Callable

import numpy as np

from fingerdesk.compiling import compiled
from fingerdesk.model.prints import Array

POPULATION, GENERATIONS = 12, 8
MUTATION = 0.15  # the chance for each attribute


@compiled
def discernibility(objects: Array, others: Array) -> Array:
    """`entries` for each of `objects` against all `others`; both have a row an object and a column an attribute."""
    entries = np.zeros((len(objects), 1 << objects.shape[1]), np.int32)
    columns = others.T.copy()
    for i in range(len(objects)):
        masks = np.zeros(len(others), np.int16)
        for attribute in range(objects.shape[1]):
            own, column, bit = objects[i, attribute], columns[attribute], np.int16(1 << attribute)
            for j in range(len(others)):
                masks[j] |= bit if column[j] != own else np.int16(0)
        for mask in masks:
            entries[i, mask] += 1
    return entries


@compiled
def _confused(entries: Array) -> Array:
    """For every set of attributes, how many pairs it fails to tell apart."""
    within = entries.copy()
    within[0], bit = 0, 1
    while bit < len(within):
        for start in range(0, len(within), 2 * bit):
            for mask in range(start, start + bit):
                within[mask + bit] += within[mask]
        bit *= 2
    return within[::-1]  # those whose differences all lie outside the set


@compiled
def _attributes(entries: Array) -> Array:
    return 1 << np.arange(round(np.log2(len(entries))))


@compiled
def exhaustive(entries: Array) -> Array:
    """Every reduct."""
    confused, bits = _confused(entries), _attributes(entries)
    minimal = confused == 0
    for mask in np.flatnonzero(minimal):
        for bit in bits:
            if mask & bit and confused[mask ^ bit] == 0:
                minimal[mask] = False
                break
    return np.flatnonzero(minimal)


@compiled
def _pruned(mask: int, confused: Array, bits: Array, first: int) -> int:
    for place in range(len(bits)):
        smaller = mask & ~bits[(first + place) % len(bits)]
        if confused[smaller] == 0:
            mask = smaller
    return mask


@compiled
def johnson(entries: Array) -> Array:
    """One reduct, by always adding the attribute that tells most of the remaining pairs apart."""
    confused, bits, mask = _confused(entries), _attributes(entries), 0
    while confused[mask]:
        mask |= bits[confused[mask | bits].argmin()]
    return np.array([_pruned(mask, confused, bits, 0)])


@compiled
def one_r(entries: Array) -> Array:
    """Holte's rules of one attribute each, the most discerning first. They need not tell every pair apart."""
    bits = _attributes(entries)
    return np.asarray(bits[np.argsort(_confused(entries)[bits], kind="mergesort")])


@compiled
def genetic(entries: Array) -> Array:
    """The reducts met by a seeded population that is bred for telling pairs apart with few attributes."""
    confused, bits = _confused(entries), _attributes(entries)
    state = np.array([1], np.int64)
    population = np.array([_random(state, len(entries)) for _ in range(POPULATION - 1)] + [len(entries) - 1])
    found, costs = np.zeros(len(entries), np.bool_), np.empty(POPULATION)
    for _ in range(GENERATIONS):
        for i, mask in enumerate(population):
            if confused[mask] == 0:
                found[_pruned(mask, confused, bits, _random(state, len(bits)))] = True
            costs[i] = len(bits) * min(confused[mask], 1) + confused[mask] / (confused[0] + 1)
            for bit in bits:
                costs[i] += (mask & bit) > 0
        parents = population[np.argsort(costs)[: POPULATION // 2]]
        for i in range(POPULATION):
            crossing = _random(state, len(entries))
            population[i] = parents[i // 2] & crossing | parents[_random(state, len(parents))] & ~crossing
            for bit in bits:
                population[i] ^= bit * (_random(state, 100) < 100 * MUTATION)
    return np.flatnonzero(found)


@compiled
def _random(state: Array, below: int) -> int:
    """Park and Miller's generator; seeding numba's own for every object costs more than the search."""
    state[0] = state[0] * 48271 % 2147483647
    return int((state[0] * below) >> 31)


REDUCERS: dict[str, Callable[[Array], Array]] = {
    "johnson": johnson,
    "1r": one_r,
    "genetic": genetic,
    "exhaustive": exhaustive,
}
