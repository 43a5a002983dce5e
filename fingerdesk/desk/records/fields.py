"""The desk's fields, and its consent wording. Only administrators change them, but a new name makes a text field."""

from collections.abc import Sequence

from fingerdesk.desk.ledger.ledger import Ledger
from fingerdesk.desk.ledger.saving import define
from fingerdesk.language import tr
from fingerdesk.model.definitions import Aspect
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.fields import Field, FieldKind, clean_field_name, comparable, field_key
from fingerdesk.model.roles import Role
from fingerdesk.model.text import clean_name, clean_notes


class Fields:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def set(
        self,
        name: str,
        kind: FieldKind | str | None = None,
        choices: Sequence[str] | None = None,
        shown: bool | None = None,
    ) -> Field:
        """Make a field, or change what is given of one. Everyone's value must fit it."""
        if kind not in (None, *FieldKind):
            raise FingerdeskError("no-such-kind", tr("The kind must be one of {0}.").format(", ".join(FieldKind)))
        with self._ledger.writing(Role.ADMINISTRATOR) as people:
            definitions = self._ledger.definitions
            known = definitions.fields.get(field_key(name)) or Field(clean_field_name(name))
            kind = FieldKind(kind or (FieldKind.CHOICE if choices else known.kind))
            given = {person.fields[known.key]: person for person in people.by_id.values() if known.key in person.fields}
            offered = {
                comparable(one): one for one in map(clean_name, choices or known.choices or sorted(given)) if one
            }
            field = Field(
                known.name,
                kind,
                tuple(offered.values()) * (kind is FieldKind.CHOICE),
                known.shown if shown is None else shown,
            )
            if kind is FieldKind.CHOICE and not offered:
                raise FingerdeskError("no-choices", tr("Give the values to choose from."))
            for value, person in given.items() if (known.kind, known.choices) != (field.kind, field.choices) else ():
                try:
                    field.cleaned(value)
                except FingerdeskError as error:
                    raise FingerdeskError(
                        error.code, tr("Correct {0} first. {1}").format(person.label, error)
                    ) from None
            define(self._ledger, definitions.of_fields([field]))
        return field

    def remove(self, name: str) -> None:
        """Its values are hidden, not destroyed: they come back with a field of that name."""
        with self._ledger.writing(Role.ADMINISTRATOR):
            definitions = self._ledger.definitions
            field = definitions.field(name)
            for event in definitions.events.values():
                if not event.closed and field.key in (*event.where, *event.per):
                    raise FingerdeskError("field-in-use", tr("The event {0} uses that field.").format(event.label))
            define(self._ledger, {Aspect.FIELD.of(field.key): None})

    def set_consent_wording(self, wording: str) -> None:
        """With none, each desk reads out the usual one in its own language."""
        with self._ledger.writing(Role.ADMINISTRATOR):
            if (wording := clean_notes(wording)) != self._ledger.definitions.consent_wording:
                define(self._ledger, {Aspect.WORDING: wording})
