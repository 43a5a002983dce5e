"""The rules that a record obeys, however the change arrives."""

import pytest

from fingerdesk import Consent, Desk, Finger
from tests.support import PASSPHRASE, both_engines, ids, prints, refused, sample, who

RIGHT, LEFT, THUMB, UNNAMED = Finger.RIGHT_INDEX, Finger.LEFT_INDEX, Finger.LEFT_THUMB, Finger.UNKNOWN

AGREED, REFUSAL = Consent(True, "I agree"), Consent(False, "I agree")


@pytest.fixture
def two(desk):
    return desk.enroll("1", "Ana", prints(1)).person, desk.enroll("2", "Bo", prints(2)).person


@both_engines
def test_two_different_fingers_never_stand_under_one_name(desk, two):
    for attempt in (
        lambda: desk.join("1", "2"),
        lambda: desk.enroll("1", "", prints(3), same_person=True),
        lambda: desk.enroll("1", "", prints(3) + prints(4, position=LEFT), same_person=True),
    ):
        with refused("fingers-differ"):
            attempt()
    assert (desk.people(), [who(desk, finger) for finger in (1, 2, 3)]) == (list(two), ["1", "2", "no-match"])


def test_a_matching_finger_does_not_carry_in_a_differing_one(desk):
    desk.enroll("1", "", prints(1) + prints(2, position=LEFT))
    with refused("fingers-differ"):
        desk.enroll("1", "", prints(1, [4]) + prints(3, position=LEFT))


def test_one_sitting_cannot_give_two_fingers_one_name(desk):
    with refused("impressions-differ"):
        desk.enroll("1", "", prints(1) + prints(2))
    with refused("same-finger-twice"):
        desk.enroll("1", "", prints(1) + prints(1, [4], LEFT))


def test_only_an_administrator_overrides_differing_fingers_and_only_those(desk, clerk, two):
    for attempt in (
        lambda: clerk.join("1", "2", "sure"),
        lambda: clerk.enroll("1", "", prints(3), same_person=True, override="sure"),
    ):
        with refused("not-allowed"):
            attempt()
    with refused("reason-needed"):
        desk.join("1", "2", " ")
    desk.join("1", "2", "a scar")
    assert (who(desk, 2), desk.history("1")[-1].reason) == ("1", "a scar")
    assert "overridden" in [entry.action for entry in desk.accounts.audit_trail().entries]
    assert desk.enroll("1", "", prints(2, [4])).changed
    with refused("fingers-differ"):
        desk.enroll("1", "", prints(3), same_person=True)


def test_mixed_up_hands_are_put_right(desk):
    desk.enroll("1", "", prints(1) + prints(2, position=LEFT))
    enrollment = desk.enroll("1", "", prints(2, [4]) + prints(1, [4], LEFT))
    assert enrollment.corrected == {RIGHT: LEFT, LEFT: RIGHT}
    desk.enroll("2", "", prints(2, [6]) + prints(1, [6], LEFT), kept_apart="the dialog was misread")
    assert [one.finger for one in desk.join("1", "2").impressions[-4:]] == [LEFT, RIGHT] * 2


@pytest.mark.parametrize("position", [UNNAMED, THUMB])
def test_a_retake_without_a_name_replaces_only_the_finger_that_matches(desk, position):
    desk.enroll("1", "", prints(1, position=position) + prints(2, position=UNNAMED))
    person = desk.enroll("1", "", prints(1, [4], UNNAMED), retake=True).person
    assert [(one.digest, one.finger) for one in person.impressions] == [
        *((sample(2, touch).digest, UNNAMED) for touch in range(3)),
        (sample(1, 4).digest, position),
    ]
    with refused("finger-needed"):
        desk.enroll("1", "", prints(3, position=UNNAMED), retake=True, same_person=True)


