"""The k nearest persons, with their votes and scores."""

from PySide6.QtCore import Qt

from fingerdesk.desk.verdict import NOBODY, Poll
from fingerdesk.gui.tables import BarDelegate, Table
from fingerdesk.gui.words import person_name, tr
from fingerdesk.methods.vote import DEFAULT_K


class PollTable(Table):
    def __init__(self, name: str) -> None:
        columns = {
            tr("Person"): lambda nominee: person_name(nominee.person),
            tr("Votes"): lambda nominee: nominee.votes,
            tr("Score"): lambda nominee: f"{nominee.score:.1f}",
        }
        super().__init__(name, columns, [0, 12, 6], tr("The nearest persons appear here."))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # the ID stays in sight after a long name
        self._bars = BarDelegate(self)
        self.setItemDelegateForColumn(1, self._bars)
        self.show_poll(NOBODY, DEFAULT_K)

    def show_poll(self, poll: Poll, k: int) -> None:
        self._bars.full = max(k, sum(nominee.votes for nominee in poll.candidates))
        self.set_rows(poll.candidates)
        self.fit_rows(min(max(k, 3), 7))
