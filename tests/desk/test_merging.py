"""Offline desks that swap backups."""

from dataclasses import replace
from pathlib import Path

import pytest

from fingerdesk import Consent, Desk, Finger
from fingerdesk.desk.exchange.merging import MergeReport
from tests.support import ADMIN, PASSPHRASE, both_engines, ids, prints, refused, sample, who

LEFT, THUMB = Finger.LEFT_INDEX, Finger.LEFT_THUMB


@pytest.fixture
def swap(desk, other, carry):
    """Both ways, after which the two must agree and have nothing more to tell each other."""

    def swapping():
        report = carry(other, desk)
        carry(desk, other)
        assert carry(other, desk) == MergeReport()
        assert [replace(p, removed=()) for p in desk.people()] == [replace(p, removed=()) for p in other.people()]
        return report

    return swapping


@pytest.fixture(params=["each imported the roster", "one record"])
def roster(request, desk, other, carry):
    desk.enroll("417", "Ana", notes="north")
    other.enroll("417", "Ana", notes="north") if request.param != "one record" else carry(desk, other)
    return request.param


def codes(desk, person_id):
    return [concern.code for concern in desk.directory().concerns(desk.person(person_id))]


@both_engines
def test_each_detail_merges_by_itself_and_a_clearing_stays(desk, other, roster, swap):
    desk.edit("417", name="Anna")
    other.edit("417", notes="")
    swap()
    assert [(person.label, person.notes, person.conflicts) for person in desk.people()] == [("Anna (417)", "", ())]


def test_two_edits_made_apart_are_both_kept_until_one_is_chosen(desk, other, roster, swap):
    desk.enroll("417", "", prints(1))
    desk.edit("417", name="Anna")
    other.edit("417", name="Anne")
    assert swap().conflicts == [("417", "", "name")]
    assert (desk.person("417").conflicts[0].values, who(desk, 1)) == (("Anne", "Anna"), "417")
    other.edit("417", name="Anne")
    swap()
    assert (desk.person("417").name, codes(desk, "417")) == ("Anne", [])


def test_a_roster_keeps_its_names_when_a_desk_of_folders_is_merged(desk, other, swap):
    desk.enroll("417", "Ana")
    other.enroll("417", "", prints(1))
    other.check_in("417", "seen")
    report = swap()
    assert (report.added, report.updated, report.visits) == (0, 1, 1)
    assert desk.identify(sample(1, 5)).person.label == "Ana (417)"


def test_a_retaken_print_stays_removed(desk, other, roster, swap):
    other.enroll("417", "", prints(1))
    swap()
    desk.enroll("417", "", prints(2), retake=True, same_person=True)
    other.edit("417", notes="later, by its clock")
    swap()
    assert [who(other, finger) for finger in (1, 2)] == ["no-match", "417"]


def test_different_fingers_under_one_id_are_never_fused_unflagged(desk, other, roster, swap):
    desk.enroll("417", "", prints(1))
    other.enroll("417", "", prints(2))
    swap()
    if roster == "one record":
        assert (codes(desk, "417"), who(desk, 1), desk.verify(sample(2, 5), "417").decision) == (
            ["fingers-differ"],
            "review",
            "review",
        )
        person = desk.person("417")
        desk.remove_prints(
            person,
            [one.key for one in person.impressions if one.digest in {s.digest for s in prints(2)[0].samples}],
            "a stranger's",
        )
        assert (who(desk, 1), who(desk, 2)) == ("417", "no-match")
    else:
        assert ({who(desk, 1), who(desk, 2)}, codes(desk, "417 (2)")) == ({"417", "417 (2)"}, ["same-id"])


def test_one_record_enrolled_at_two_desks_with_no_finger_in_common_is_flagged(desk, other, carry, swap):
    desk.enroll("417")
    carry(desk, other)
    desk.enroll("417", "", prints(1))
    other.enroll("417", "", prints(2, position=LEFT))
    assert swap().flagged == [("417", "", "no-common-finger")]
    desk.enroll("417", "", prints(1, [3]))
    assert who(desk, 1) == "review"
    desk.confirm_prints("417", "both fingers were seen on one person")
    swap()
    assert who(other, 2) == "417"


def test_a_person_enrolled_at_two_desks_is_one_whichever_hand_each_wrote(desk, other, roster, swap):
    desk.enroll("417", "", prints(1) + prints(2, position=LEFT))
    other.enroll("417", "", prints(2, [0, 3]) + prints(1, [3], LEFT))
    swap()
    assert (ids(desk), codes(desk, "417"), len(desk.person("417").impressions)) == (["417"], [], 8)


def test_a_later_merge_revises_who_is_one_but_a_local_change_does_not(desk, other, carry, tmp_path):
    desk.enroll("417", "Ana")
    other.enroll("417", "Ana", prints(1))
    carry(other, desk)
    assert ids(desk) == ["417"]
    with Desk.create(tmp_path / "third.db", PASSPHRASE) as third:
        third.enroll("417", "Ana", prints(2))
        carry(third, desk)
    assert ids(desk) == ["417", "417 (2)", "417 (3)"]
    desk.withdraw(who(desk, 2))
    assert (len(ids(desk)), who(desk, 1).startswith("417")) == (3, True)


