"""What became of each row and file."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from fingerdesk.language import tr


class Outcome(StrEnum):
    ENROLLED = "enrolled"
    UNCHANGED = "unchanged"  # the registry already held it
    REFUSED = "refused"
    SKIPPED = "skipped"  # a part of a record that is no finger
    UPDATED = "updated"  # a roster corrected the record


@dataclass(frozen=True)
class ImportLine:
    source: str
    person: str
    outcome: Outcome
    reason: str = ""
    code: str = ""  # of a refusal


def summary(outcomes: Iterable[Outcome]) -> str:
    counts = Counter(outcomes)
    always = tr("{0} enrolled, {1} already there, {2} refused.").format(*(counts[outcome] for outcome in Outcome))
    rare = {Outcome.UPDATED: tr("{0} corrected."), Outcome.SKIPPED: tr("{0} skipped.")}
    return " ".join([always, *(words.format(counts[outcome]) for outcome, words in rare.items() if counts[outcome])])


def changed_anything(outcomes: Iterable[Outcome]) -> bool:
    return not {Outcome.ENROLLED, Outcome.UPDATED}.isdisjoint(outcomes)
