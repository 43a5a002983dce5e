import json
from datetime import date, timedelta
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from fingerdesk import Decision, Desk, Finger, FingerdeskError, FingerPrints
from fingerdesk.desk import administration as admin
from fingerdesk.desk.directory import Directory
from fingerdesk.desk.exchange.exporting import export_person, people_table, visit_table
from fingerdesk.desk.safekeeping import rebuild, restore
from fingerdesk.files.spreadsheets import write_table
from fingerdesk.model.records import Consent, Person
from fingerdesk.registry import schema
from fingerdesk.registry.errors import NotAllowed, WrongPassphrase
from fingerdesk.registry.operators import Role
from tests.support import PASSPHRASE, both_engines, decode_print, pixels, prints, sample

LEFT = Finger.LEFT_INDEX


def test_search_forgives_accents_case_and_order():
    people = [Person("00417", "José Müller"), Person("2", "Jo Strauß")]
    assert [Directory(people).search(text) for text in ("MULLER jose", "417", "strauss", "x")] == [
        people[:1],
        people[:1],
        people[1:],
        [],
    ]


def test_one_finger_cannot_stand_under_two_names(desk):
    desk.enroll("1", "", prints(1))
    with pytest.raises(FingerdeskError, match="left index and the right index are the same"):
        desk.enroll("1", "", prints(1, [4], LEFT))


def test_no_print_is_stored_against_a_refusal(desk):
    desk.enroll("1", consent=Consent(False, "I agree"))
    with pytest.raises(FingerdeskError, match="refused consent"):
        desk.enroll("1", "", prints(1))
    consent = desk.enroll("1", "", prints(1), consent=Consent(True, "I agree", "Their aunt")).person.consent
    assert (consent.guardian, consent.operator, consent.time[:2]) == ("Their aunt", "admin", "20")


def test_a_poor_print_is_held_back_with_advice_but_still_identifies(desk):
    poor = sample(3, 5, pressure=0.13)
    with pytest.raises(FingerdeskError, match=r"too poor.*press harder"):
        desk.enroll("1", "", [FingerPrints(LEFT, [poor])])
    desk.enroll("1", "", prints(3))
    assert desk.identify(poor).person


def test_a_second_finger_settles_a_doubt_and_the_same_finger_does_not(desk):
    desk.enroll("1", "", prints(1) + prints(2, position=LEFT))
    desk.enroll(
        "twin", "", prints(1, [3]) + prints(2, [3], LEFT) + prints(3, position=Finger.LEFT_THUMB), kept_apart="twins"
    )
    desk.enroll("other", "", prints(4))
    first = desk.identify(sample(1, 5))
    assert (first.decision, first.person, {person.id for person in first.finalists}) == (
        Decision.REVIEW,
        None,
        {"1", "twin"},
    )
    assert [desk.identify(sample(finger, 6), after=first).person for finger in (1, 2, 9)] == [None] * 3
    assert [desk.identify(sample(finger, 6), after=first).person.id for finger in (3, 4)] == ["twin", "other"]


def test_two_doubtful_fingers_together_make_a_match(desk, monkeypatch):
    desk.enroll("1", "", prints(1) + prints(2, position=LEFT))
    best = max(desk.identify(sample(finger, 5)).poll.candidates[0].score for finger in (1, 2))
    monkeypatch.setattr("fingerdesk.desk.identification.threshold", lambda _: best + 1)
    monkeypatch.setattr("fingerdesk.desk.identification.REVIEW_MARGIN", best / 2)
    first = desk.identify(sample(1, 5))
    assert (
        first.person
        is desk.identify(sample(1, 5), after=first).person
        is desk.identify(sample(9), after=first).person
        is None
    )
    assert desk.identify(sample(2, 5), after=first).person.id == "1"


@both_engines
def test_visits_are_recorded_once_an_image_and_exported(desk, tmp_path):
    desk.enroll("007", "=Ana", prints(1))
    assert desk.identify(sample(1, 5)).last_visit is desk.identify(sample(1, 5)).last_visit is None
    assert desk.identify(sample(1, 6)).last_visit == desk.visits("007")[0]
    desk.check_in("007", "bandage")
    write_table(tmp_path / "visits.xlsx", visit_table(desk, date.today()))
    cells = list(load_workbook(tmp_path / "visits.xlsx").active)
    assert [row[3].value for row in cells[1:]] == ["identified", "identified", "checked in: bandage"]
    assert [(cell.value, cell.data_type) for cell in cells[1][1:3]] == [("007", "s"), ("=Ana", "s")]
    assert len(list(visit_table(desk, date.today() - timedelta(1)))) == 1


