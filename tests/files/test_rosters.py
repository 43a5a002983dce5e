import base64
from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from fingerdesk import Finger, FingerdeskError
from fingerdesk.desk.exchange.importing import import_roster
from fingerdesk.files.rosters import Meaning, read_rosters
from fingerdesk.files.rosters.number_formats import shown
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
        "<html><style>td {}</style><table><tr><td>Hall list</td></tr></table><table>\n<tr><th>ID</th><th>Name</th></tr>"
        "<tr><td>00417</td><td><b>Jos&eacute;</b><br>Müller</td></tr><tr><td>00418<td>Zoë O’Neill, Jr</table>Page 1",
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
        ("N/A,Bo", "no ID"),
        ("1.23457E+11,Bo", "turned the ID"),
        ("2,Smith, John", "more cells"),
        ("Total,1", "total"),
        ("Printed on Monday,", "note"),
        ("001,Bo", "differs from 1, on row 2"),
        ("2,#N/A", "turned the name"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_are_read(roster, line, fault):
    first, bad, last = roster(f"ID,Name\n1,Ana\n{line}\n9,Cy\n").rows()
    assert (first.fault, bad.number, last.fault) == ("", 3, "")
    assert fault in bad.fault


def test_unknown_columns_and_encodings_are_asked_for(roster):
    cyrillic = "Код;Имя\n17;Иван Петров\n18;Мария Сидорова\n".encode("cp1251")
    with pytest.raises(FingerdeskError, match="Read as cp1252"):
        roster(cyrillic).rows()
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


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Łukasz Nowak", "cp1250"),
        ("Paweł Wróbel", "cp1250"),
        ("Ayşe Yılmaz", "cp1254"),
        ("José García", "mac_roman"),
        ("Jürgen Müller", "mac_roman"),
        ("Hélène Dupont", "mac_roman"),
        ("Ana Muñoz", "mac_roman"),
        ("Иван Петров", "cp1251"),
    ],
)
def test_names_in_another_encoding_stop_the_import_until_it_is_named(roster, name, encoding):
    data = f"ID,Name\n1,Bo\n2,{name}\n".encode(encoding)
    with pytest.raises(FingerdeskError, match="Read as cp1252"):
        roster(data).rows()
    assert list(roster(data, encoding).accented_names()) == [list(roster(data, encoding).rows())[1].name] == [name]


def test_one_lost_letter_does_not_make_a_unicode_file_another_encoding(roster):
    assert next(roster("ID,Name,Town\n1,José,Li\ufffdge\n").rows()).name == "José"


def test_a_wrong_encoding_that_gives_only_letters_shows_in_the_accented_names(roster):
    data = "ID,Name\n1,Bo\n2,Ali Yılmaz\n".encode("cp1254")
    assert [next(roster(data, code).accented_names()) for code in (None, "cp1254")] == ["Ali Yýlmaz", "Ali Yılmaz"]


@pytest.mark.parametrize(
    "name", ["Mª José Núñez", "Seán O’Néill", "Þórður Hafþórsson", "Gauß", "DeÁvila", "Šime Žužul"]
)
def test_western_names_are_not_taken_for_garbled_ones(roster, name):
    assert next(roster(f"ID,Name\n1,{name}\n".encode("cp1252")).rows()).name == name


@pytest.mark.parametrize(
    ("number_format", "text"),
    [
        *((padded, "00417") for padded in ("00000;@", "[$-409]00000", "#00000", "[Blue]00000_)", "00000;-0;;@")),
        *((plain, "417") for plain in ("General", "@", "0.00", "#,##0", "0.00E+00", "???0")),
        ('"No. "0000', "No. 0417"),
        ('"A;"General', "A;417"),
        ("00-00", "04-17"),
        (r"[<=99]00;[<=9999]\B0000;0", "B0417"),
    ],
)
def test_a_number_is_what_its_format_shows(number_format, text):
    assert shown(417, number_format) == text


