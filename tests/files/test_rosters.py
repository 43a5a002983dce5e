from datetime import date

import pytest
from openpyxl import Workbook

from fingerdesk import Finger, FingerdeskError
from fingerdesk.desk.exchange.importing import import_roster
from fingerdesk.files.rosters import Meaning, read_rosters
from tests.support import sample, save

PEOPLE = [("00417", "José Müller"), ("00418", "Zoë O’Neill, Jr")]


@pytest.fixture
def roster(tmp_path):
    def read(data, encoding=None):
        (tmp_path / "roster").write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_rosters(tmp_path / "roster", encoding)[0]

    return read


@pytest.mark.parametrize(
    "data",
    [
        'ID,Name\n00417,José Müller\n00418,"Zoë O’Neill, Jr"\n',
        "Exam hall list;;\r\n;;\r\nStudent No.;Full name;Room\r\n"
        "00417;José Müller;1,5\r\n;;\r\n00418;Zoë O’Neill, Jr;2\r\n".encode("cp1252"),
        "sep=;\nname;id\nJosé Müller;00417\nZoë O’Neill, Jr;00418".encode("utf-8-sig"),
        "Last name\tFirst name\tID\nMüller\tJosé\t00417\nO’Neill, Jr\tZoë\t00418\n".encode("utf-16"),
        'Household ID, ID , NAME\r9,="00417", Jose\u0301\u00a0Müller \r9,\'00418,"Zoë\nO’Neill, Jr"\r',
    ],
)
def test_a_roster_is_read_however_it_was_saved(roster, desk, data):
    assert {line.outcome for line in import_roster(desk, roster(data))} == {"enrolled"}
    assert [(person.id, person.name) for person in desk.people()] == PEOPLE
    assert {line.outcome for line in import_roster(desk, roster(data))} == {"unchanged"}


def test_a_workbooks_ids_are_read_as_they_are_shown(tmp_path):
    (book := Workbook()).active.append(["Notes on this workbook"])
    sheet = book.create_sheet("People")
    for row in (
        ["Roster"],
        [],
        ["ID", "Name"],
        [417, "A"],
        [418.0, "B"],
        [4191, "C"],
        [date(2026, 3, 4), "D"],
        [12345678901234567, "E"],
    ):
        sheet.append(row)
    sheet["A4"].number_format, sheet["A6"].number_format = "00000", '"S"00\\-0'
    book.save(tmp_path / "roster.xlsx")
    (roster,) = read_rosters(tmp_path / "roster.xlsx")
    assert [(row.number, row.fault[:22] or row.id) for row in roster.rows()] == [
        (4, "00417"),
        (5, "418"),
        (6, "S419-1"),
        (7, "The spreadsheet has tu"),
        (8, "The spreadsheet has tu"),
    ]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("1,Bo", "already on row 2"),
        (",Bo", "no ID"),
        ("1.23457E+11,Bo", "turned the ID"),
        ("2,Smith, John", "more cells"),
        ("Total,1", "total"),
        ("Printed on Monday,", "note"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_are_read(roster, line, fault):
    first, bad, last = roster(f"ID,Name\n1,Ana\n{line}\n9,Cy\n").rows()
    assert (first.fault, bad.number, last.fault) == ("", 3, "")
    assert fault in bad.fault


def test_unknown_columns_and_encodings_are_asked_for(roster):
    cyrillic = "Код;Имя\n17;Иван Петров\n18;Мария Сидорова\n".encode("cp1251")
    with pytest.raises(FingerdeskError, match="encoding"):
        roster(cyrillic)
    with pytest.raises(FingerdeskError, match="which one column holds the IDs"):
        list(roster(cyrillic, "cp1251").rows())
    assert next(roster(cyrillic, "cp1251").mapped({"код": Meaning.ID, "2": Meaning.NAME}).rows())[1:3] == (
        "17",
        "Иван Петров",
    )


@pytest.mark.parametrize(
    ("data", "words"), [("", "empty"), ('ID,Name\n1,"Ana\n2,Bo\n', "Row 2"), (b"PK\x03\x04junk", "damaged")]
)
def test_a_bad_file_is_refused(roster, data, words):
    with pytest.raises(FingerdeskError, match=words):
        roster(data)


def test_a_roster_names_image_files(roster, desk, tmp_path):
    for name, finger, touch in ("a", 1, 0), ("b", 1, 1), ("c", 2, 0):
        save(tmp_path / "scans" / f"{name}.png", finger, touch)
    table = (
        "ID,Name,Finger,Image,Left thumb\n1,Ana,2,scans\\a.png,scans/c.png\n"
        "1,Ana,right index,scans/b.png,\n2,Bo,,gone.png,\n"
    )
    assert [line.outcome for line in import_roster(desk, roster(table))] == ["enrolled"] * 3 + ["refused"]
    assert desk.identify(sample(2, 5)).person.fingers == [Finger.RIGHT_INDEX, Finger.LEFT_THUMB]


def test_a_roster_cannot_put_a_new_name_under_an_id_in_use(roster, desk):
    desk.enroll("1", "Ana")
    (line,) = import_roster(desk, roster("ID,Name\n1,Bo\n"))
    assert (line.outcome, desk.person("1").name) == ("refused", "Ana")
