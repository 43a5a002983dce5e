"""The desk's terms as the operator reads them."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from functools import partial

from PySide6.QtCore import QDateTime, QLocale

from fingerdesk.language import capitalized, isolated, tr
from fingerdesk.model.definitions import Definitions
from fingerdesk.model.prints import Finger, Pattern
from fingerdesk.model.records import Joined, Person, local_day
from fingerdesk.model.visits import Visit


def pattern_name(pattern: Pattern) -> str:
    names = tr("Arch"), tr("Tented arch"), tr("Left loop"), tr("Right loop"), tr("Whorl")
    return names[list(Pattern).index(pattern)]


def finger_name(finger: Finger) -> str:
    return capitalized(finger.words)


def person_name(person: Person | Joined) -> str:
    return f"{isolated(person.name)} ({isolated(person.id)})" if person.name else isolated(person.id)


def moment_in_time(iso: str, layout: str = "d MMM yyyy, HH:mm") -> str:
    time = QDateTime.fromSecsSinceEpoch(int(datetime.fromisoformat(iso).timestamp()))
    return QLocale().toString(time, layout)


def last_seen(visit: Visit | None) -> str:
    if visit is None:
        return tr("No earlier visit.")
    if local_day(visit.time) == date.today():
        return tr("Already here today, at {0}.").format(moment_in_time(visit.time, "HH:mm"))
    return tr("Last here on {0}.").format(moment_in_time(visit.time))


def field_columns(definitions: Definitions, keys: Iterable[str]) -> dict[str, Callable[[Person], str]]:
    """For a table. The mark keeps a field called Status from taking another column's place."""
    return {f"{definitions.field_name(key)}\u200b": partial(_field_value, key) for key in keys}


def _field_value(key: str, person: Person) -> str:
    return person.fields.get(key, "")


def fields_in_words(fields: Mapping[str, str]) -> str:
    return " · ".join(f"{isolated(name)}: {isolated(value)}" for name, value in fields.items())
