"""Finding people by name or ID."""

from collections.abc import Sequence

from fingerdesk.desk.text import fold
from fingerdesk.registry.records import Person


def search(people: Sequence[Person], text: str) -> Sequence[Person]:
    """Those whose name and ID hold every word of `text`, whatever its case and accents."""
    for word in fold(text).split():
        people = [person for person in people if word in fold(person.label)]
    return people
