"""Nobody is turned away who could be matched, and everything that a person gave is used."""

from dataclasses import replace

import cv2
import pytest

from fingerdesk import Decision, Desk, Finger, FingerPrints, Print, Sample
from fingerdesk.methods import MATCHER
from fingerdesk.methods.minutiae.scale import LOWEST_THRESHOLD, REVIEW_MARGIN
from tests.support import ADMIN, PASSPHRASE, both_engines, ids, part_of, prints, refused, sample, who

INDEX = Finger.RIGHT_INDEX


def poor(finger, touch=0):
    return sample(finger, touch, pressure=0.2)


def given(*samples):
    return [FingerPrints(INDEX, samples)]


def test_poor_impressions_that_match_are_enrolled_and_marked_until_a_better_one_comes(desk):
    done = desk.enroll("1", "", given(poor(1, 0), poor(1, 1), poor(2)))
    assert (len(done.enrolled), [one.code for one in done.refused]) == (2, ["poor-print"])
    assert (done.person.poor_fingers, who(desk, 1), who(desk, 2)) == ([INDEX], "1", "no-match")
    assert "right index" in done.remarks[0]
    assert desk.enroll("1", "", prints(1, [3])).person.poor_fingers == []


def test_a_record_with_only_poor_prints_is_listed_for_review(desk, fingerdesk):
    desk.enroll("1", "", given(poor(1, 0), poor(1, 1)))
    desk.enroll("2", "", prints(2))
    (listed,) = fingerdesk("people", "--review", "--json").lines
    assert (listed["id"], listed["review"], listed["flagged"]) == ("1", ["poor-prints"], [])
    assert fingerdesk("people", "--review").out.count("Only poor prints") == 1
    desk.enroll("1", "", prints(1, [3]))
    assert desk.directory().to_review == []


@both_engines
def test_the_poor_mark_outlasts_saving_merging_and_restoring(desk, other, carry, location, tmp_path):
    def marks(at):
        return [[one.poor for one in person.impressions] for person in at.people()]

    desk.enroll("1", "", given(poor(1, 0), poor(1, 1)))
    other.enroll("2", "", given(sample(2), poor(2, 1)))
    assert [carry(desk, other).conflicts, carry(other, desk).conflicts] == [[], []]
    desk.backups.write(tmp_path / "backup")
    desk.enroll("1", "", prints(1, [3]), retake=True)
    desk.restore(tmp_path / "backup", ADMIN)
    with Desk.open(location, PASSPHRASE) as reopened:
        assert marks(reopened) == marks(other) == [[True, True], [False, True]]


@pytest.mark.parametrize("touches", [[(1, 0)], [(1, 0), (1, 0)], [(1, 0), (2, 0)], [(1, 0), (1, 1), (2, 0), (2, 1)]])
def test_a_poor_impression_needs_another_touch_to_bear_it_out(desk, touches):
    with refused("poor-print"):
        desk.enroll("1", "", given(*(poor(*touch) for touch in touches)))
    assert ids(desk) == []


COPIES = {
    "saved again": lambda image: cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 40])[1], 0),
    "cropped": lambda image: image[140:-30, 21:].copy(),
    "turned": lambda image: cv2.warpAffine(
        image, cv2.getRotationMatrix2D((180, 210), 9, 1), (360, 420), borderValue=248
    ),
}


def copy_of(original, how="saved again"):
    return Sample.of(Print(COPIES[how](original.taken.pixels)))


@pytest.mark.parametrize("how", COPIES)
def test_a_copy_of_a_poor_impression_does_not_bear_it_out(desk, how):
    copy, session = copy_of(poor(1), how), desk.begin_enrolling()
    with refused("poor-print"):
        desk.enroll("1", "", given(poor(1), copy))
    for touch, code in (poor(1), "poor-print"), (copy, "repeated-image"):
        with refused(code):
            session.touch(touch, "1")
    assert desk.enroll("1", "", given(poor(1), copy, poor(1, 1))).person.poor_fingers == [INDEX]


def test_a_copy_of_a_sound_impression_is_no_second_touch_either(desk):
    with refused("impressions-differ"):
        desk.enroll("1", "", given(sample(1), sample(2), copy_of(sample(2))))
    (session := desk.begin_enrolling()).touch(sample(1), "1")
    with refused("repeated-image"):
        session.touch(copy_of(sample(1)), "1")


def test_a_strangers_poor_impressions_do_not_outvote_a_sound_one(desk):
    done = desk.enroll("1", "", given(poor(2, 0), poor(2, 1), sample(1), poor(1, 1)))
    assert (done.enrolled, done.person.poor_fingers) == ([sample(1), poor(1, 1)], [])


