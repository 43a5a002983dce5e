"""The queue at the Identify tab: what one touch leaves for the next."""

from fingerdesk.desk.events.admitting import Purpose
from fingerdesk.desk.identification.visits import identify, verify
from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.methods.sample import Sample
from fingerdesk.model.events import Event
from fingerdesk.model.verdict import Verdict


class IdentificationSession:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._doubt: Verdict | None = None
        self._program = ""  # that asked for the last touch, if one did
        self._last: tuple[Sample, Verdict] | None = None  # at an event

    def touch(self, sample: Sample, k: int, claim: str = "", event: Event | None = None, program: str = "") -> Verdict:
        """A doubtful finger waits for the very next touch, and for no longer than `SECOND_FINGER_WAIT`.

        A `program` that asks is given no help from a finger that was not taken for it.
        Searching again for the touch that was just admitted does not make it a repeat.
        """
        doubt, self._doubt, purpose = self._doubt, None, Purpose(event=event)
        if program not in ("", self._program):
            doubt = None
        self._program = program
        last, verdict = self._last or (None, None)
        same = last is sample and verdict and verdict.ruling and event and verdict.ruling.event.key == event.key
        earlier = [verdict] if same and verdict else []
        if claim.strip():
            verdict = verify(self._ledger, sample, claim, doubt, earlier, purpose)
        else:
            verdict = identify(self._ledger, sample, k, doubt, earlier, purpose)
        self._doubt, self._last = verdict, (sample, verdict)
        return verdict

    def forget(self) -> None:
        """The person at the desk may have gone, or their visit been voided."""
        self._doubt = self._last = None
