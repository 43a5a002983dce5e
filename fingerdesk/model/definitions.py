"""What is the registry's own and no person's: its fields, events and consent wording. They have one history."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import count
from typing import Any

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.events import Event, Rule
from fingerdesk.model.fields import MOST_FIELDS, Field, FieldKind, Where, field_key
from fingerdesk.model.history.changes import History, Values
from fingerdesk.model.history.timeline import Timeline, shown
from fingerdesk.model.records import Person
from fingerdesk.model.text import clean_name, fold

NOTHING_DEFINED = History(1)


class Aspect(StrEnum):
    """Each merges by itself. So a roster that brings a field again leaves what an administrator has set."""

    FIELD = "field"  # its place and name; None once removed
    KIND = "kind"  # and its choices
    SHOWN = "shown"
    EVENT = "event"
    LISTED = "listed"
    CLOSED = "closed"
    WORDING = "consent-wording"

    def of(self, key: str) -> str:
        return f"{self}/{key}"


class Definitions:
    def __init__(self, history: History = NOTHING_DEFINED) -> None:
        self.history, self._timeline = history, Timeline([history])
        made = [
            (value, key) for key in self._timeline.named(Aspect.FIELD) if (value := self._value(Aspect.FIELD.of(key)))
        ]
        self.fields = {key: self._field(key, name) for (_, name), key in sorted(made)}
        events = [self._event(key) for key in self._timeline.named(Aspect.EVENT)]
        names = Counter(fold(event.name) for event in events)
        self.events = {
            event.key: replace(event, label=event.name + f" ({event.rule})" * (names[fold(event.name)] > 1))
            for event in sorted(events, key=lambda event: (event.closed, fold(event.name), event.rule))
        }
        self.consent_wording: str = self._value(Aspect.WORDING) or ""

    def _value(self, detail: str) -> Any:
        return shown(detail, self._timeline.standing(detail))

    def _field(self, key: str, name: str) -> Field:
        kind, choices = self._value(Aspect.KIND.of(key)) or (FieldKind.TEXT, ())
        return Field(name, FieldKind(kind), tuple(choices), bool(self._value(Aspect.SHOWN.of(key))))

    def _event(self, key: str) -> Event:
        """Two desks' lists are united. Of their other terms, those that count by group stand."""
        given = [entry.value for entry in self._timeline.standing(Aspect.EVENT.of(key))]
        terms = max(given, key=lambda terms: (len(terms["per"]), json.dumps(terms, sort_keys=True)))
        lists = [entry.value for entry in self._timeline.standing(Aspect.LISTED.of(key))]
        return Event(
            terms["name"],
            Rule(terms["rule"]),
            terms["where"],
            frozenset[int]().union(*filter(None, lists)) if terms["listed"] else None,
            tuple(terms["per"]),
            bool(self._value(Aspect.CLOSED.of(key))),
            any(other | {"name": ""} != terms | {"name": ""} for other in given),
        )

    def of_fields(self, fields: Sequence[Field]) -> Values:
        """What a change must say to make them so."""
        values: Values = {}
        if not fields:
            return values
        places = count(len(self._timeline.named(Aspect.FIELD)))
        for field in fields:
            key = field.key
            known = self.fields.get(key) or self._field(key, "")
            if known.name != field.name:
                was = self._value(Aspect.FIELD.of(key))
                values[Aspect.FIELD.of(key)] = [was[0] if was else next(places), field.name]
            if (known.kind, known.choices) != (field.kind, field.choices):
                values[Aspect.KIND.of(key)] = [field.kind, list(field.choices)]
            if known.shown != field.shown:
                values[Aspect.SHOWN.of(key)] = field.shown
        if len(self.fields.keys() | {key.partition("/")[2] for key in values}) > MOST_FIELDS:
            raise FingerdeskError("too-many-fields", tr("A registry has at most {0} fields.").format(MOST_FIELDS))
        return values

    @staticmethod
    def of_event(event: Event) -> Values:
        terms = {
            "name": event.name,
            "rule": event.rule,
            "where": {key: sorted(values) for key, values in event.where.items()},
            "listed": event.listed is not None,
            "per": list(event.per),
        }
        return {Aspect.EVENT.of(event.key): terms, Aspect.LISTED.of(event.key): sorted(event.listed or ())}

    def field(self, name: str) -> Field:
        if found := self.fields.get(field_key(name)):
            return found
        names = ", ".join(field.name for field in self.fields.values()) or tr("none")
        raise FingerdeskError("no-such-field", tr("There is no field {0}. The fields are: {1}.").format(name, names))

    def where(self, by_name: Where) -> Where:
        """By key, with each value as its field spells it."""
        found: dict[str, list[str]] = {}
        for name, values in by_name.items():
            field = self.field(name)
            found.setdefault(field.key, []).extend(map(field.cleaned, [values] if isinstance(values, str) else values))
        return found

    def event(self, name: str | Event) -> Event:
        """As it is now."""
        if isinstance(name, Event):
            found = [event for event in self.events.values() if event.key == name.key]
        else:
            wanted = fold(clean_name(name))
            found = [e for e in self.events.values() if wanted in (fold(e.name), fold(f"{e.name} ({e.rule})"))]
        if len(found) == 1:
            return found[0]
        names = ", ".join(event.label for event in found or self.events.values()) or tr("none")
        if found:
            raise FingerdeskError("ambiguous-event", tr("Two events have that name. Give one of: {0}.").format(names))
        words = tr("There is no event {0}. The events are: {1}.")
        raise FingerdeskError("no-such-event", words.format(name.name if isinstance(name, Event) else name, names))

    def field_name(self, key: str) -> str:
        return self.fields[key].name if key in self.fields else key

    def named(self, person: Person, *, only_shown: bool = False) -> Mapping[str, str]:
        """Their fields by name, in the registry's order."""
        fields = (field for key, field in self.fields.items() if key in person.fields)
        return {field.name: person.fields[field.key] for field in fields if field.shown or not only_shown}

    def terms(self, event: Event) -> str:
        """In words."""
        who = [f"{self.field_name(key)}: {' / '.join(values)}" for key, values in event.where.items()]
        who += [] if event.listed is None else [tr("Those on its list")]
        per = tr("Counted by {0}").format(" + ".join(map(self.field_name, event.per))) if event.per else ""
        states = tr("Closed") * event.closed, tr("Two desks set it up differently: check it") * event.disputed
        return " · ".join(filter(None, [event.rule.words, *(who or [tr("Everyone")]), per, *states]))