@both_engines
def test_editing_joining_and_exporting_a_person(desk, tmp_path):
    desk.enroll("1", "Ana", prints(1))
    desk.enroll("2", "Anna", prints(2, position=LEFT))
    desk.check_in("2", "seen")
    with pytest.raises(FingerdeskError, match="belongs to Anna"):
        desk.edit("1", new_id="2")
    desk.edit("1", new_id="../one")
    joined = desk.join("../one", "2")
    assert desk.people() == [joined] == [desk.identify(sample(2, 5)).person]
    export_person(desk, "../one", tmp_path / "one.zip")
    with ZipFile(tmp_path / "one.zip") as archive:
        details = json.loads(archive.read("person.json"))
        assert (decode_print(archive.read("left-index-4.png")).pixels == pixels(2, 0)).all()
    assert (details["notes"], len(details["impressions"]), len(details["visits"])) == (
        "Also enrolled as Anna (2).",
        6,
        2,
    )


@both_engines
def test_an_operator_enrolls_but_does_not_administer(desk, location, tmp_path):
    admin.add_operator(desk, "Clerk", "the clerk's words", Role.OPERATOR)
    with Desk.open(location, "the clerk's words", "clerk") as clerk:
        clerk.enroll("1", "", prints(1))
        for forbidden in [
            lambda: clerk.erase("1"),
            lambda: list(people_table(clerk)),
            lambda: export_person(clerk, "1", tmp_path / "1.zip"),
            lambda: restore(clerk, tmp_path / "any", "admin", PASSPHRASE),
            lambda: rebuild(clerk),
            lambda: admin.audit_trail(clerk),
            lambda: admin.new_recovery_key(clerk),
            lambda: admin.add_operator(clerk, "Friend", PASSPHRASE, Role.ADMINISTRATOR),
        ]:
            with pytest.raises(NotAllowed, match="administrator"):
                forbidden()
        admin.remove_operator(desk, "clerk")
        for work in lambda: clerk.enroll("2"), lambda: clerk.identify(sample(1, 5)):
            with pytest.raises(NotAllowed, match="no longer"):
                work()
    with pytest.raises(FingerdeskError, match="your own account"):
        admin.remove_operator(desk, "ADMIN")


@both_engines
def test_a_passphrase_changes_and_the_recovery_key_replaces_a_lost_one(desk, location):
    admin.change_passphrase(desk, PASSPHRASE, "soon forgotten")
    with pytest.raises(WrongPassphrase):
        Desk.open(location, PASSPHRASE)
    with Desk.open(location, "a new start", "Heir", desk.recovery_key.lower().replace("-", " ")) as heir:
        assert [known.name for known in admin.list_operators(heir)] == ["Heir", "admin"]
        admin.new_recovery_key(heir)
    with pytest.raises(WrongPassphrase, match="recovery key"):
        Desk.open(location, "another start", "Thief", desk.recovery_key)


@both_engines
@pytest.mark.parametrize(
    ("tamper", "whole_entries"),
    [
        (schema.audit.delete().where(schema.audit.c.serial == 2), 1),
        (schema.audit.delete().where(schema.audit.c.serial == 4), 3),
        (schema.audit.update().where(schema.audit.c.serial == 3).values(sealed=b"x" * 90), 2),
    ],
)
def test_the_audit_trail_names_no_erased_person_and_shows_alteration(desk, tamper, whole_entries):
    desk.enroll("Ana")
    key = desk.enroll("Bo").person.key
    desk.erase("Bo")
    trail = admin.audit_trail(desk)
    gone = [f"record {key:016x}"]
    assert [(e.action, trail.about(e)) for e in trail.entries[1:]] == [
        ("enrolled", ["Ana"]),
        ("enrolled", gone),
        ("erased", gone),
    ]
    assert trail.fault is None
    with desk.registry.writing() as connection:
        connection.execute(tamper)
    assert f"after entry {whole_entries}." in admin.audit_trail(desk).fault
