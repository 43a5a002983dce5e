"""A program asks the open window to take a finger, and waits. The server's threads and the window's meet here."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from fingerdesk.desk.enrollment.enrolling import Enrollment
from fingerdesk.desk.events.admitting import Purpose, open_event
from fingerdesk.desk.programs.caller import Caller
from fingerdesk.desk.programs.receipts import once
from fingerdesk.desk.records.parts import field_values
from fingerdesk.desk.replies import Reply, enrollment_reply
from fingerdesk.language import tr
from fingerdesk.model.actions import Action
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.events import Event
from fingerdesk.model.records import Person
from fingerdesk.model.text import clean_id, clean_name
from fingerdesk.model.verdict import Verdict

Result = TypeVar("Result")


@dataclass(eq=False)
class DeskRequest:
    caller: Caller
    outcome: Future[Reply | FingerdeskError] = field(default_factory=Future, kw_only=True)

    @property
    def program(self) -> str:
        return self.caller.token.name

    @property
    def is_open(self) -> bool:
        return not self.outcome.done()

    def repeats(self, other: "DeskRequest | None") -> bool:
        return other is not None and self.caller.ticket is not None and self.caller.ticket == other.caller.ticket

    def end(self, outcome: Reply | FingerdeskError) -> None:
        """The first outcome stands."""
        with suppress(InvalidStateError):
            self.outcome.set_result(outcome)

    def cancel(self) -> None:
        self.end(FingerdeskError("cancelled", tr("The request was cancelled.")))

    def _answer(self, act: Callable[[], Result], reply_to: Callable[[Result], Reply]) -> Result:
        """The operator's act, in their own name. It leaves its receipt even if the program has stopped waiting."""

        def work() -> Reply:
            results.append(act())
            return reply_to(results[0])

        results: list[Result] = []
        with (ledger := self.caller.desk.ledger).turn:
            self.end(once(ledger, self.caller.ticket, work))
        if not results:
            raise FingerdeskError("already-answered", tr("{0} has had its answer already.").format(self.program))
        return results[0]


@dataclass(eq=False)
class IdentifyRequest(DeskRequest):
    claimed: Person | None
    event: Event | None

    @classmethod
    def of(cls, caller: Caller, claim: str | None, event: str | None) -> "IdentifyRequest":
        """Raises for what no finger could answer."""
        with caller.acting(), (ledger := caller.desk.ledger).reading():
            request = cls(
                caller, None if claim is None else ledger.find(claim), open_event(ledger, Purpose(event=event))
            )
            if (claimed := request.claimed) and not claimed.impressions:
                raise FingerdeskError("no-prints", tr("{0} has no prints enrolled.").format(claimed.label))
            return request

    @property
    def claim(self) -> str:
        return self.claimed.id if self.claimed else ""

    def answer(self, search: Callable[[], Verdict]) -> Verdict:
        try:
            return self._answer(search, lambda verdict: self.caller.reply_to(verdict, self.claim or None))
        except FingerdeskError as error:
            self.end(error)
            raise


@dataclass(eq=False)
class EnrollRequest(DeskRequest):
    person_id: str
    name: str
    fields: Mapping[str, str]  # by name

    @classmethod
    def of(cls, caller: Caller, person_id: str, name: str, fields: Mapping[str, str]) -> "EnrollRequest":
        """Raises for what could not be saved."""
        caller.require_enrolling()
        with caller.desk.ledger.reading():
            field_values(caller.desk.ledger, fields)
        return cls(caller, clean_id(person_id), clean_name(name), fields)

    def answer(self, save: Callable[[], Enrollment]) -> Enrollment:
        """A refusal is the operator's to put right, so the request stays open."""
        return self._answer(save, lambda enrollment: enrollment_reply(enrollment, enrollment.refused))


class Reception:
    """One request at a time, since a queue could give one program's person to another."""

    def __init__(self, changed: Callable[[], object]) -> None:
        """`changed` is called, on any thread, when a request comes or ends."""
        self._changed, self._lock = changed, threading.Lock()
        self._last: DeskRequest | None = None

    @property
    def request(self) -> DeskRequest | None:
        return last if (last := self._last) and last.is_open else None

    def receive(self, request: DeskRequest) -> None:
        """A repetition takes the place of the request that it repeats, whose connection may be dead."""
        with self._lock, request.caller.acting():
            if (earlier := self.request) and not request.repeats(earlier):
                raise FingerdeskError("desk-busy", tr("The desk is answering another request. Try again shortly."))
            request.caller.desk.ledger.session.log(Action.ASKED)
            self._last = request
        if earlier:
            earlier.cancel()
        request.outcome.add_done_callback(lambda _: self._changed())
        self._changed()

    def withdraw(self, caller: Caller) -> bool:
        """Whether this program had a request to cancel."""
        if (request := self.request) and request.caller.token == caller.token:
            request.cancel()
            return True
        return False
