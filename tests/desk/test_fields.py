"""Fields and photos: entered, imported, merged, undone and destroyed."""

from datetime import date
from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from fingerdesk import Consent
from fingerdesk.demo.avatars import avatar
from fingerdesk.desk.exchange.importing import import_roster
from fingerdesk.files.rosters import Meaning, read_rosters
from fingerdesk.files.rosters.lists import read_ids
from tests.desk.test_history import last_change, stored_images
from tests.support import both_engines, prints, refused


def imported(desk, path, text=None, **how):
    if text:
        path.write_text(text, "utf-8")
    return list(import_roster(desk, read_rosters(path)[0], **how))


def fields(desk, person_id):
    return desk.definitions().named(desk.person(person_id))


@pytest.mark.parametrize(
    ("kind", "typed", "kept", "bad"),
    [("number", " 2.5", "2.5", "2,5"), ("date", "2010/4/25", "2010-04-25", "03/04/2010"), ("choice", "e", "É", "B")],
)
def test_a_value_must_be_of_its_fields_kind(desk, kind, typed, kept, bad):
    desk.enroll("1", "", fields={"Size": bad})
    with refused("bad-value") as raised:
        desk.fields.set("size", kind, ["A", "É"] if kind == "choice" else None)
    assert "Correct 1 first" in str(raised.value)
    desk.edit("1", fields={"SIZE": ""})
    desk.fields.set("size", kind, ["A", "É"] if kind == "choice" else None)
    with refused("bad-value"):
        desk.edit("1", name="Ana", fields={"Size": bad})
    desk.edit("1", fields={"Size": typed})
    assert (fields(desk, "1"), desk.person("1").name) == ({"Size": kept}, "")


def test_fields_merge_each_by_itself_and_keep_what_an_administrator_set(desk, other, carry):
    for each in desk, other:
        each.enroll("1", "Ana", fields={"Village": "Kaya", "Class": "5"})
    desk.fields.set("Village", shown=True)
    desk.fields.set_consent_wording("Je suis d'accord")
    seen = desk.edit("1", fields={"Village": "Dori", "Class": "6"})
    other.edit("1", fields={"Class": "7", "Size": "M"})
    carry(desk, other)
    carry(other, desk)
    assert (fields(other, "1"), other.definitions().consent_wording) == (
        {"Village": "Dori", "Class": "7", "Size": "M"},
        "Je suis d'accord",
    )
    assert other.definitions().named(other.person("1"), only_shown=True) == {"Village": "Dori"}
    assert [concern.code for concern in desk.directory().concerns(desk.person("1"))] == ["field/class"]
    with refused("changed-elsewhere"):
        desk.edit(seen, fields={"Class": "8"})
    assert not desk.edit("1", fields={"Class": "7"}).conflicts


def test_a_rosters_other_columns_become_fields_and_are_corrected_only_when_asked(desk, tmp_path):
    roster = tmp_path / "roster.csv"
    imported(desk, roster, "ID;Name;Village;Household;Village;Password\n1;Ana;Kaya;#N/A;North;x\n2;Bo;;007;;x\n")
    assert (fields(desk, "1"), fields(desk, "2")) == ({"Village": "Kaya", "Village (2)": "North"}, {"Household": "007"})
    assert {line.outcome for line in imported(desk, roster)} == {"unchanged"}
    lines = imported(desk, roster, "ID,village\n1,Dori\n2,Kaya\n")
    assert ([line.code for line in lines], fields(desk, "1")["Village"]) == (["details-differ", ""], "Kaya")
    imported(desk, roster, update=True, batch=7)
    assert [fields(desk, one)["Village"] for one in "12"] == ["Dori", "Kaya"]
    desk.undo(7)
    assert fields(desk, "1")["Village"] == "Kaya"
    assert not next(read_rosters(roster)[0].mapped({"village": Meaning.IGNORED}).rows()).fields


