import pytest
from sqlalchemy import select

from fingerdesk import Decision, Desk, Finger, FingerdeskError, FingerPrints
from fingerdesk.methods.minutiae import Minutiae
from fingerdesk.methods.moments import Moments
from fingerdesk.model.refusals import AlreadyEnrolled, IdInUse
from fingerdesk.model.verdict import decide
from fingerdesk.registry import schema
from tests.support import PASSPHRASE, both_engines, prints, sample, who


@pytest.fixture
def ana(desk):
    desk.enroll("2", "Bo", prints(2))
    return desk.enroll("1", "Ana", prints(1)).person


@both_engines
def test_identify_and_verify(desk, ana):
    assert desk.identify(sample(1, 5)).person == desk.verify(sample(1, 5), "1").person == ana
    for verdict in desk.identify(sample(3)), desk.verify(sample(2, 5), "1"):
        assert (verdict.decision, verdict.person, verdict.poll.voted) == (Decision.NO_MATCH, None, None)


def test_an_empty_registry_knows_nobody(desk):
    assert desk.identify(sample(1)).decision is Decision.NO_MATCH
    assert desk.poll(sample(1), Moments()).candidates == []


@pytest.mark.parametrize(
    ("scores", "decision"), [([60, 59], "match"), ([90, 60], "review"), ([59, 0], "review"), ([49, 48], "no-match")]
)
def test_a_match_needs_exactly_one_person_above_the_threshold(scores, decision):
    assert decide(scores, 60, 10).decision == decision


def test_a_finger_cannot_be_enrolled_under_a_second_id(desk, ana):
    with pytest.raises(AlreadyEnrolled, match=r"Ana \(1\)"):
        desk.enroll("3", "Cy", prints(1, [4, 5]))
    assert len(desk.people()) == 2


def test_new_prints_join_a_record_only_if_they_match_it_or_the_operator_vouches(desk, ana):
    assert len(desk.enroll("1", "", prints(1, [4])).person.impressions) == 4
    with pytest.raises(IdInUse):
        desk.enroll("1", "Ana", prints(3, position=Finger.LEFT_INDEX))
    assert len(desk.enroll("1", "", prints(3, position=Finger.LEFT_INDEX), same_person=True).person.fingers) == 2


def test_an_impression_of_another_finger_is_left_out(desk):
    enrollment = desk.enroll("1", "", [FingerPrints(Finger.LEFT_RING, [sample(1, 0), sample(2, 0), sample(1, 1)])])
    assert (enrollment.enrolled, [refusal.source for refusal in enrollment.refused]) == (
        [sample(1, 0), sample(1, 1)],
        ["2_0"],
    )
    with pytest.raises(FingerdeskError, match="do not match each other"):
        desk.enroll("2", "", [FingerPrints(Finger.LEFT_RING, [sample(3), sample(4)])])


@pytest.mark.parametrize("person_id", ["", "  ", "a\x00b", "x" * 101])
def test_a_bad_id_is_refused(desk, person_id):
    with pytest.raises(FingerdeskError, match="ID"):
        desk.enroll(person_id, "", prints(1))


@both_engines
def test_another_desks_changes_are_seen_by_every_method(desk, ana, location):
    with Desk.open(location, PASSPHRASE) as other:
        assert other.poll(sample(1), Moments(), k=1).voted == other.identify(sample(1, 5)).person == ana
        desk.erase("1")
        cy = desk.enroll("3", "Cy", prints(3)).person
        assert other.identify(sample(1, 5)).decision is Decision.NO_MATCH
        assert [c.person.id for c in other.poll(sample(3), Moments()).candidates] == ["3", "2"]
        assert other.identify(sample(3, 5)).person == cy


def test_templates_are_derived_once_and_only_the_usual_and_the_last_roi_size_are_kept(desk, ana, location):
    def derived(at, size):
        steps = []
        assert at.poll(sample(1), Moments(size), 1, lambda done, _: steps.append(done)).candidates[0].score == 100
        return len(steps)

    usual = Moments().roi_size
    with Desk.open(location, PASSPHRASE) as reopened:
        assert [derived(desk, size) for size in (usual, 64, 80, 96)] == [6] * 4
        assert [derived(reopened, size) for size in (usual, 96)] == [0, 0]
    with desk.ledger.session.reading() as connection:
        assert len(set(connection.scalars(select(schema.summaries.c.version)))) == 3


@both_engines
def test_a_new_extractors_templates_are_rebuilt_and_an_interruption_resumes(desk, ana, location, monkeypatch):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Minutiae, "version", "minutiae of the future")
    monkeypatch.setattr("fingerdesk.search.galleries.BATCH", 2)
    totals = set()
    with Desk.open(location, PASSPHRASE) as upgraded:
        with pytest.raises(KeyboardInterrupt):
            upgraded.prepare(interrupt)
        upgraded.prepare(lambda _, total: totals.add(total))
        assert totals == {4}
        assert upgraded.identify(sample(1, 5)).poll.candidates[0].votes == 3


@both_engines
def test_a_large_registry_is_streamed_and_a_second_method_is_read_in_steps(desk, ana, location, monkeypatch):
    def change_meanwhile(*_):
        if not steps:
            desk.erase("2")
            desk.enroll("3", "", prints(3))
            desk.prepare(method=Moments())
        steps.append(who(reopened, 1))

    desk.prepare(method=Moments())
    monkeypatch.setattr("fingerdesk.search.galleries.MANY", 4)
    monkeypatch.setattr("fingerdesk.search.galleries.READ_AT_ONCE", 1)
    monkeypatch.setattr("fingerdesk.methods.moments.AT_ONCE", 4)
    with Desk.open(location, PASSPHRASE) as reopened:
        steps = []
        assert (reopened.people(), who(reopened, 2)) == (desk.people(), "2")
        poll = reopened.poll(sample(3), Moments(), progress=change_meanwhile)
        assert set(steps) == {"1"}
        assert [(one.person.id, one.votes) for one in poll.candidates] == [("3", 3), ("1", 0)]
        with reopened.gallery(Moments()) as gallery:
            assert sorted(gallery.impressions) == sorted(one.key for p in desk.people() for one in p.impressions)
