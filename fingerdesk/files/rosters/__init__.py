"""Rosters: which row holds the headings, what each column means, and who is on each row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from fingerdesk.files.encoded import decoded_cell
from fingerdesk.files.finger_names import finger_of, named_finger
from fingerdesk.files.positions import Slap
from fingerdesk.files.rosters.delimited import read_delimited
from fingerdesk.files.rosters.encodings import UNICODE, has_misread_word, is_misread, wrong_encoding
from fingerdesk.files.rosters.headings import find_columns
from fingerdesk.files.rosters.meanings import OWN_NUMBERING, Meaning, guess_meanings, name_part, words_of
from fingerdesk.files.rosters.number_formats import ALTERED, UNSAVED
from fingerdesk.files.rosters.sheets import MOST_BYTES, Sheet, too_large
from fingerdesk.files.rosters.web_pages import HTML, read_web_page
from fingerdesk.files.rosters.workbooks import COMPOUND, ZIP, read_workbook
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.prints import Finger
from fingerdesk.model.text import LONGEST_ID, LONGEST_NAME, fold, fold_id

__all__ = ["ENDINGS", "Meaning", "Roster", "RosterImage", "RosterRow", "read_rosters"]

ENDINGS = ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods"
MANGLED = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+", re.IGNORECASE)
ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|#+)")
MARKS = re.compile(f"[{ALTERED}{UNSAVED}]")
GUARDED = re.compile(r'="(.*)"|\'([-+=@\d].*)')
SUMMARY_ROW = re.compile(r"(grand |sub)?totals?\b.*|(count|sum)\W*", re.IGNORECASE)
NULLS = {"NULL", "null", "(null)", "\\N"}  # as databases write an empty cell
NOTHING = NULLS | {"", "-", "None", "none", "N/A", "n/a"}
LONGEST_PATH = 260
LONGEST_SHOWN = 40  # characters of a cell in a message; a template is never shown whole


class RosterImage(NamedTuple):
    finger: Finger | Slap
    heading: str
    file: Path | bytes
    number: str = ""  # of the finger, in another system's own numbering


class RosterRow(NamedTuple):
    number: int  # as the spreadsheet shows it
    id: str
    name: str
    notes: str
    images: list[RosterImage]
    fault: str  # empty in a good row
    fields: dict[str, str]  # by heading
    photo: Path | bytes | None


@dataclass(frozen=True)
class Roster:
    path: Path
    sheet: Sheet
    first_row: int  # of data, from 0
    headings: list[str]
    meanings: list[Meaning]
    doubts: Mapping[Meaning, list[int]] = field(default_factory=dict)  # the columns that could have a meaning

    def mapped(self, meanings: Mapping[str, Meaning]) -> "Roster":
        """By heading, or by a column's number from 1."""
        names, columns = [words_of(heading) for heading in self.headings], {}
        for column, meaning in meanings.items():
            if names.count(words_of(column)) == 1:
                columns[names.index(words_of(column))] = meaning
            elif column.isdecimal() and 1 <= int(column) <= len(names):
                columns[int(column) - 1] = meaning
            else:
                words = tr("The roster has no one column '{0}'. Give a heading or a number: {1}.")
                raise FingerdeskError("no-such-column", words.format(column, self._listed(range(len(names)))))
        return self.with_columns(columns)

    def with_columns(self, columns: Mapping[int, Meaning]) -> "Roster":
        """A new ID column replaces the guessed one. A doubt ends with its answer, or when no column is left in it."""
        kept = [Meaning.FIELD if m is Meaning.ID and m in columns.values() else m for m in self.meanings]
        doubts = {m: left for m, could in self.doubts.items() if (left := [c for c in could if c not in columns])}
        return replace(
            self,
            meanings=[columns.get(column, meaning) for column, meaning in enumerate(kept)],
            doubts={meaning: could for meaning, could in doubts.items() if meaning not in columns.values()},
        )

    def accented_names(self) -> Iterator[str]:
        """Those that would show a wrong encoding; before the columns are settled, any cell that would."""
        columns = self._columns[Meaning.NAME] or range(len(self.headings))
        for cells in self.sheet.rows[self.first_row :]:
            if not (name := " ".join(cells[c] for c in columns if any(cells[c : c + 1]))).isascii():
                yield name[: 2 * LONGEST_SHOWN]

    def rows(self) -> Iterator[RosterRow]:
        """Raises at once unless the columns and the encoding are certain."""
        if self.sheet.encoding not in ("", UNICODE) and (
            self._columns[Meaning.NAME] or Meaning.ID not in self.meanings
        ):
            ids = (cell for cells in self.sheet.rows for c in self._columns[Meaning.ID] for cell in cells[c : c + 1])
            if name := next(filter(is_misread, self.accented_names()), next((i for i in ids if "\ufffd" in i), "")):
                raise wrong_encoding(name, self.sheet.encoding)
            cells = (cell for row in self.sheet.rows for c in self._columns[Meaning.FIELD] for cell in row[c : c + 1])
            if value := next((cell for cell in cells if not cell.isascii() and has_misread_word(cell)), ""):
                raise wrong_encoding(_shortened(value), self.sheet.encoding)
        if self.meanings.count(Meaning.ID) != 1:
            could = self._listed(self.doubts.get(Meaning.ID) or range(len(self.headings)))
            raise FingerdeskError("id-column-needed", tr("Say which one column holds the IDs: {0}.").format(could))
        if Meaning.NAME in self.doubts:
            words = tr("Say which of these hold the person's own name, or ignore them: {0}.")
            raise FingerdeskError("name-column-needed", words.format(self._listed(self.doubts[Meaning.NAME])))
        return self._rows()

    def _listed(self, columns: Iterable[int]) -> str:
        return ", ".join(f"{column + 1} '{self.headings[column]}'" for column in columns)

    @cached_property
    def _columns(self) -> dict[Meaning, list[int]]:
        def order(column: int) -> float:
            """Beside a given name, "Name" is the surname; without one, it comes first."""
            return 1.5 * (0 in parts.values()) if (part := parts.get(column, 0)) is None else part

        parts = {c: name_part(self.headings[c]) for c, meaning in enumerate(self.meanings) if meaning is Meaning.NAME}
        ordered = sorted(range(len(self.headings)), key=order)
        return {meaning: [column for column in ordered if self.meanings[column] is meaning] for meaning in Meaning}

    @cached_property
    def _field_names(self) -> dict[int, str]:
        """A heading that comes again is numbered."""
        seen, names = Counter[str](), {}
        for column in sorted(self._columns[Meaning.FIELD]):
            seen[key := fold(heading := " ".join(MARKS.sub("", self.headings[column]).split()))] += 1
            names[column] = heading + f" ({seen[key]})" * (seen[key] > 1)
        return names

    @cached_property
    def _numbers_are_iso(self) -> bool:
        """Other systems count fingers from 0, and in orders of their own."""
        return all(
            OWN_NUMBERING.isdisjoint(words_of(self.headings[c]))
            and all(row[c : c + 1] != ["0"] for row in self.sheet.rows)
            for c in self._columns[Meaning.FINGER]
        )

    def _rows(self) -> Iterator[RosterRow]:
        header = self.sheet.rows[self.first_row - 1] if self.first_row else None
        beneath = {  # of a cell that is merged downwards
            (row, merge.left): merge.top
            for merge in self.sheet.merges
            if merge.top >= self.first_row
            and merge.left in [*self._columns[Meaning.ID], *self._columns[Meaning.NAME], *self._field_names]
            for row in range(merge.top + 1, min(merge.bottom + 1, len(self.sheet.rows)))
        }
        seen: dict[str, RosterRow] = {}
        for place, cells in enumerate(self.sheet.rows[self.first_row :], self.first_row):
            if any(cells) and cells != header:
                cells = cells + [""] * (len(self.headings) - len(cells))
                if beneath:
                    cells = [
                        cell or "".join(self.sheet.rows[beneath.get((place, c), place)][c : c + 1])
                        for c, cell in enumerate(cells)
                    ]
                row = self._row(place + 1, cells)
                first = row if row.fault else seen.setdefault(fold_id(row.id), row)
                yield row if first is row else row._replace(fault=_clash(first, row))

    def _row(self, number: int, cells: list[str]) -> RosterRow:
        def text(meaning: Meaning) -> str:
            return " ".join([_unguarded(cells[c]) for c in self._columns[meaning] if cells[c] not in NOTHING])

        person_id, name, stated = text(Meaning.ID), text(Meaning.NAME), text(Meaning.FINGER)
        own = stated if stated.isdecimal() and not self._numbers_are_iso else ""
        finger = finger_of(stated) if stated and not own else Finger.UNKNOWN
        images = [
            RosterImage(
                named_finger(self.headings[c]) or finger or Finger.UNKNOWN, self.headings[c], self._file(cells[c]), own
            )
            for c in self._columns[Meaning.IMAGE]
            if cells[c] not in NOTHING
        ]
        if UNSAVED in [cell for cell, m in zip(cells, self.meanings, strict=False) if m is not Meaning.IGNORED]:
            fault = tr("A formula has no saved value. Open the file in a spreadsheet program, and save it again.")
        elif not person_id:
            fault = tr("The row has no ID.")
        elif ALTERED in person_id or MANGLED.fullmatch(person_id) or ERROR.fullmatch(person_id):
            fault = tr("The spreadsheet has turned the ID into a number, date or error. Enter it again as text.")
        elif ALTERED in name or ERROR.search(name):
            fault = tr("The spreadsheet has turned the name into a date or error. Enter it again as text.")
        elif SUMMARY_ROW.fullmatch(person_id) or (
            sum(map(bool, cells)) == 1 < len(cells) and not re.fullmatch(r"\S*\w\S*", person_id)
        ):
            fault = tr("The row looks like a total or a note, not a person.")
        elif any(cells[len(self.headings) :]):
            fault = tr("The row has more cells than headings. Put quotation marks round text that holds the separator.")
        elif finger is None and images:
            words = tr("'{0}' is not a finger. Write one such as right-index, or its number from 1 to 10.")
            fault = words.format(_shortened(stated))
        else:
            fault = ""
        person_id, name, notes = [MARKS.sub("", one) for one in (person_id, name, text(Meaning.NOTES))]
        if len(person_id) > LONGEST_ID or len(name) > LONGEST_NAME:
            person_id, name, fault = _shortened(person_id), _shortened(name), tr("The ID or the name is too long.")
        fields = {name: _value(cells[column]) for column, name in self._field_names.items()}
        photo = next((self._file(cells[c]) for c in self._columns[Meaning.PHOTO] if cells[c] not in NOTHING), None)
        return RosterRow(number, person_id, name, notes, images, fault, fields, photo)

    def _file(self, cell: str) -> Path | bytes:
        """What is too long for a path is taken as the file itself, so that no message shows it."""
        if (data := decoded_cell(cell)) is not None:
            return data
        is_path = len(cell) <= LONGEST_PATH and cell.isprintable() and (len(cell) < 64 or "." in cell[-7:])
        return self.path.parent / cell.replace("\\", "/") if is_path else cell.encode(errors="replace")


