import json
from copy import deepcopy
from datetime import date, timedelta
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from fingerdesk import Desk, Finger, FingerdeskError, FingerPrints
from fingerdesk.desk.exchange.exporting import export_person, people_table, visit_table
from fingerdesk.files.spreadsheets import write_table
from fingerdesk.model.directory import Directory
from fingerdesk.model.errors import NotAllowed, WrongPassphrase
from fingerdesk.model.records import Conflict, Person
from fingerdesk.model.roles import Role
from fingerdesk.registry import schema
from tests.support import ADMIN, PASSPHRASE, both_engines, decode_print, pixels, prints, sample

LEFT = Finger.LEFT_INDEX


def test_search_forgives_accents_case_and_order():
    people = [Person("00417", "José Müller"), Person("2", "Jo Strauß")]
    assert [Directory(people).search(text) for text in ("MULLER jose", "417", "strauss", "x")] == [
        people[:1],
        people[:1],
        people[1:],
        [],
    ]


def test_a_poor_print_is_held_back_with_advice_but_still_identifies(desk):
    poor = sample(3, 5, pressure=0.13)
    with pytest.raises(FingerdeskError, match=r"too poor.*press harder"):
        desk.enroll("1", "", [FingerPrints(LEFT, [poor])])
    desk.enroll("1", "", prints(3))
    assert desk.identify(poor).person


@both_engines
def test_visits_are_recorded_once_an_image_and_exported(desk, tmp_path):
    desk.enroll("007", "=Ana", prints(1))
    assert desk.identify(sample(1, 5)).last_visit is None
    assert desk.identify(sample(1, 5)).last_visit == desk.identify(sample(1, 6)).last_visit == desk.visits("007")[0]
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
    assert (details["joined"], len(details["impressions"]), len(details["visits"])) == (
        [{"id": "2", "name": "Anna"}],
        6,
        2,
    )


@both_engines
def test_an_operator_enrolls_but_does_not_administer(desk, location, tmp_path):
    desk.accounts.add("Clerk", "the clerk's words", Role.OPERATOR)
    with Desk.open(location, "the clerk's words", "clerk") as clerk:
        clerk.enroll("1", "", prints(1))
        for forbidden in [
            lambda: clerk.erase("1"),
            lambda: list(people_table(clerk)),
            lambda: export_person(clerk, "1", tmp_path / "1.zip"),
            lambda: clerk.restore(tmp_path / "any", ADMIN),
            lambda: clerk.rebuild(),
            lambda: clerk.accounts.audit_trail(),
            lambda: clerk.accounts.new_recovery_key(),
            lambda: clerk.accounts.add("Friend", PASSPHRASE, Role.ADMINISTRATOR),
        ]:
            with pytest.raises(NotAllowed, match="administrator"):
                forbidden()
        desk.accounts.remove("clerk")
        for work in lambda: clerk.enroll("2"), lambda: clerk.identify(sample(1, 5)):
            with pytest.raises(NotAllowed, match="no longer"):
                work()
    with pytest.raises(FingerdeskError, match="your own account"):
        desk.accounts.remove("ADMIN")


@both_engines
def test_a_passphrase_changes_and_the_recovery_key_replaces_a_lost_one(desk, location):
    desk.accounts.change_passphrase(PASSPHRASE, "soon forgotten")
    with pytest.raises(WrongPassphrase):
        Desk.open(location, PASSPHRASE)
    with Desk.open(location, "a new start", "Heir", desk.recovery_key.lower().replace("-", " ")) as heir:
        assert [known.name for known in heir.accounts.operators()] == ["Heir", "admin"]
        heir.accounts.new_recovery_key()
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
    trail = desk.accounts.audit_trail()
    gone = [f"record {key:016x}"]
    assert [(e.action, trail.about(e)) for e in trail.entries[1:]] == [
        ("enrolled", ["Ana"]),
        ("enrolled", gone),
        ("erased", gone),
    ]
    assert trail.fault is None
    with desk.ledger.session.writing() as connection:
        connection.execute(tamper)
    assert f"after entry {whole_entries}." in desk.accounts.audit_trail().fault


@given(st.lists(st.dictionaries(st.integers(1, 8), st.tuples(st.integers(0, 99), st.integers(0, 3)))))
def test_a_directory_that_follows_changes_equals_one_made_afresh(rounds):
    def listing(people):
        return Directory([p for p in people if not p.held_by], [p for p in people if p.held_by])

    def shown(directory):
        return directory.people, directory.by_key, directory.to_review, directory.search("1"), directory.by_id

    everyone, directory = {}, Directory()
    for changes in rounds:
        for key, (number, kind) in changes.items():
            how = [{}, {"conflicts": (Conflict("name"),)}, {"held_by": (9,)}, None][kind]
            everyone.pop(key, None)
            everyone |= {} if how is None else {key: Person(f"{number}-{key}", key=key, **how)}
        before, earlier = deepcopy(shown(directory)), directory
        directory = directory.with_changes(changes, listing([everyone[key] for key in changes if key in everyone]))
        assert (shown(directory), shown(earlier)) == (shown(listing(everyone.values())), before)
