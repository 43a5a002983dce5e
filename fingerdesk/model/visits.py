"""Visits. They are only ever added to, so desks merge them by union: a void is an entry of its own."""

from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from fingerdesk.language import tr
from fingerdesk.model.records import key_name


class How(StrEnum):
    IDENTIFIED = "identified"
    VERIFIED = "verified"
    CHECKED_IN = "checked-in"
    NOT_VERIFIED = "not-verified"  # someone claimed to be them, at an event, with another finger
    VOIDED = "voided"  # another entry


class Admission(StrEnum):
    ADMITTED = "admitted"
    REPEAT = "repeat"
    NOT_ELIGIBLE = "not-eligible"

    @property
    def words(self) -> str:
        words = tr("admitted"), tr("repeat"), tr("not eligible")
        return words[list(Admission).index(self)]


class Visit(NamedTuple):
    key: int
    record: int
    time: str
    operator: str
    how: str  # a `How`
    digest: str = ""  # of the print; the same image twice in a day is one visit
    reason: str = ""  # for a check-in or a void
    day: str = ""  # by the clock of the desk, in ISO form; a void has its visit's
    desk: str = ""
    event: str = ""  # its key
    refusal: str = ""  # the `Admission` that the event's rule gave, unless that was to admit; or `How.NOT_VERIFIED`
    override: str = ""  # the operator's reason for admitting them all the same
    voids: int = 0  # the key of the entry that this takes back

    @property
    def name(self) -> str:
        return key_name(self.key)

    @property
    def is_turned_away(self) -> bool:
        return bool(self.refusal and not self.override)

    @property
    def admission(self) -> Admission | None:
        if not self.event or self.how == How.NOT_VERIFIED:
            return None
        return Admission(self.refusal) if self.is_turned_away else Admission.ADMITTED

    @property
    def words(self) -> str:
        if self.override:
            return tr("admitted by override: {0}").format(self.override)
        if self.how == How.NOT_VERIFIED:
            return tr("their ID was claimed with a finger that is not theirs")
        if self.refusal:
            return tr("turned away: {0}").format(Admission(self.refusal).words)
        if self.how == How.CHECKED_IN:
            return tr("checked in: {0}").format(self.reason)
        return tr("verified") if self.how == How.VERIFIED else tr("identified")


def standing(entries: list[Visit]) -> list[Visit]:
    """The visits, and the attempts that were turned away, which have not been voided."""
    voided = {entry.voids for entry in entries}
    return [entry for entry in entries if not entry.voids and entry.key not in voided]


def counted(entries: list[Visit]) -> list[Visit]:
    return [entry for entry in standing(entries) if not entry.refusal or entry.override]


def last_visit(visits: Iterable[Visit]) -> Visit | None:
    """One from a desk whose clock runs ahead does not hide today's."""
    today = str(date.today())
    return max(visits, key=lambda visit: (visit.day <= today, visit.time), default=None)
