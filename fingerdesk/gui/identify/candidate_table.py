"""The k nearest persons, with their votes and scores."""

from PySide6.QtCore import Qt

from fingerdesk.gui.widgets.labels import person_name
from fingerdesk.gui.widgets.tables import BarDelegate, Table
from fingerdesk.language import tr
from fingerdesk.methods.vote import DEFAULT_K
from fingerdesk.model.verdict import NOBODY, CandidateList


class CandidateTable(Table):
    def __init__(self, name: str) -> None:
        columns = {
            tr("Person"): lambda candidate: person_name(candidate.person),
            tr("Votes"): lambda candidate: candidate.votes,
            tr("Score"): lambda candidate: f"{candidate.score:.1f}",
        }
        super().__init__(name, columns, [0, 12, 6], tr("The nearest persons appear here."))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # the ID stays in sight after a long name
        self._bars = BarDelegate(self)
        self.setItemDelegateForColumn(1, self._bars)
        self.show_candidates(NOBODY, DEFAULT_K)

    def show_candidates(self, poll: CandidateList, k: int) -> None:
        self._bars.full = max(k, sum(candidate.votes for candidate in poll.candidates))
        self.set_rows(poll.candidates)
        self.fit_rows(min(max(k, 3), 7))