def test_a_workbooks_dates_and_merged_cells_are_read_as_they_are_meant(desk, tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    for row in ["ID", "Born", "Household"], ["1", date(2010, 4, 25), "H1"], ["2", None, None]:
        sheet.append(row)
    sheet.merge_cells("C2:C3")
    book.save(path := tmp_path / "roster.xlsx")
    imported(desk, path)
    assert (fields(desk, "1"), fields(desk, "2")) == ({"Born": "2010-04-25", "Household": "H1"}, {"Household": "H1"})
    (path := tmp_path / "polish.csv").write_bytes("ID,Name,Village\n3,Jan,Biała\n".encode("cp1250"))
    with refused("wrong-encoding"):
        imported(desk, path)


@pytest.mark.parametrize("text", ["7\n08\n", "\ufeffID\r\n7\r\n\r\n08", "Class 5\nName;Roll No\nAna;7\nBo;08\n"])
def test_a_list_of_ids_loses_none(tmp_path, text):
    (path := tmp_path / "ids.txt").write_bytes(text.encode())
    assert read_ids(path) == ["7", "08"]


@both_engines
def test_a_photo_is_kept_upright_small_and_without_its_metadata(desk, tmp_path):
    (tags := Image.Exif()).update({0x0112: 6, 0x010F: "SecretCam"})
    Image.fromarray(avatar(1)).resize((1500, 1800)).save(path := tmp_path / "a.jpg", exif=tags, comment="SecretPlace")
    photo = desk.photo(desk.enroll("1", "", photo=path).person)
    assert (Image.open(BytesIO(photo)).size, b"Secret" in photo) == ((480, 400), False)
    (tmp_path / "b.jpg").write_bytes(path.read_bytes()[:900])
    for bad in "b.jpg", "missing.jpg":
        with refused("bad-photo"):
            desk.edit("1", photo=tmp_path / bad)
    assert desk.photo(desk.edit("1", photo=path)) == photo and len(desk.history("1")) == 1


def test_a_photo_merges_comes_back_by_an_undo_and_goes_with_a_withdrawal(desk, other, carry, tmp_path):
    first = desk.photo(desk.enroll("1", "Ana", prints(1), photo=avatar(1), consent=Consent(True, "Yes")).person)
    assert desk.photo(desk.edit("1", photo=avatar(2))) != first
    desk.undo(last_change(desk))
    carry(desk, other)
    assert other.photo(other.person("1")) == first
    other.edit("1", photo=avatar(3))
    desk.withdraw("1")
    carry(other, desk)
    assert (desk.person("1").photo, stored_images(desk)) == (None, 0)
    Image.fromarray(avatar(1)).save(tmp_path / "1.png")
    lines = imported(desk, tmp_path / "r.csv", "ID,Name,Photo\n1,Ana,1.png\n2,Bo,1.png\n3,Cy,3.png\n")
    assert [line.code for line in lines if line.code] == ["consent-refused", "bad-photo"]
    assert [person.photo is not None for person in desk.people()] == [False, True, False]


def test_the_file_shows_no_field_event_desk_or_photo(desk, location, monkeypatch):
    monkeypatch.setenv("FINGERDESK_DESK", "Northgate")
    photo = desk.photo(desk.enroll("1", "", fields={"Diagnosis": "Malaria"}, photo=avatar(1)).person)
    desk.check_in("1", "seen", event=desk.events.add("Treatment", "daily", {"Diagnosis": ["Malaria"]}))
    stored = b"".join(path.read_bytes() for path in Path(location).parent.glob("registry.db*")).lower()
    secrets = b"iagnosis", b"alaria", b"reatment", b"orthgate", str(date.today()).encode(), photo[700:730].lower()
    assert not [secret for secret in secrets if secret in stored]


def test_a_separated_record_has_its_own_photo_again(desk):
    desk.enroll("1", "")
    own = desk.enroll("2", "", photo=avatar(2)).person.photo
    assert desk.join("1", "2").photo == own != desk.edit("1", photo=avatar(1)).photo
    desk.separate("1", "2")
    assert desk.person("2").photo == own


def test_digits_of_another_script_make_no_other_id_household_or_number(desk):
    desk.fields.set("Size", "number")
    assert desk.enroll("417", "", fields={"Household": "H12", "Size": "٢.٥"}).person.fields["size"] == "2.5"
    with refused("similar-id"):
        desk.enroll("٠٤١٧", "")
    desk.enroll("418", "", fields={"Household": "H١٢"})
    assert desk.events.eligible(desk.events.add("Rice", "once", per="Household")) == 1


@pytest.mark.parametrize(
    ("one", "other", "groups"),
    [
        ("N'Diaye", "N’Diaye", 1),
        ("Cœur", "Coeur", 1),
        ("مصطفى", "مصطفي", 1),
        ("آل حمزة", "ال حمـزه", 1),
        ("néant", "néant", 2),
        ("s/n", "s/n", 2),
        ("غير معروف", "غير معروف", 2),
    ],
)
def test_spellings_make_one_household_and_words_for_nothing_make_none(desk, one, other, groups):
    for number, household in enumerate([one, other]):
        desk.enroll(str(number), "", fields={"Household": household})
    assert desk.events.eligible(desk.events.add("Rice", "once", per="Household")) == groups


def test_an_arabic_roster_gives_whole_names_and_no_password(desk, tmp_path):
    imported(
        desk,
        tmp_path / "r.csv",
        "رقم الهوية,الاسم,اسم العائلة,اسم الأب,كلمة المرور,Mot de passe\n7,محمد,حداد,علي,x,y\n",
    )
    assert (desk.person("7").name, fields(desk, "7")) == ("محمد حداد", {"اسم الأب": "علي"})