def test_a_retake_does_not_split_a_person_whom_that_finger_made_one(desk, other, swap):
    desk.enroll("417", "", prints(1) + prints(2, position=LEFT))
    other.enroll("417", "", prints(1, [3]) + prints(3, position=THUMB))
    swap()
    desk.enroll("417", "", prints(1, [4]), retake=True)
    swap()
    assert [who(other, finger) for finger in (1, 2, 3)] == ["417"] * 3


def test_like_ids_and_disagreeing_names_stay_apart_and_are_listed(desk, other, swap):
    for each, people in (desk, {"ab1": "Ana", "2": "Bo"}), (other, {"AB1": "Ana", "2": "Cy"}):
        for person_id, name in people.items():
            each.enroll(person_id, name)
    assert swap().conflicts == [("2", "2 (2)", "same-id"), ("AB1", "ab1", "similar-id")]
    assert not desk.enroll("2", "Bo").changed and not desk.enroll("2", "Cy").changed
    desk.edit("2 (2)", new_id="3")
    desk.join("ab1", "AB1")
    swap()
    assert (ids(other), other.directory().to_review) == (["2", "3", "ab1"], [])


def test_a_refusal_wins_over_a_consent_given_apart(desk, other, roster, swap):
    desk.enroll("417", consent=Consent(False, "I agree"))
    other.enroll("417", "", prints(1), consent=Consent(True, "I agree"))
    swap()
    assert (who(other, 1), other.person("417").has_refused, codes(other, "417")) == ("no-match", True, ["consent"])
    other.record_consent("417", Consent(True, "I agree"))
    swap()
    assert (who(desk, 1), codes(desk, "417")) == ("417", [])


def test_a_withdrawal_destroys_prints_that_were_taken_apart_from_it(desk, other, carry, swap):
    desk.enroll("417", "", prints(1))
    carry(desk, other)
    desk.withdraw("417")
    desk.record_consent("417", Consent(True, "I agree"))
    other.enroll("417", "", prints(2, position=LEFT), same_person=True)
    kept = other.person("417").impressions
    swap()
    assert [other.ledger.registry.image(one.key) for one in kept] == [None] * 6


@both_engines
def test_an_erased_person_does_not_come_back_from_a_desk_that_enrolled_them_by_itself(desk, other, swap):
    desk.enroll("417", "Ana", prints(1))
    other.enroll("0417", "Ana", prints(1, [3]))
    desk.erase("417")
    assert swap().held == ["0417"]
    assert (ids(desk), who(desk, 1), who(other, 1)) == ([], "no-match", "no-match")
    desk.enroll("417", "Bo", prints(2))  # the ID is given out again
    other.release("0417", "it is her sister")
    swap()
    assert [who(desk, finger) for finger in (1, 2)] == ["0417", "417"]


def test_erasing_one_of_two_people_with_an_id_spares_the_other(desk, other, swap):
    desk.enroll("417", "", prints(1))
    other.enroll("417", "", prints(2))
    swap()
    desk.erase(who(desk, 1))
    swap()
    assert [who(other, finger) for finger in (1, 2)] == ["no-match", "417"]


def test_a_record_joined_elsewhere_to_an_erased_one_is_held_for_an_administrator(desk, other, clerk, swap):
    other.enroll("a", "", prints(1))
    swap()
    desk.enroll("b", "", prints(2, position=LEFT))
    desk.join("b", "a")
    other.erase("a")
    assert (swap().held, ids(desk), who(desk, 2), clerk.directory().to_review) == (["b"], [], "no-match", [])
    desk.erase("b")
    assert desk.directory().to_review == []


@both_engines
def test_a_flagged_duplicate_is_no_plain_match_by_any_of_its_fingers(desk, other, swap):
    desk.enroll("here", "", prints(1) + prints(2, position=LEFT))
    other.enroll("there", "", prints(1, [3, 4]))
    assert swap().flagged == [("here", "there", "duplicate")]
    first = desk.identify(sample(1, 5))
    assert {first.code, desk.identify(sample(2, 5), after=first).code, desk.verify(sample(2, 5), "here").code} == {
        "flagged"
    }
    other.keep_apart("here", "there", "twins")
    swap()
    assert (who(desk, 2), desk.visits("here")) == ("here", [])


@pytest.mark.parametrize("erased", ["1", "2"])
def test_a_join_that_a_restore_undid_does_not_carry_an_erasure_to_the_other(desk, other, swap, tmp_path, erased):
    desk.enroll("1", "", prints(1))
    desk.enroll("2", "", prints(2, position=LEFT))
    desk.backups.write(tmp_path / "morning")
    desk.join("1", "2")
    swap()
    desk.restore(tmp_path / "morning", ADMIN)
    desk.erase(erased)
    swap()
    assert {who(other, 1), who(other, 2)} == {"no-match", *{"1", "2"} - {erased}}


