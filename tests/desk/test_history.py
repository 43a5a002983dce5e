"""Every change can be seen and taken back, but for those that destroy."""

import pytest
from sqlalchemy import select

from fingerdesk import Consent, Desk, Finger
from fingerdesk.registry import schema
from tests.support import PASSPHRASE, both_engines, prints, refused, sample, who

LEFT = Finger.LEFT_INDEX


def stored_images(desk):
    with desk.ledger.session.reading() as connection:
        return len(connection.execute(select(schema.images.c.impression)).all())


def last_change(desk, person_id="1"):
    return desk.history(person_id)[-1].change


@both_engines
def test_edits_show_their_values_and_are_undone_latest_first(desk):
    desk.enroll("1", "Ana")
    desk.edit("1", name="Anna", notes="north")
    first = desk.history("1")[-1]
    assert (first.what, first.operator, [one[:3] for one in first.differences]) == (
        "edited",
        "admin",
        [("name", "Ana", "Anna"), ("notes", "", "north")],
    )
    desk.edit("1", name="Anne")
    with refused("changed-since"):
        desk.undo(first.change)
    desk.undo(last_change(desk))
    desk.undo(first.change.upper(), "a slip")
    assert (desk.person("1").name, desk.person("1").notes, desk.history("1")[-1].reason) == ("Ana", "", "a slip")
    with refused("changed-since"):
        desk.undo(first.change)
    desk.undo(last_change(desk))
    assert desk.person("1").name == "Anna"
    for name in "", "zz", "1", "f" * 17:
        with refused("no-such-change"):
            desk.undo(name)


def test_an_undo_obeys_the_rules(desk):
    desk.enroll("1", "Ana")
    desk.edit("1", new_id="2")
    desk.enroll("1", "Ana")
    with refused("id-in-use"):
        desk.undo(last_change(desk, "2"))


@both_engines
def test_a_retake_is_taken_back_and_a_print_that_another_now_has_is_flagged(desk):
    desk.enroll("1", "", prints(1))
    desk.enroll("1", "", prints(2), retake=True, same_person=True)
    desk.undo(last_change(desk))
    assert [who(desk, finger) for finger in (1, 2)] == ["1", "no-match"]
    desk.enroll("2", "", prints(2, [3, 4]) + prints(3, position=LEFT))
    desk.undo(last_change(desk))
    assert [who(desk, finger) for finger in (1, 2, 3)] == ["no-match", "review", "review"]


@both_engines
def test_separating_gives_each_record_its_own_details_prints_and_visits(desk):
    desk.enroll("1", "Ana", prints(1), notes="north")
    desk.enroll("2", "Bo", prints(2, position=LEFT), notes="south")
    assert desk.join("1", "2").notes == "north south"
    desk.identify(sample(2, 5))
    desk.enroll("1", "", prints(2, [4], LEFT))
    desk.edit("1", name="Anna")
    assert not desk.enroll("2", "Bo").changed  # the roster again
    desk.separate("1", "2")
    assert [(p.label, p.notes, len(p.impressions), len(desk.visits(p))) for p in desk.people()] == [
        ("Anna (1)", "north", 3, 0),
        ("Bo (2)", "south", 4, 1),
    ]
    with refused("not-joined"):
        desk.separate("1", "2")


def test_records_that_are_separated_with_a_finger_in_common_are_flagged(desk):
    desk.enroll("1", "", prints(1))
    desk.enroll("1", "", prints(2), retake=True, same_person=True)
    desk.enroll("2", "", prints(1, [3]))
    desk.undo(last_change(desk))
    assert desk.join("1", "2").flags == ()
    assert [bool(person.flags) for person in desk.separate("1", "2")] == [True, True]


@both_engines
def test_withdrawal_destroys_every_print_and_keeps_the_record(desk, clerk):
    desk.enroll("1", "Ana", prints(1))
    desk.enroll("1", "", prints(1, [3]), retake=True)
    retake = last_change(desk)
    desk.check_in("1", "seen")
    with refused("not-allowed"):
        clerk.withdraw("1")
    person = desk.withdraw("1")
    assert (who(desk, 1), stored_images(desk), person.name, len(desk.visits("1"))) == ("no-match", 0, "Ana", 1)
    assert sample(1).digest.encode() not in dict(desk.ledger.registry.encoded_histories([person.key]))[person.key]
    for change, code in (last_change(desk), "cannot-undo"), (retake, "prints-destroyed"):
        with refused(code):
            desk.undo(change)
    with refused("consent-refused"):
        desk.enroll("1", "", prints(1))
    desk.enroll("1", "", prints(1), consent=Consent(True, "I agree"))
    assert who(desk, 1) == "1"


