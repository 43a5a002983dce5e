"""Everyone at one moment, for listing and searching."""

from collections import defaultdict
from collections.abc import Sequence

from fingerdesk.model.records import Doubt, Person
from fingerdesk.model.text import fold


class Directory:
    def __init__(self, people: Sequence[Person] = (), earlier: "Directory | None" = None) -> None:
        """Those unchanged since `earlier` are not indexed again."""
        self.people = people
        self.by_key = {person.key: person for person in people}
        self.by_key |= {alias: person for person in people if person.aliases for alias in person.aliases}
        known, folded = (earlier.by_key, earlier._folded) if earlier else ({}, {})
        self._folded: dict[int, str] = {
            p.key: folded[p.key] if known.get(p.key) is p else fold(p.label) for p in people
        }
        self._doubts: dict[int, list[tuple[Person, Doubt]]] = defaultdict(list)
        for person in (person for person in people if person.doubts):
            for doubt in person.doubts:
                if not doubt.kept_apart and (other := self.by_key.get(doubt.other, person)) is not person:
                    self._doubts[person.key].append((other, doubt))
                    self._doubts[other.key].append((person, doubt))

    def search(self, text: str, among: Sequence[Person] | None = None) -> Sequence[Person]:
        """Those whose name and ID hold every word of `text`, whatever its case and accents."""
        found = self.people if among is None else among
        for word in fold(text).split():
            if found is self.people:
                found = [person for person, words in zip(found, self._folded.values(), strict=True) if word in words]
            else:
                found = [person for person in found if word in self._folded[person.key]]
        return found

    def doubts(self, person: Person) -> list[tuple[Person, Doubt]]:
        """The other records that may be this person, and that nobody has looked at yet."""
        return self._doubts.get(person.key, [])

    @property
    def flagged(self) -> list[Person]:
        return sorted((self.by_key[key] for key in self._doubts), key=lambda person: person.id)
