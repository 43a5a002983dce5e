"""From the default matcher's scores to a decision that the desk may act on."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from fingerdesk.methods.minutiae.scale import REVIEW_MARGIN, in_words
from fingerdesk.methods.sample import Sample
from fingerdesk.model.records import Person, Visit


class Decision(StrEnum):
    MATCH = "match"
    REVIEW = "review"
    NO_MATCH = "no-match"
    UNUSABLE = "unusable"


@dataclass(frozen=True)
class Candidate:
    """One of the persons nearest to a print."""

    person: Person
    impression: int  # the key of their nearest
    score: float
    votes: int


@dataclass(frozen=True)
class CandidateList:
    """What one method makes of a print."""

    candidates: list[Candidate]  # best first
    voted: Person | None


NOBODY = CandidateList([], None)


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    person: Person | None  # only with a match
    reason: str
    poll: CandidateList  # the default matcher's
    sample: Sample | None = None
    finalists: tuple[Person, ...] = ()  # in a review: those whom another finger may settle between
    last_visit: Visit | None = None  # in a match: their latest before this one

    @classmethod
    def unusable(cls, reason: str) -> "Verdict":
        return cls(Decision.UNUSABLE, None, reason, NOBODY)


def decide(scores: Sequence[float], threshold: float) -> tuple[Decision, str]:
    """`scores` are the best few persons', best first."""
    above = sum(score >= threshold for score in scores)
    if above == 1:
        return Decision.MATCH, f"Matches this person and nobody else. Chance likeness: {in_words(scores[0])}."
    if above:
        return Decision.REVIEW, "The print matches more than one person. Try another finger, or choose."
    if scores and scores[0] >= threshold - REVIEW_MARGIN:
        return (
            Decision.REVIEW,
            "The print is close to someone's, but not close enough. Try another finger.",
        )
    return Decision.NO_MATCH, "Not enrolled: the print matches nobody in the registry."


def decide_claim(score: float, threshold: float) -> tuple[Decision, str]:
    if score >= threshold:
        return Decision.MATCH, f"Matches the person claimed. Chance likeness: {in_words(score)}."
    if score >= threshold - REVIEW_MARGIN:
        return (
            Decision.REVIEW,
            "The print is close to this person's, but not close enough. Try again, or try another finger.",
        )
    return Decision.NO_MATCH, "The print matches none of this person's enrolled fingers."