@pytest.mark.parametrize(
    "table",
    [
        "Roll No,Guardian Name,Name of Student\n7,Bo Sow,Ana Diallo",
        "ID,Username,Full Name\n7,ana99,Ana Diallo",
        "ID,User name,Name,Father's Name,Name of mother\n7,ana99,Ana Diallo,Bo,Cy",
        "File No,Name\n7,Ana Diallo",
        "S.No,Email ID,Reg. No.,Candidate's Name\n1,a@b.org,7,Ana Diallo",
        "StudentID,Surname,Name,School Name\n7,Diallo,Ana,Lycée",
        "id,first_name,last_name,full_name,photo\n7,A.,Diallo,Ana Diallo,ana.jpg",
        "Matricule,Nom,Prénom\n7,Diallo,Ana",
        "Personalnummer;Nachname;Vorname\n7;Diallo;Ana",
        "ID,Cognome,Nome\n7,Diallo,Ana",
        "Табельный номер,ФИО\n7,Ana Diallo",
        "NIS,Nama Siswa,Nama Ayah\n7,Ana Diallo,Bo Sow",
        "学号,姓名,家长姓名\n7,Ana Diallo,Bo Sow",
        "ID,NIK,First name,Middle name,Last name\n7,1234,Ana,NULL,Diallo",
        "ID,Name,Middle name\n7,Ana,Diallo",
        "<table><tr><th rowspan=2>ID<th colspan=2>Name<tr><th>Last<th>First<tr><td>7<td>Diallo<td>Ana</table>",
        "Emp Code,Employee\n7,Ana Diallo",
        "ID,Name,,Class\n,Last,First,\n7,Diallo,Ana,5",
        ",Student,,Guardian,\nClass,ID,Name,Name,Phone\n5,7,Ana Diallo,Bo Sow,555",
        "Student,,Guardian,\nID,Name,ID,Name\n7,Ana Diallo,9,Bo Sow",
        "Details,,Values\nID,Name,Fee\n7,Ana Diallo,5",
        "Class list,,Teacher: Mr Sow\nID,Name,Room\n7,Ana Diallo,5",
    ],
)
def test_the_persons_own_id_and_name_are_found(roster, table):
    assert [row[1:6] for row in roster(table).rows()] == [("7", "Ana Diallo", "", [], "")]


@pytest.mark.parametrize(
    ("table", "code", "answer"),
    [
        ("ID,Student ID,Name\n1,7,Ana Diallo", "id-column-needed", {"student id": "id"}),
        ("Email ID,Code,Name\na@b.org,7,Ana Diallo", "id-column-needed", {"code": "id"}),
        ("ID,Name,Name\n7,Bo Sow,Ana Diallo", "name-column-needed", {"3": "name"}),
        ("ID,Name,,Room\n7,Ana,Diallo,5", "name-column-needed", {"2": "name", "3": "name"}),
        (",Name,ID\nAna,Diallo,7", "name-column-needed", {"1": "name", "2": "name"}),
        ("ID,Jina\n7,Ana Diallo", "name-column-needed", {"2": "name"}),
        ("ID,Display name\n7,Ana Diallo", "name-column-needed", {"2": "name"}),
        ("ID,Nombre,Primer apellido\n7,Ana,Diallo", "name-column-needed", {"2": "name", "3": "name"}),
        ("ID,Name,Surname in capitals\n7,Ana,Diallo", "name-column-needed", {"2": "name", "3": "name"}),
        ("ID,Preferred name\n7,Ana Diallo", "name-column-needed", {"2": "name"}),
    ],
)
def test_where_two_columns_could_be_meant_it_asks(roster, table, code, answer):
    with pytest.raises(FingerdeskError) as asked:
        roster(table).rows()
    (row,) = roster(table).mapped({column: Meaning(meaning) for column, meaning in answer.items()}).rows()
    assert (asked.value.code, row.id, row.name) == (code, "7", "Ana Diallo")