def read_rosters(path: Path, encoding: str | None = None) -> list[Roster]:
    """One for each sheet that is not empty; if any has IDs, only those. The kind of file is known by its content."""
    if path.stat().st_size > MOST_BYTES:
        raise too_large()
    if (data := path.read_bytes()).startswith((ZIP, COMPOUND)):
        sheets = read_workbook(data)
    else:
        sheets = read_web_page(data, encoding) if HTML.match(data) else [read_delimited(data, encoding)]
    rosters = [_with_headings(path, sheet) for sheet in sheets if any(map(any, sheet.rows))]
    if not rosters:
        raise FingerdeskError("empty-roster", tr("The roster is empty."))
    return [roster for roster in rosters if Meaning.ID in (*roster.meanings, *roster.doubts)] or rosters


def _with_headings(path: Path, sheet: Sheet) -> Roster:
    first_row, columns = find_columns(sheet)
    shown = [_shortened(column.heading, 2) or tr("Column {0}").format(n) for n, column in enumerate(columns, 1)]
    return Roster(path, sheet, first_row, shown, *guess_meanings(columns))


def _clash(first: RosterRow, row: RosterRow) -> str:
    """A person may have a row for each print."""
    if row.id != first.id:
        words = tr("The ID differs from {0}, on row {1}, only by capitals or leading zeros.")
        return words.format(first.id, first.number)
    if not row.images or fold(row.name) not in ("", fold(first.name)):
        return tr("The ID is already on row {0}.").format(first.number)
    return ""


def _shortened(text: str, times: int = 1) -> str:
    return text if len(text) <= times * LONGEST_SHOWN else f"{text[: LONGEST_SHOWN // 2]}…"


def _value(cell: str) -> str:
    """An error is blank, or everyone with one would be a household. A date has no time unless it was given one."""
    text = MARKS.sub("", cell).removesuffix(" 00:00:00") if cell.startswith(ALTERED) else cell
    return "" if text in NULLS or ERROR.fullmatch(text) else _unguarded(text)


def _unguarded(cell: str) -> str:
    """Without the wrappings that keep Excel from changing a cell: ="00417" and '00417."""
    guarded = GUARDED.fullmatch(cell)
    return (guarded[1] or guarded[2] or "") if guarded else cell
