"""A registry's own fields, such as village or class. Every value is kept as text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property, lru_cache

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.text import LONGEST_ID, clean, clean_notes, fold, western_digits

MOST_FIELDS = 200
NUMBER = re.compile(r"-?\d+(\.\d+)?")
DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")  # year first, the one order that is never in doubt

_FOR_NOTHING = (
    "na nil none null unknown notapplicable notknown missing tbd nd nr "
    "aucun aucune inconnu inconnue neant sansobjet nonrenseigne "
    "ninguno ninguna desconocido sindatos noaplica "
    "لايوجد لاشيء لاينطبق غيرمعروف غيرمحدد غيرمتوفر بدون"
)
PLACEHOLDERS = {"", *fold(_FOR_NOTHING).split()}  # without spaces or punctuation

Where = Mapping[str, Sequence[str]]  # a field's value must be one of these, for every field


class FieldKind(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    CHOICE = "choice"

    @property
    def words(self) -> str:
        words = tr("Text"), tr("Number"), tr("Date"), tr("Choice")
        return words[list(FieldKind).index(self)]


@dataclass(frozen=True)
class Field:
    name: str
    kind: FieldKind = FieldKind.TEXT
    choices: tuple[str, ...] = ()
    shown: bool = False  # with a verdict

    @cached_property
    def key(self) -> str:
        return field_key(self.name)

    def cleaned(self, text: str) -> str:
        """Raises unless it is blank, or of this field's kind."""
        if not (text := clean_notes(text)) or self.kind is FieldKind.TEXT:
            return text
        if self.kind is FieldKind.NUMBER:
            found, wanted = western_digits(text) if NUMBER.fullmatch(text) else "", tr("a number, such as 12 or 2.5")
        elif self.kind is FieldKind.DATE:
            found, wanted = _date(text), tr("a date with the year first, such as 2010-04-25")
        else:
            found = next((choice for choice in self.choices if comparable(choice) == comparable(text)), "")
            wanted = tr("one of {0}").format(", ".join(self.choices))
        if not found and not is_blank(text):
            raise FingerdeskError("bad-value", tr("{0} must be {1}, and “{2}” is not.").format(self.name, wanted, text))
        return found


def _date(text: str) -> str:
    try:
        return str(date(*map(int, parts.groups()))) if (parts := DATE.fullmatch(text)) else ""
    except ValueError:
        return ""


def clean_field_name(text: str) -> str:
    if not (name := clean(text, tr("field's name"), LONGEST_ID)):
        raise FingerdeskError("empty-name", tr("A field needs a name."))
    return name


@lru_cache(4 * MOST_FIELDS)
def field_key(name: str) -> str:
    """Two desks that each make a field of one name have made the same field."""
    return fold(clean_field_name(name))


@lru_cache(2**17)
def comparable(value: str) -> str:
    """Case, accents and a number's leading zeros, which spreadsheets drop, make no other village or household."""
    return str(int(value)) if value.isdecimal() else fold(value)


@lru_cache(2**17)
def is_blank(value: str) -> bool:
    """Or only stands for a blank, as a dash and "n.a." do."""
    return re.sub(r"[\W_]", "", folded := fold(value)) in PLACEHOLDERS or folded in ("s/o", "s/n", "s/d")


def in_order(value: str) -> tuple[int, float, str]:
    """Numbers by size, then text, then blanks."""
    return (0, float(value), "") if NUMBER.fullmatch(value) else (1 if value else 2, 0, comparable(value))


def selector(where: Where) -> Callable[[Mapping[str, str]], bool]:
    """Tests a person's fields. `where` is by key."""
    wanted = [(key, set(map(comparable, values))) for key, values in where.items()]

    def selects(fields: Mapping[str, str]) -> bool:
        for key, values in wanted:  # noqa: SIM110 (thrice as fast as `all`, and it runs for everyone)
            if comparable(fields.get(key, "")) not in values:
                return False
        return True

    return selects