def test_a_retake_by_a_stranger_needs_vouching_and_the_wrong_hand_replaces_nothing(desk):
    desk.enroll("1", "", prints(1) + prints(2, position=LEFT))
    with refused("id-in-use"):
        desk.enroll("1", "", prints(3), retake=True)
    assert len(desk.enroll("1", "", prints(2, [4]), retake=True).person.impressions) == 7
    desk.enroll("1", "", prints(3), retake=True, same_person=True)
    assert [who(desk, finger) for finger in (1, 2, 3)] == ["no-match", "1", "1"]


def test_keeping_apart_covers_only_the_people_who_were_shown(desk, two):
    with refused("already-enrolled") as raised:
        desk.enroll("3", "", prints(1, [4]) + prints(2, [4], LEFT), kept_apart="twins", apart_from=[two[0]])
    assert (raised.value.holder.id, ids(desk)) == ("2", ["1", "2"])


def test_a_refusal_keeps_prints_out_until_a_consent_is_recorded_on_purpose(desk):
    desk.enroll("1", consent=REFUSAL)
    desk.enroll("2", "", prints(2))
    for attempt in (
        lambda: desk.enroll("1", "", prints(1)),
        lambda: desk.enroll("1", "", prints(1), same_person=True, retake=True),
        lambda: desk.enroll("1", "", prints(1), consent=Consent(True, "", "Their aunt")),
        lambda: desk.enroll("1", consent=Consent(True, " ")),
        lambda: desk.enroll("3", "", prints(3), consent=REFUSAL),
        lambda: desk.join("1", "2"),
        lambda: desk.join("2", "1"),
    ):
        with refused("consent-refused"):
            attempt()
    with refused("has-prints"):
        desk.record_consent("2", REFUSAL)
    consent = desk.enroll("1", "", prints(1), consent=AGREED._replace(guardian="Their aunt")).person.consent
    assert (who(desk, 1), consent.guardian, consent.operator, consent.time[:2]) == ("1", "Their aunt", "admin", "20")


@pytest.mark.parametrize(("known", "typed"), [("AB12", "ab12"), ("00017", "17"), ("S017", "s17"), ("417", "417 (2)")])
def test_like_ids_are_neither_joined_nor_told_apart_silently(desk, known, typed):
    desk.enroll(known, "Ana")
    desk.enroll("other")
    for attempt in lambda: desk.enroll(typed, "Ana", same_person=True), lambda: desk.edit("other", new_id=typed):
        with refused("similar-id"):
            attempt()
    with refused("no-such-person") as raised:
        desk.check_in(typed, "no print")
    assert f"Ana ({known})" in str(raised.value)
    desk.enroll(typed, "Ana", distinct_id=True)
    assert (len(ids(desk)), desk.directory().to_review) == (3, [])


def test_a_person_seen_earlier_is_found_by_their_record_and_not_by_their_id(desk, two):
    ana, bo = two
    desk.edit("1", new_id="9", notes="newer")
    desk.edit("2", new_id="1")
    for stale in (
        lambda: desk.erase(ana),
        lambda: desk.withdraw(ana),
        lambda: desk.join(ana, bo),
        lambda: desk.edit(ana, notes="older"),
        lambda: desk.enroll("1", "", prints(3, position=LEFT), same_person=ana),
    ):
        with refused("changed-elsewhere"):
            stale()
    desk.check_in(ana, "seen")
    desk.edit(ana, new_id="1", name="Anna", notes="")  # as a form sends what was not touched
    assert [(p.id, p.name, p.notes, len(desk.visits(p))) for p in desk.people()] == [
        ("1", "Bo", "", 0),
        ("9", "Anna", "newer", 1),
    ]


def test_a_refusal_inside_a_transaction_leaves_the_rest_of_it(desk, two, location):
    with desk.transaction():
        desk.enroll("3")
        with refused("already-enrolled"):
            desk.enroll("4", "", prints(1, [4]))
    with Desk.open(location, PASSPHRASE) as reopened:
        assert (ids(reopened), reopened.directory().to_review) == (["1", "2", "3"], [])
