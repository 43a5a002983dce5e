"""What a touch leads to."""

from datetime import date, timedelta

import pytest

from fingerdesk import Decision, Finger
from fingerdesk.methods import MATCHER
from fingerdesk.registry.errors import disk_full
from tests.support import prints, sample, who

LEFT, THUMB = Finger.LEFT_INDEX, Finger.LEFT_THUMB


@pytest.fixture
def doubtful(desk, monkeypatch):
    """Ana's two fingers each fall just short of a match. Bo's one is a sure match."""
    desk.enroll("Ana", "", prints(1) + prints(2, position=LEFT))
    desk.enroll("Bo", "", prints(3, [5]))
    scores = [desk.score(sample(finger, 5), "Ana", MATCHER) for finger in (1, 2)]
    monkeypatch.setattr("fingerdesk.desk.identification.searching.threshold", lambda _: max(scores) + 1)
    monkeypatch.setattr("fingerdesk.desk.identification.searching.REVIEW_MARGIN", max(scores) - min(scores) + 2)
    assert [who(desk, finger) for finger in (1, 2, 3)] == ["review", "review", "Bo"]


def named(verdicts):
    return [verdict.person.id if verdict.person else verdict.decision for verdict in verdicts]


def test_only_another_finger_of_the_same_person_settles_a_doubt(desk, doubtful):
    first = desk.identify(sample(1, 5))
    assert named(desk.identify(sample(finger, 5), after=first) for finger in (2, 1, 9, 3)) == [
        "Ana",
        "review",
        "no-match",
        "Bo",
    ]


def test_a_finger_that_two_people_match_is_settled_by_one_that_only_one_has(desk):
    desk.enroll("1", "", prints(1) + prints(2, position=LEFT))
    desk.enroll("twin", "", prints(1, [3]) + prints(2, [3], LEFT) + prints(3, position=THUMB), kept_apart="twins")
    first = desk.identify(sample(1, 5))
    assert (first.decision, {person.id for person in first.finalists}) == (Decision.REVIEW, {"1", "twin"})
    assert named(desk.identify(sample(finger, 6), after=first) for finger in (2, 3)) == ["review", "twin"]


@pytest.mark.parametrize(("between", "last"), [([], "Ana"), ([9], "review"), ([3], "review")])
def test_a_doubt_waits_only_for_the_next_touch(desk, doubtful, between, last):
    queue = desk.begin_identifying()
    assert named(queue.touch(sample(finger, 5), 3) for finger in (1, *between, 2))[-1] == last


def test_a_doubt_lapses_with_time_and_with_a_claim(desk, doubtful, monkeypatch):
    queue = desk.begin_identifying()
    queue.touch(sample(1, 5), 3)
    queue.touch(sample(3, 5), 3, "Bo")
    first = queue.touch(sample(2, 5), 3)
    monkeypatch.setattr("fingerdesk.model.verdict.time", lambda: first.reached + 61)
    assert named([first, queue.touch(sample(1, 5), 3), desk.identify(sample(1, 5), after=first)]) == ["review"] * 3


def test_fingers_given_together_must_be_one_persons_and_are_one_visit(desk):
    desk.enroll("Ana", "", prints(1) + prints(2, position=LEFT))
    desk.enroll("Bo", "", prints(3))
    mixed = list(desk.identify_together(sample(finger, 5) for finger in (1, 9, 3, 2)))
    assert ([one.code for one in mixed], desk.visits("Ana")) == (
        ["another-person", "nobody", *["another-person"] * 2],
        [],
    )
    verdicts = list(desk.identify_together(sample(finger, 5) for finger in (1, 9, 2)))
    assert named(verdicts) == ["Ana", "no-match", "Ana"]
    assert desk.identify(sample(3, 5), after=verdicts[0]).decision is Decision.REVIEW
    assert [len(desk.visits(person)) for person in ("Ana", "Bo")] == [1, 0]


@pytest.mark.parametrize("fingers", [(1, 3), (3, 1), (1, 2, 3), (3, 1, 2)])
def test_a_print_that_is_only_close_to_somebody_else_names_nobody_together(desk, doubtful, fingers):
    assert set(named(desk.identify_together(sample(finger, 5) for finger in fingers))) == {"review"}


def test_a_finger_that_matches_several_others_contradicts_in_either_order(desk):
    desk.enroll("Ana", "", prints(1))
    desk.enroll("twin", "", prints(1, [3]), kept_apart="twins")
    desk.enroll("Bo", "", prints(3))
    assert named(desk.identify_together([sample(3, 5), sample(1, 5)])) == ["review"] * 2
    assert desk.identify(sample(3, 5), after=desk.identify(sample(1, 5))).code == "another-person"


@pytest.mark.parametrize("chance", ["finger", "first touch", "second touch"])
def test_two_peoples_doubtful_touches_name_nobody_although_they_agree_by_chance(desk, monkeypatch, chance):
    desk.enroll("Ana", "", prints(1, [0]))
    desk.enroll("Bo", "", prints(3, [0]))
    scores = [desk.score(sample(finger, 5), person, MATCHER) for finger, person in ((1, "Ana"), (3, "Bo"))]
    searching = "fingerdesk.desk.identification.searching"
    monkeypatch.setattr(f"{searching}.threshold", lambda _: max(scores) + 1)
    monkeypatch.setattr(f"{searching}.REVIEW_MARGIN", max(scores) - min(scores) + 2)
    if chance == "finger":
        monkeypatch.setattr(f"{searching}.SECOND_FINGER", 0)
    else:
        monkeypatch.setattr(MATCHER, "combined", lambda *_: sample(1 if chance == "first touch" else 3).template)
        monkeypatch.setattr(MATCHER, "_search_fingers", MATCHER.search)
    queue = desk.begin_identifying()
    assert named(queue.touch(sample(finger, 5), 3) for finger in (1, 3)) == ["review"] * 2


def test_a_match_is_shown_although_its_visit_cannot_be_written(desk, monkeypatch):
    def fail(*_):
        raise disk_full()

    desk.enroll("Ana", "", prints(1))
    monkeypatch.setattr("fingerdesk.registry.audit.append", fail)
    for verdict in desk.identify(sample(1, 5)), desk.verify(sample(1, 5), "Ana"):
        assert (verdict.person.id, verdict.unrecorded.code) == ("Ana", "disk-full")
    assert (desk.identify(sample(2)).decision, desk.visits("Ana")) == (Decision.NO_MATCH, [])


def test_searches_views_and_listings_are_audited(desk, clerk):
    desk.enroll("Ana", "", prints(1))
    clerk.identify(sample(2))
    clerk.verify(sample(2), "Ana")
    clerk.identify(sample(1, 5), visit=False)
    assert (len(clerk.people()), clerk.visits("Ana")) == (1, [])
    clerk.enroll("Ana", "", prints(1, [4]), retake=True)
    trail = desk.accounts.audit_trail()
    assert [entry.action for entry in trail.only(date.today(), "clerk")] == [
        "no-match",
        "not-verified",
        "looked-up",
        "listed",
        "viewed",
        "retaken",
    ]
    assert [entry.action for entry in trail.only(person_id="Ana")] == [
        "enrolled",
        "not-verified",
        "looked-up",
        "viewed",
        "retaken",
    ]
    assert trail.only(date.today() - timedelta(1)) == []
