"""Rosters: which row holds the headings, what each column means, and who is on each row."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from fingerdesk.files.folders import named_finger
from fingerdesk.files.sheets import DATE_MARK, Sheet, read_sheets
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger
from fingerdesk.model.text import fold

HEADING_ROWS = 30  # searched for the headings


class Meaning(StrEnum):
    IGNORED = "ignored"
    ID = "id"
    NAME = "name"  # several columns are joined, given names first
    NOTES = "notes"
    IMAGE = "image"
    FINGER = "finger"


# Matched against whole headings, without case, accents or punctuation; the first that fits decides.
GIVEN_NAME = r"(first|given|fore|middle) ?names?|prenom|vorname|nombres?"
PERSON = "person|student|patient|candidate|employee|staff|member|user"
HEADINGS = [
    (Meaning.ID, r"id"),
    (Meaning.IMAGE, r"(.* )?(image|file|filename|print|fingerprint|scan|path)s?( .*)?|(right|left) \w+( \d+)?"),
    (Meaning.FINGER, r"finger( position)?"),
    (
        Meaning.NAME,
        rf"{GIVEN_NAME}|(last|family|sur|full|{PERSON})? ?name|nome?( complet)?|nachname|apellidos?",
    ),
    (Meaning.NOTES, r"notes?|remarks?|comments?"),
    (
        Meaning.ID,
        rf"(.* )?(id|identifier|identifiant|matricule|matricula|dni)( .*)?|({PERSON})id",
    ),
    (Meaning.ID, rf"({PERSON}|roll|registration) (no|nr|number|code)"),
]
MANGLED = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+|#(N/A|REF!|VALUE!|NAME\?|DIV/0!|#+)", re.IGNORECASE)
SUMMARY_ROW = re.compile(r"(grand |sub)?totals?\b.*|(count|sum)\W*", re.IGNORECASE)


class RosterRow(NamedTuple):
    number: int  # as the spreadsheet shows it
    id: str
    name: str
    notes: str
    images: list[tuple[Finger, Path]]
    fault: str  # empty in a good row


@dataclass(frozen=True)
class Roster:
    path: Path
    sheet: Sheet
    first_row: int  # of data, from 0
    headings: list[str]
    meanings: list[Meaning]

    def mapped(self, meanings: Mapping[str, Meaning]) -> "Roster":
        """By heading, or by a column's number from 1. A new ID column replaces the guessed one."""
        chosen = [Meaning.IGNORED if m is Meaning.ID and m in meanings.values() else m for m in self.meanings]
        names = [_plain(heading) for heading in self.headings]
        for column, meaning in meanings.items():
            if _plain(column) in names:
                chosen[names.index(_plain(column))] = meaning
            elif column.isdecimal() and 1 <= int(column) <= len(names):
                chosen[int(column) - 1] = meaning
            else:
                raise FingerdeskError(
                    "no-such-column",
                    tr("The roster has no column '{0}'. Its columns are: {1}.").format(
                        column, ", ".join(self.headings)
                    ),
                )
        return replace(self, meanings=chosen)

    def rows(self) -> Iterator[RosterRow]:
        if self.meanings.count(Meaning.ID) != 1:
            raise FingerdeskError(
                "id-column-needed",
                tr("Say which one column holds the IDs. The columns are: {0}.").format(", ".join(self.headings)),
            )
        header = self.sheet.rows[self.first_row - 1] if self.first_row else None
        seen: dict[str, RosterRow] = {}
        given_first = sorted(
            range(len(self.headings)), key=lambda c: not re.fullmatch(GIVEN_NAME, _plain(self.headings[c]))
        )
        columns = {meaning: [c for c in given_first if self.meanings[c] is meaning] for meaning in Meaning}
        fingers = [named_finger(heading) for heading in self.headings]
        for number, cells in enumerate(self.sheet.rows[self.first_row :], self.first_row + 1):
            if any(cells) and cells != header:
                row = self._row(number, cells + [""] * (len(self.headings) - len(cells)), columns, fingers)
                first = seen.setdefault(row.id, row) if not row.fault else row
                if first is not row and (not row.images or fold(row.name) not in ("", fold(first.name))):
                    row = row._replace(fault=f"The ID is already on row {first.number}.")
                yield row

    def _row(
        self, number: int, cells: list[str], columns: dict[Meaning, list[int]], fingers: list[Finger]
    ) -> RosterRow:
        def text(meaning: Meaning) -> str:
            return " ".join(_unguarded(cells[column]) for column in columns[meaning] if cells[column])

        person_id, name, stated = text(Meaning.ID), text(Meaning.NAME).replace(DATE_MARK, ""), text(Meaning.FINGER)
        finger = Finger(int(stated)) if stated.isdecimal() and int(stated) <= 10 else named_finger(stated)
        images = [
            (fingers[c] or finger, self.path.parent / cells[c].replace("\\", "/"))
            for c in columns[Meaning.IMAGE]
            if cells[c]
        ]
        if not person_id:
            fault = "The row has no ID."
        elif DATE_MARK in person_id or MANGLED.fullmatch(person_id):
            fault = "The spreadsheet has turned the ID into a number, date or error. Enter it again as text."
        elif SUMMARY_ROW.fullmatch(person_id) or (
            sum(map(bool, cells)) == 1 < len(cells) and not re.fullmatch(r"\S*\w\S*", person_id)
        ):
            fault = "The row looks like a total or a note, not a person."
        elif any(cells[len(self.headings) :]):
            fault = "The row has more cells than headings. Put quotation marks round text that holds the separator."
        elif stated and not finger and stated not in ("0", "unknown"):
            fault = f"'{stated}' is not a finger. Write one such as right-index, or its number from 1 to 10."
        else:
            fault = ""
        return RosterRow(
            number, person_id.replace(DATE_MARK, ""), name, text(Meaning.NOTES).replace(DATE_MARK, ""), images, fault
        )


