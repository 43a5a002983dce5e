"""Everyone at one moment, with the registry's definitions, for listing and searching."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from functools import cached_property
from itertools import compress
from operator import attrgetter

from fingerdesk.model.concerns import Concern, concerns
from fingerdesk.model.definitions import Definitions
from fingerdesk.model.fields import Where, comparable, in_order, selector
from fingerdesk.model.records import Person
from fingerdesk.model.text import fold, fold_id

_ID = attrgetter("id")


class Directory:
    def __init__(
        self, people: Iterable[Person] = (), held: Iterable[Person] = (), definitions: Definitions | None = None
    ) -> None:
        self.people, self.held, self.definitions = sorted(people, key=_ID), list(held), definitions or Definitions()
        self.by_key = {person.key: person for person in (*self.people, *self.held)}
        self._folded = list(map(_searchable, self.people))
        self._doubted = [person for person in self.people if person.flags or person.conflicts or person.poor_fingers]

    def with_changes(self, keys: Collection[int], other: "Directory") -> "Directory":
        """Without the people of these keys, and with the other's people and definitions. Nobody else is read again."""
        new = copy(other)
        new.people, new._folded, new.by_key = self.people.copy(), self._folded.copy(), self.by_key.copy()
        for key in keys:
            if (person := new.by_key.pop(key, None)) and not person.held_by:
                place = bisect_left(new.people, person.id, key=_ID)
                del new.people[place], new._folded[place]
        for person, folded in zip(other.people, other._folded, strict=True):
            new.people.insert(place := bisect_left(new.people, person.id, key=_ID), person)
            new._folded.insert(place, folded)
        new.by_key |= other.by_key
        new.held = [person for person in self.held if person.key not in keys] + other.held
        new._doubted = [person for person in self._doubted if person.key not in keys] + other._doubted
        return new

    @cached_property
    def by_id(self) -> dict[str, Person]:
        return {person.id: person for person in self.people}

    def with_like_id(self, person_id: str) -> Person | None:
        folded = fold_id(person_id)
        likely = self.search(max(re.findall(r"[^\W0]+", folded), key=len, default=""))
        return next((person for person in likely if fold_id(person.id) == folded), None)

    def search(self, text: str, among: Sequence[Person] | None = None) -> Sequence[Person]:
        """Those whose name, ID and fields hold every word of `text`, whatever its case and accents."""
        if not (words := fold(text).split()):
            return self.people if among is None else among
        found, folded = self.people, self._folded
        for word in words:
            holding = [word in one for one in folded]
            found, folded = list(compress(found, holding)), list(compress(folded, holding))
        if among is None:
            return found
        keys = {one.key for one in (*found, *(p for p in self.held if all(word in _searchable(p) for word in words)))}
        return [person for person in among if person.key in keys]

    def matching(self, where: Where, among: Sequence[Person]) -> Sequence[Person]:
        selects = selector(where)
        return [person for person in among if selects(person.fields)] if where else among

    def values(self, field: str) -> list[str]:
        """Those that people have, in order, each in one of its spellings."""
        given = {person.fields.get(field, "") for person in self.people}
        return sorted({comparable(value): value for value in sorted(given, reverse=True)}.values(), key=in_order)

    @cached_property
    def to_review(self) -> list[Person]:
        """The flagged, those with something to look at, and the held, in order of ID."""
        return sorted([*self._doubted, *self.held], key=_ID)

    def concerns(self, person: Person) -> list[Concern]:
        return concerns(person, self.by_key)


def in_order_of(field: str, people: Sequence[Person]) -> list[Person]:
    places = {
        value: place for place, value in enumerate(sorted({p.fields.get(field, "") for p in people}, key=in_order))
    }
    return sorted(people, key=lambda person: places[person.fields.get(field, "")])


def _searchable(person: Person) -> str:
    if not person.joined and not person.fields:
        return fold(person.label)
    joined = (f"{other.name} {other.id}" for other in person.joined)
    return fold(" ".join([person.label, *joined, *person.fields.values()]))
