"""Everyone at one moment, with the registry's definitions, for listing and searching."""

import re
from collections.abc import Sequence
from functools import cached_property

from fingerdesk.model.concerns import Concern, concerns
from fingerdesk.model.definitions import Definitions
from fingerdesk.model.fields import Where, comparable, in_order, selector
from fingerdesk.model.records import Person
from fingerdesk.model.text import fold, fold_id


class Directory:
    def __init__(
        self,
        people: Sequence[Person] = (),
        held: Sequence[Person] = (),
        definitions: Definitions | None = None,
        earlier: "Directory | None" = None,
    ) -> None:
        """`people` are in order of ID. Those unchanged since `earlier` are not indexed again."""
        self.people, self.held, self.definitions = people, held, definitions or Definitions()
        self.by_key = {person.key: person for person in (*people, *held)}
        known, folded = (earlier.by_key, earlier._folded) if earlier else ({}, {})
        self._folded: dict[int, str] = {
            key: folded[key] if known.get(key) is person else fold(_searchable(person))
            for key, person in self.by_key.items()
        }

    @cached_property
    def by_id(self) -> dict[str, Person]:
        return {person.id: person for person in self.people}

    def with_like_id(self, person_id: str) -> Person | None:
        folded = fold_id(person_id)
        likely = self.search(max(re.findall(r"[^\W0]+", folded), key=len, default=""))
        return next((person for person in likely if fold_id(person.id) == folded), None)

    def search(self, text: str, among: Sequence[Person] | None = None) -> Sequence[Person]:
        """Those whose name, ID and fields hold every word of `text`, whatever its case and accents."""
        found = self.people if among is None else among
        for word in fold(text).split():
            if found is self.people:
                found = [person for person, words in zip(found, self._folded.values(), strict=False) if word in words]
            else:
                found = [person for person in found if word in self._folded.get(person.key, "")]
        return found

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
        return sorted([*(p for p in self.people if p.flags or p.conflicts), *self.held], key=lambda person: person.id)

    def concerns(self, person: Person) -> list[Concern]:
        return concerns(person, self.by_key)


def in_order_of(field: str, people: Sequence[Person]) -> list[Person]:
    places = {
        value: place for place, value in enumerate(sorted({p.fields.get(field, "") for p in people}, key=in_order))
    }
    return sorted(people, key=lambda person: places[person.fields.get(field, "")])


def _searchable(person: Person) -> str:
    if not person.joined and not person.fields:
        return person.label
    return " ".join([person.label, *(f"{other.name} {other.id}" for other in person.joined), *person.fields.values()])
