"""The k-nearest-neighbour vote that every method shares."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from fingerdesk.model.prints import Array

DEFAULT_K = 3  # the best in Lafta and Abbas's trials
SORTED_FIRST = 1000  # scores; the rest are seldom needed


@dataclass(frozen=True)
class Ranked:
    person: int
    impression: int  # their nearest
    score: float  # that impression's; higher is more alike
    votes: int


@dataclass(frozen=True)
class Ranking:
    candidates: list[Ranked]  # the k nearest persons, best first
    voted: int | None  # the person with the most votes; None if nobody has one
    voters: tuple[int, ...] | None = None  # whom each neighbour voted for, nearest first; None where rules vote

    def voted_at(self, k: int) -> int | None:
        """Who would have won with a smaller k."""
        if self.voters is None:
            return self.voted
        return max(self.voters[:k], key=self.voters[:k].count, default=None)

    def narrowed(self, k: int) -> "Ranking":
        """As a vote of neighbours would have gone with a smaller k."""
        voters = (self.voters or ())[:k]
        return Ranking(
            [replace(c, votes=voters.count(c.person)) for c in self.candidates[:k]], self.voted_at(k), voters
        )


def _best_first(scores: Array) -> Iterator[int]:
    """The rows, ties in their own order."""
    least = np.partition(scores, -SORTED_FIRST)[-SORTED_FIRST] if len(scores) > SORTED_FIRST else -np.inf
    for part in (best := scores >= least), ~best:
        rows = np.flatnonzero(part)
        yield from rows[np.argsort(-scores[rows], kind="stable")]


def vote(impressions: Array, persons: Array, scores: Array, k: int, least_score: float = -np.inf) -> Ranking:
    """The k nearest impressions each vote for their person, if they reach `least_score`."""
    nearest = np.fromiter(islice(_best_first(scores), k), int)
    voters = tuple(persons[nearest[scores[nearest] >= least_score]].tolist())
    return replace(tally(impressions, persons, scores, k, Counter(voters)), voters=voters)


def tally(impressions: Array, persons: Array, scores: Array, k: int, votes: Mapping[int, int]) -> Ranking:
    """List the k nearest persons, voted for or not. A tie of votes goes to the nearest."""
    candidates: dict[int, Ranked] = {}
    for row in _best_first(scores):
        if len(candidates) == k:
            break
        if (person := int(persons[row])) not in candidates:
            candidates[person] = Ranked(person, int(impressions[row]), float(scores[row]), votes.get(person, 0))
    winner = max(candidates.values(), key=lambda candidate: candidate.votes, default=None)
    return Ranking(list(candidates.values()), winner.person if winner and winner.votes else None)