def test_a_removed_print_is_destroyed_after_its_days_or_at_once(desk, location, monkeypatch):
    for finger in 1, 2:
        desk.enroll(str(finger), "", prints(finger))
        desk.enroll(str(finger), "", prints(finger, [3]), retake=True)
    assert (stored_images(desk), desk.destroy_removed("1"), stored_images(desk)) == (8, 3, 5)
    for days, left in (1, 5), (0, 2):
        monkeypatch.setattr("fingerdesk.desk.records.destroying.KEPT_DAYS", days)
        with Desk.open(location, PASSPHRASE) as later:
            assert (who(later, 2), stored_images(later)) == ("2", left)


def test_an_erasure_reaches_what_other_histories_say_of_the_person(desk):
    ana = desk.enroll("1", "Ana", prints(1)).person
    desk.enroll("2", "Wilhelmina", prints(1, [3]), notes="diabetic", kept_apart="Wilhelmina is the twin")
    desk.join("1", "2")
    desk.separate("1", "2", "Wilhelmina is somebody else")
    desk.erase("2")
    (history,) = dict(desk.ledger.registry.encoded_histories([ana.key])).values()
    assert (b"Wilhelmina" in history, b"diabetic" in history, who(desk, 1)) == (False, False, "1")


def test_an_import_is_undone_as_a_whole_but_for_people_who_have_come_since(desk):
    desk.enroll("known", "Ana")
    for number in 1, 2, 3:
        with desk.transaction(batch=77):
            desk.enroll(str(number), "", prints(number) if number < 3 else [])
    with desk.transaction(batch=77):
        desk.edit("known", name="Anna")
    desk.check_in("2", "seen")
    desk.enroll("3", "", prints(3))
    desk.undo(77)
    assert [(person.label, len(person.impressions)) for person in desk.people()] == [
        ("2", 0),
        ("3", 3),
        ("Ana (known)", 0),
    ]
    desk.enroll("1", "", prints(1))
    desk.erase("1")
    assert stored_images(desk) == 6  # the cancelled record of that ID went too


def test_undoing_a_new_consent_destroys_nothing(desk):
    desk.enroll("1", "", prints(1))
    desk.withdraw("1")
    desk.record_consent("1", Consent(True, "I agree"))
    agreed = last_change(desk)
    desk.enroll("1", "", prints(1))
    with refused("has-prints"):
        desk.undo(agreed)
    assert who(desk, 1) == "1"


def test_neither_an_undo_nor_a_separation_loses_a_refusal(desk):
    desk.enroll("1", "", consent=Consent(False, "I agree"))
    desk.enroll("2", "")
    desk.record_consent("2", Consent(False, "I agree"))
    for person_id in "12":
        with refused("consent-refused"):
            desk.undo(last_change(desk, person_id))
    desk.enroll("3", "", prints(3))
    desk.enroll("4", "", prints(4, position=LEFT))
    desk.withdraw(desk.join("3", "4"))
    assert [person.has_refused for person in desk.separate("3", "4")] == [True, True]


@pytest.mark.parametrize("own_prints", [prints(1), []], ids=["enrolled", "on the roster"])
def test_a_finger_added_during_a_mistaken_join_is_no_plain_match_after_it(desk, own_prints):
    desk.enroll("1", "Gus", own_prints)
    desk.enroll("2", "Hal", prints(2, position=LEFT))
    desk.join("1", "2")
    desk.enroll("1", "", prints(3, position=Finger.RIGHT_THUMB), same_person=True)
    desk.separate("1", "2")
    assert (who(desk, 3), who(desk, 2), desk.person("1").flags[0].kind) == ("review", "2", "taken-while-joined")
    desk.confirm_prints("1", "Gus is here, and it is his")
    assert who(desk, 3) == "1"