def read_rosters(path: Path, encoding: str | None = None) -> list[Roster]:
    """One for each sheet that is not empty; if any has an ID column, only those."""
    rosters = [_with_headings(path, sheet) for sheet in read_sheets(path, encoding) if any(map(any, sheet.rows))]
    if not rosters:
        raise FingerdeskError("empty-roster", tr("The roster is empty."))
    return [roster for roster in rosters if Meaning.ID in roster.meanings] or rosters


def _with_headings(path: Path, sheet: Sheet) -> Roster:
    """The headings are the row with most known ones; with none known, the first of the widest rows."""

    def merit(place: int) -> tuple[int, int]:
        return sum(meaning is not Meaning.IGNORED for meaning in _guess(sheet.rows[place])), sum(
            map(bool, sheet.rows[place])
        )

    top = range(min(len(sheet.rows), HEADING_ROWS))
    place = max(top, key=merit)
    headings = sheet.rows[place]
    if not merit(place)[0] and any(re.search(r"\d\d", heading) for heading in headings):  # it is data already
        return Roster(
            path, sheet, place, [f"Column {n}" for n in range(1, len(headings) + 1)], [Meaning.IGNORED] * len(headings)
        )
    return Roster(
        path, sheet, place + 1, [heading or f"Column {n}" for n, heading in enumerate(headings, 1)], _guess(headings)
    )


def _guess(headings: list[str]) -> list[Meaning]:
    plain = [_plain(heading) for heading in headings]
    meanings = [
        next((m for m, pattern in HEADINGS if re.fullmatch(pattern, words)), Meaning.IGNORED) for words in plain
    ]
    meanings = [
        Meaning.IGNORED if m is Meaning.IMAGE and re.search(r"\.\w{3,4}$", h) else m
        for m, h in zip(meanings, headings, strict=True)
    ]
    if "id" in plain:  # it outranks "household id"
        return [
            Meaning.IGNORED if m is Meaning.ID and words != "id" else m
            for m, words in zip(meanings, plain, strict=True)
        ]
    return meanings


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(heading[:200])))


def _unguarded(cell: str) -> str:
    """Without the wrappings that keep Excel from changing a cell: ="00417" and '00417."""
    guarded = re.fullmatch(r'="(.*)"|\'([-+=@\d].*)', cell)
    return (guarded[1] or guarded[2] or "") if guarded else cell
