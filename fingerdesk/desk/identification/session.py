"""The queue at the Identify tab: what one touch leaves for the next."""

from fingerdesk.desk.identification.visits import identify, verify
from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.methods.sample import Sample
from fingerdesk.model.verdict import Verdict


class IdentificationSession:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._doubt: Verdict | None = None

    def touch(self, sample: Sample, k: int, claim: str = "") -> Verdict:
        """A doubtful finger waits for the very next touch, and for no longer than `SECOND_FINGER_WAIT`."""
        doubt, self._doubt = self._doubt, None
        if claim.strip():
            return verify(self._ledger, sample, claim)
        self._doubt = verdict = identify(self._ledger, sample, k, doubt)
        return verdict

    def forget(self) -> None:
        """The person at the desk may have gone."""
        self._doubt = None