def test_a_formula_with_no_saved_value_is_not_an_empty_cell(tmp_path):
    book = Workbook()
    for row in ["ID", "Name", "Age"], [1, "=C2&C2"], ["=A2+1", "Bo"], ['="003"', "Cy", "=1+1"]:
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    (found,) = read_rosters(tmp_path / "roster.xlsx")
    assert [row.fault[:28] for row in found.rows()] == ["A formula has no saved value"] * 3
    assert [row.id for row in found.mapped({"Age": Meaning.IGNORED}).rows() if not row.fault] == ["003"]


WORKBOOKS = [Path(__file__).with_name("workbooks") / f"roster.{ending}" for ending in ("xlsx", "xls", "ods")]


@pytest.mark.parametrize("path", WORKBOOKS, ids=lambda path: path.suffix)
def test_each_kind_of_workbook_reads_as_it_is_shown(path):
    """As LibreOffice saved them: a title, a merged heading, number formats, a formula, a date and a hidden sheet."""
    (roster,) = read_rosters(path)
    assert [(row.number, row.fault[:22] or row.id, row.name) for row in roster.rows()] == [
        (4, "00417", "José Müller"),
        (5, "S0418", "Zoë O’Neill"),
        (6, "419", "Bo Sow"),
        (7, "The spreadsheet has tu", "Cy Li"),
    ]


@settings(max_examples=200)
@given(st.sampled_from(WORKBOOKS), st.lists(st.tuples(st.integers(0, 6000), st.integers(0, 255)), max_size=4))
def test_an_altered_workbook_gives_rows_or_a_clear_error(tmp_path_factory, path, changes):
    data = bytearray(path.read_bytes())
    for place, value in changes:
        data[place % len(data)] = value
    (altered := tmp_path_factory.getbasetemp() / "altered").write_bytes(data)
    with suppress(FingerdeskError):
        assert all(row.id or row.fault for one in read_rosters(altered) for row in one.rows())


CELLS = st.sampled_from(
    ["", "ID", "Name", "Student", "First", "Finger", "Image", "7", "a.png", "é\0", '"', "QUJD" * 50]
)


@settings(max_examples=400)
@given(st.lists(st.lists(CELLS, max_size=5).map(",".join), max_size=5), st.text('0#?"\\[]$<=;.,@_*E- 9', max_size=12))
def test_any_table_gives_rows_or_a_clear_error_and_any_format_keeps_the_digits(tmp_path_factory, lines, number_format):
    (path := tmp_path_factory.getbasetemp() / "any").write_text("\n".join(lines), "utf-8")
    with suppress(FingerdeskError):
        assert all(len(row.id + row.name + row.fault) < 500 for row in read_rosters(path)[0].rows())
    digits = iter(shown(417, number_format))
    assert all(digit in digits for digit in "417")


TAGS = "<table>", "</table>", "<tr>", "<td>", "</td>", "<th colspan=0>", "<td rowspan=3 colspan=999>", "<![x", "<", "&#"


@settings(max_examples=400)
@given(st.lists(st.sampled_from(TAGS) | CELLS, max_size=25))
def test_any_web_page_gives_rows_or_a_clear_error(tmp_path_factory, pieces):
    (path := tmp_path_factory.getbasetemp() / "page").write_text("<table><tr>" + "".join(pieces), "utf-8")
    with suppress(FingerdeskError):
        assert all(row.id or row.fault for one in read_rosters(path) for row in one.rows())


def test_a_cell_may_hold_the_print_itself(roster):
    template = b"FMR\0" + bytes(range(150))
    table = (
        f"ID,Right thumb,Data,Hash\n1,{template.hex()},{base64.b64encode(template).decode()},{'ab12' * 16}\n2,NULL,,\n"
    )
    first, second = roster(table).rows()
    assert (first.images, second.images) == ([(1, "Right thumb", template, ""), (0, "Data", template, "")], [])
