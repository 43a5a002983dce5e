"""What a program with a token may do, and how much it is told."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Unpack

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.enrollment.enrolling import EnrollmentOptions
from fingerdesk.desk.events.admitting import PurposeOptions
from fingerdesk.desk.exchange.fingers import read_probe, read_to_enroll
from fingerdesk.desk.programs.receipts import Replay, Ticket, once, replayed
from fingerdesk.desk.records.editing import Edits
from fingerdesk.desk.replies import Reply, enrollment_reply, identification_reply, person_reply, verification_reply
from fingerdesk.files.contents import ReadOptions, Upload
from fingerdesk.files.positions import Slap
from fingerdesk.language import tr
from fingerdesk.methods.sample import Refusal
from fingerdesk.model.concerns import concerns
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger
from fingerdesk.model.programs import Token
from fingerdesk.model.records import Person
from fingerdesk.model.verdict import Verdict


class Caller:
    """One request's. With a ticket, it is done at most once."""

    def __init__(self, desk: Desk, token: Token, secret: str, ticket: Ticket | None = None) -> None:
        self.desk, self.token, self.ticket, self._secret = desk, token, ticket, secret

    def identify(self, file: Upload, dpi: float | None, claim: str | None, **purpose: Unpack[PurposeOptions]) -> Reply:
        """With a claim to an ID, it verifies."""

        def work() -> Reply:
            if isinstance(probe, Refusal):
                verdict = Verdict.unusable(probe.code, probe.reason)
            elif claim is None:
                verdict = self.desk.identify(probe, **purpose)
            else:
                verdict = self.desk.verify(probe, claim, **purpose)
            return self.reply_to(verdict, claim)

        probe = read_probe(file, ReadOptions(dpi))
        return self._do(work)

    def enroll(
        self,
        person_id: str,
        name: str,
        files: Sequence[tuple[Upload, Finger | Slap]],
        dpi: float | None,
        absent: Sequence[Finger],
        **options: Unpack[EnrollmentOptions],
    ) -> Reply:
        def work() -> Reply:
            enrollment = self.desk.enroll(person_id, name, readings.usable(), **options)
            return enrollment_reply(enrollment, readings.refused + enrollment.refused)

        self.require_enrolling()
        if files and not options.get("consent"):
            raise FingerdeskError("consent-needed", tr("Prints need consent: the wording that the person agreed to."))
        readings = read_to_enroll(files, ReadOptions(dpi), absent)
        return self._do(work)

    def person(self, person_id: str) -> Reply:
        self.require_enrolling()
        with self.acting():
            return self._described(self.desk.person(person_id))

    def edit(self, person_id: str, **edits: Unpack[Edits]) -> Reply:
        self.require_enrolling()
        return self._do(lambda: self._described(self.desk.edit(person_id, **edits)))

    def earlier_reply(self) -> Replay | None:
        """Raises if the token has been revoked."""
        with self.acting():
            return replayed(self.desk.ledger, self.ticket)

    def require_enrolling(self) -> None:
        if not self.token.may_enroll:
            words = tr("This token may only identify. An administrator can make one that also enrolls.")
            raise FingerdeskError("not-allowed", words)

    @contextmanager
    def acting(self) -> Iterator[None]:
        """The program's turn at the desk, under its name, if its token has outlasted the wait."""
        with self.desk.ledger.turn, self.desk.ledger.session.acting_for(self.token.name):
            self.desk.programs.access().token(self._secret)
            yield

    def _do(self, work: Callable[[], Reply]) -> Reply:
        with self.acting():
            return once(self.desk.ledger, self.ticket, work)

    def _described(self, person: Person) -> Reply:
        ledger = self.desk.ledger
        reply = person_reply(person, ledger.definitions.named(person), concerns(person, ledger.people.by_key))
        return {"person": person, **reply}

    def reply_to(self, verdict: Verdict, claim: str | None) -> Reply:
        """A token that may only identify learns of nobody but the person matched."""
        if claim is None:
            shown = self.desk.definitions().named(verdict.person, only_shown=True) if verdict.person else {}
            reply = identification_reply(None, verdict, verdict.poll, shown)
        else:
            reply = verification_reply(verdict)
        if self.token.may_enroll:
            return reply
        if (earlier := reply.get("earlier")) and earlier["person"] != verdict.person:
            earlier["person"] = None
        if "score" in reply and not verdict.person:  # it would show a forger whether a print is getting closer
            reply["score"] = None
        return {key: value for key, value in reply.items() if key not in ("candidates", "voted")}


def as_told_to(token: Token, error: FingerdeskError) -> FingerdeskError:
    """Likewise. These are the refusals of a claim whose usual words name somebody."""
    nameless = {"no-such-person": tr("Nobody has that ID."), "no-prints": tr("That person has no prints enrolled.")}
    hidden = not token.may_enroll and error.code in nameless
    return FingerdeskError(error.code, nameless[error.code]) if hidden else error