def test_poor_impressions_of_someone_enrolled_are_still_a_duplicate(desk):
    desk.enroll("1", "", prints(1))
    with refused("already-enrolled"):
        desk.enroll("2", "", given(poor(1, 3), poor(1, 4)))


def test_at_the_desk_advice_comes_first_and_matching_touches_then_count(desk):
    session = desk.begin_enrolling()
    for touch in poor(1, 0), poor(2, 0), poor(3, 0):
        with refused("poor-print") as error:
            session.touch(touch, "1")
        assert "press harder" in str(error.value)
    assert session.draft.fingers == []
    assert session.touch(poor(1, 1), "1").touches[INDEX] == (poor(1, 0), poor(1, 1))
    with refused("poor-print"):
        session.touch(poor(2, 1), "1")
    assert session.touch(poor(1, 2), "1").finger is Finger.LEFT_INDEX


def test_held_touches_lapse_when_another_id_is_typed(desk):
    session = desk.begin_enrolling()
    for touch, person_id in enumerate("1122"):
        with refused("poor-print"):
            session.touch(poor(1, touch), person_id)
    assert session.touch(poor(1, 4), "2 ").touches[INDEX] == (poor(1, 2), poor(1, 3), poor(1, 4))


def test_a_slap_says_once_that_its_poor_fingers_are_held(desk):
    slap = Sample.of_slap([replace(poor(1), finger=INDEX), replace(poor(2), finger=Finger.RIGHT_MIDDLE)])
    with refused("fingers-left-out") as error:
        desk.begin_enrolling().touch(slap, "1")
    assert [str(error.value).count(words) for words in ("too poor", "is held")] == [2, 1]


def test_a_good_touch_after_advice_leaves_the_poor_one_out(desk):
    session = desk.begin_enrolling()
    with refused("poor-print"):
        session.touch(poor(1), "1")
    assert session.touch(sample(1, 1), "1").touches[INDEX] == (sample(1, 1),)


def halves(finger, first=0):
    return part_of(finger, first, rows=(0, 250)), part_of(finger, first + 1, rows=(160, 420))


@pytest.fixture
def only_both_will_do(monkeypatch):
    """Sets the threshold a little above what either of two templates scores against a third."""

    def raise_it(two, third):
        least = max(MATCHER.score(one.template, third.template) for one in two) + 5
        for module in "desk.identification.searching", "methods.minutiae":
            monkeypatch.setattr(f"fingerdesk.{module}.threshold", lambda _: least)

    return raise_it


def test_a_probe_that_overlaps_each_impression_a_little_matches_them_together(desk, only_both_will_do):
    desk.enroll("whole", "", given(*halves(1)))
    desk.enroll("half", "", given(halves(2)[0]))
    only_both_will_do(halves(1), sample(1, 5))
    assert who(desk, 1) == desk.verify(sample(1, 5), "whole").person.id == "whole"


def test_a_second_touch_is_laid_together_with_a_doubtful_first(desk, only_both_will_do):
    desk.enroll("1", "", prints(1, [0]))
    (top, bottom), queue = halves(1, 5), desk.begin_identifying()
    only_both_will_do((top, bottom), sample(1))
    for claim in "", "1":
        verdicts = [queue.touch(one, 3, claim) for one in (top, top, halves(2)[0], bottom, top)]
        assert [one.decision is Decision.MATCH for one in verdicts] == [False] * 4 + [True]
        assert (verdicts[-1].code, verdicts[-1].person.id) == ("two-touches", "1")


def test_only_images_of_one_finger_are_laid_together_and_they_match_no_stranger():
    whole = MATCHER.combined(*(one.template for one in halves(1)))
    assert (
        max(MATCHER.score(whole, sample(other).template) for other in range(2, 10)) < LOWEST_THRESHOLD - REVIEW_MARGIN
    )
    assert MATCHER.combined(sample(1).template, sample(2).template) is None
    assert MATCHER.combined(sample(1).template, MATCHER.adopt(sample(1, 1).minutiae)) is None


def test_a_sound_touch_after_three_poor_ones_is_not_thrown_away(desk):
    session = desk.begin_enrolling()
    for touch in 0, 1:
        with refused("poor-print"):
            session.touch(poor(1, touch), "1")
    assert session.touch(poor(1, 2), "1").finger is Finger.LEFT_INDEX
    draft = session.touch(sample(1, 3), "1")
    assert (draft.touches[INDEX][-1], draft.finger) == (sample(1, 3), Finger.LEFT_INDEX)


def test_a_poor_print_that_matches_nobody_is_to_be_taken_again(desk):
    desk.enroll("1", "", prints(1))
    assert ["again" in desk.identify(one).reason for one in (poor(2), sample(2))] == [True, False]
