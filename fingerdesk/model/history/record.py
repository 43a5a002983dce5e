"""One record, as its own history leaves it."""

from typing import Any

from fingerdesk.model.actions import Action
from fingerdesk.model.history.changes import DESTROYED, FILES, Detail, History, Link, Values
from fingerdesk.model.history.timeline import Entry, Timeline, shown
from fingerdesk.model.prints import Finger
from fingerdesk.model.records import Impression, Photo

FINGERS = list(Finger)


def described(impression: Impression) -> Values:
    """As the value of its detail."""
    return dict(zip(Impression._fields[2:], impression[2:], strict=True))


class Record:
    def __init__(self, history: History) -> None:
        self.key, self.history = history.key, history
        self.timeline = timeline = Timeline([history])
        self.links = {
            other: Link(link) for other in timeline.about(Detail.LINK) if (link := self.value(Detail.LINK.of(other)))
        }
        self.prints: dict[int, Impression] = {}  # in the order taken
        self.photos: dict[int, Photo] = {}
        self.files = {key: kind.of(key) for kind in FILES for key in timeline.about(kind)}  # the details of both
        self.removed: set[int] = set()
        self.destroyed: set[int] = set()
        withdrawals = [entry.change for entry in self.withdrawals]
        for key, detail in self.files.items():
            entries = timeline.entries[detail]
            if any(entry.value == DESTROYED for entry in entries) or not all(
                timeline.knew(entries[0].change, withdrawal) for withdrawal in withdrawals
            ):
                self.destroyed.add(key)
            elif not (value := self.value(detail)):
                self.removed.add(key)
            elif detail.startswith(Detail.PHOTO):
                self.photos[key] = Photo(key, self.key, value["digest"])
            else:
                self.prints[key] = Impression(key, self.key, **value | {"finger": FINGERS[value["finger"]]})

    def value(self, detail: str) -> Any:
        return shown(detail, self.timeline.standing(detail))

    @property
    def withdrawals(self) -> list[Entry]:
        """An undo that makes one stand again is not another."""
        return [
            entry for entry in self.timeline.entries.get(Detail.CONSENT, []) if entry.change.what == Action.WITHDRAWN
        ]

    @property
    def stored(self) -> set[int]:
        """The impressions and photos whose images the registry holds."""
        return self.files.keys() - self.destroyed

    @property
    def is_cancelled(self) -> bool:
        """Its enrollment was undone, and no desk has used it since."""
        return any(
            entry.value
            and all(
                change.key == entry.change.key
                or change.what in (Action.DESTROYED, Action.EXPIRED)
                or self.timeline.knew(entry.change, change)
                for change in self.history.changes
            )
            for entry in self.timeline.standing(Detail.CANCELLED)
        )
