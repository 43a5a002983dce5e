"""What deriving people needs to know besides their histories."""

from collections.abc import Collection
from typing import Protocol

from fingerdesk.model.history.erasures import Erasures
from fingerdesk.model.records import Impression


class Facts(Protocol):
    @property
    def erasures(self) -> Erasures: ...

    def match(self, ours: Collection[Impression], theirs: Collection[Impression]) -> bool:
        """Whether the two have a finger in common, by the matcher alone."""

    def agree(self, ours: Collection[Impression], theirs: Collection[Impression]) -> bool:
        """The same where both were given as one finger, for which less is enough."""

    def was_visited(self, record: int) -> bool: ...

    def removed_since(self, record: int, impression: int) -> str: ...