@both_engines
def test_a_merge_can_be_previewed_and_leaves_a_safety_copy(desk, other, carry):
    desk.enroll("1", "", prints(1))
    other.enroll("2", "", prints(1, [3]))
    preview = carry(other, desk, dry_run=True)
    assert (preview.added, len(preview.flagged), ids(desk), who(desk, 1)) == (1, 1, ["1"], "1")
    done = carry(other, desk)
    assert done == preview
    desk.restore(Path(done.safety_copy), ADMIN)
    assert (ids(desk), who(desk, 1)) == (["1"], "1")


@pytest.mark.parametrize("act", [Desk.erase, Desk.withdraw])
def test_an_id_that_may_have_changed_hands_destroys_nobody_until_it_is_looked_up(desk, other, carry, act):
    desk.enroll("7", "Gus", prints(1))
    other.enroll("7", "Hal", prints(2))
    desk.people()
    carry(other, desk)
    with refused("shared-id"):
        act(desk, "7")
    first, second = desk.people()
    act(desk, "7")
    if act is Desk.erase:
        with refused("shared-id"):  # the same command again
            act(desk, "7")
    assert (who(desk, 1 + (first.name == "Hal")), desk.person(second).impressions) == ("no-match", second.impressions)


def test_an_erasure_names_the_other_record_that_may_be_theirs(desk, other, carry):
    desk.enroll("2", "Bo", prints(1))
    other.enroll("22", "Bo", prints(1, (3, 4)))
    carry(other, desk)
    person, (remark,) = desk.erase("2")
    assert (person.label, remark[:7]) == ("Bo (2)", "Bo (22)")


@pytest.mark.parametrize("corrected_here", [True, False])
def test_a_corrected_id_does_not_bring_an_erased_person_back(desk, other, swap, corrected_here):
    for each, touches in (desk, (0, 1)), (other, (2, 3)):
        each.enroll("10", "Ana", prints(1, touches))
    (desk if corrected_here else other).edit("10", new_id="11")
    desk.erase(desk.people()[0])
    swap()
    assert (who(desk, 1), who(other, 1), len(desk.directory().held)) == ("no-match", "no-match", 1)


def test_an_erasure_spares_those_here_who_once_had_the_id_or_have_a_former_one(desk, other, swap):
    for person_id, finger in ("1", 1), ("2", 2):
        desk.enroll("10", "", prints(finger))
        desk.edit("10", new_id=person_id)
    desk.enroll("10", "", prints(3))
    desk.erase("1")
    swap()
    assert [who(other, finger) for finger in (1, 2, 3)] == ["no-match", "2", "10"]


@pytest.mark.parametrize(("name", "found"), [("Ana", "no-match"), ("Bo", "10")])
def test_a_corrected_id_does_not_hide_a_withdrawal(desk, other, swap, name, found):
    desk.enroll("10", "Ana", prints(1))
    other.enroll("10", name, prints(2))
    desk.withdraw(desk.edit("10", new_id="11"))
    swap()
    assert (who(other, 2), codes(other, "11")) == (found, ["consent"] * (name == "Ana"))


def test_a_removed_finger_comes_back_with_the_doubt_that_it_raised(desk, other, carry):
    desk.enroll("6", "Ana")
    carry(desk, other)
    desk.enroll("6", "", prints(1))
    left = other.enroll("6", "", prints(2, position=Finger.LEFT_INDEX)).person.impressions
    carry(other, desk)
    desk.remove_prints("6", [one.key for one in left], "a slip")
    desk.undo(desk.history("6")[-1].change)
    assert (len(desk.person("6").impressions), codes(desk, "6")) == (6, ["no-common-finger"])


def test_a_visit_by_a_clock_that_runs_ahead_does_not_hide_todays(desk, monkeypatch):
    desk.enroll("1", "", prints(1))
    with monkeypatch.context() as ahead:
        ahead.setattr("fingerdesk.desk.events.admitting.now", lambda: "2999-01-01T00:00:00+00:00")
        desk.check_in("1", "seen")
    today = desk.check_in("1", "seen").visit
    assert desk.identify(sample(1, 5)).last_visit == today


def test_records_that_were_one_at_the_other_desk_and_part_in_a_merge_are_flagged(desk, other, carry):
    desk.enroll("2", "", prints(1))
    other.enroll("2", "", prints(1, (3, 4)))
    carry(desk, other)
    desk.edit("2", new_id="3")
    carry(other, desk)
    assert (codes(desk, "2"), codes(desk, "3")) == (["duplicate"], ["duplicate"])


@pytest.mark.parametrize("how", ["separate", "undo", "restore"])
def test_taking_a_join_back_does_not_split_those_whom_a_merge_made_one(desk, other, swap, tmp_path, how):
    for each in desk, other:
        each.enroll("1", "Ana")
        each.enroll("2", "Bo")
    swap()
    before = [person.records for person in desk.people()]
    desk.backups.write(tmp_path / "before")
    desk.join("1", "2")
    swap()
    {
        "separate": lambda: desk.separate("1", "2"),
        "undo": lambda: desk.undo(desk.history("1")[-1].change),
        "restore": lambda: desk.restore(tmp_path / "before", ADMIN),
    }[how]()
    swap()
    assert [person.records for person in other.people()] == before
