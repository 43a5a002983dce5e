"""Who is admitted, by each rule, and what the reports then say."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import date, datetime
from threading import Barrier

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerdesk import Desk, Finger
from fingerdesk.model.events import DOUBLE_TOUCH, LONGEST_SHIFT, shifts
from fingerdesk.model.visits import Visit
from fingerdesk.registry.errors import disk_full
from tests.support import ADMIN, PASSPHRASE, both_engines, prints, refused, sample

VILLAGERS = {"1": ("Kaya", "H1"), "2": ("kaya", "h1"), "3": ("Kaya", ""), "4": ("Kaya", ""), "5": ("Dori", "H2")}


def populate(desk):
    for person_id, (village, household) in VILLAGERS.items():
        desk.enroll(person_id, f"P{person_id}", fields={"Village": village, "Household": household})
    return desk


@pytest.fixture
def village(desk):
    return populate(desk)


def comes(desk, person_id, event="Rice", **how):
    return desk.check_in(person_id, "seen", event=event, **how)


def rows(report, table):
    return [dict(zip(report.tables[table].headings, row, strict=True)) for row in report.tables[table].rows]


@both_engines
def test_a_household_collects_once_and_a_blank_one_counts_alone(village, monkeypatch):
    monkeypatch.setenv("FINGERDESK_DESK", "Gate")
    village.events.add("Rice", "once", {"village": ["KAYA"]}, "household")
    results = [comes(village, person_id) for person_id in "123453"]
    assert [one.admission for one in results] == [
        "admitted",
        "repeat",
        "admitted",
        "admitted",
        "not-eligible",
        "repeat",
    ]
    repeat = results[1].ruling
    assert (repeat.collector.id, repeat.earlier, repeat.earlier.desk) == ("1", results[0].visit, "Gate")
    assert (village.visits("2"), village.events.attendance("rice").counts) == (
        [],
        {"eligible": 3, "admitted": 3, "absent": 0, "refused": 3},
    )
    assert village.events.report("Rice").attendance.counts == village.events.attendance("Rice").counts
    assert [row["Status"] for row in rows(village.events.report("Rice"), "people")] == [
        "came",
        "P1 (1) came for them",
        "came",
        "came",
        "not eligible",
    ]


def test_an_override_needs_a_reason_and_a_void_frees_the_turn(village, clerk):
    village.events.add("Rice", "once", per="Household")
    first = comes(clerk, "1").visit
    with refused("reason-needed"):
        comes(clerk, "2", override=" ")
    assert comes(clerk, "2", override="The sack burst").admission == "admitted"
    report = village.events.report("Rice")
    assert ([row["Reason"] for row in rows(report, "overrides")], rows(report, "doubles")) == (["The sack burst"], [])
    for visit in first, village.visits("2")[0]:
        clerk.events.void(visit.name, "a slip")
    with refused("already-voided"):
        clerk.events.void(first, "again")
    assert (village.events.attendance("Rice").admitted, village.events.visits()) == (0, [])
    assert comes(clerk, "2").admission == "admitted"
    assert {"voided", "admitted-anyway"} < {entry.action for entry in village.accounts.audit_trail().entries}
    for restricted in lambda: clerk.events.add("Oil", "once"), lambda: clerk.events.report("Rice"):
        with refused("not-allowed"):
            restricted()


def test_a_daily_event_starts_afresh_each_day_and_an_open_one_admits_always(village, clock):
    village.events.add("Meals", "daily", ids=["1", "2"])
    village.events.add("Clinic", "open")
    admissions = []
    for time in "2027-03-01 12:00", "2027-03-01 23:59", "2027-03-02 00:01":
        clock(time)
        admissions.append([comes(village, "1", event).admission for event in ("Meals", "Clinic")])
    assert admissions == [["admitted", "admitted"], ["repeat", "admitted"], ["admitted", "admitted"]]
    village.edit("2", new_id="22")
    assert [comes(village, person_id, "Meals").admission for person_id in ("22", "3")] == ["admitted", "not-eligible"]
    assert [list(row.values()) for row in rows(village.events.report("Meals"), "days")] == [
        ["2027-03-01", 1, 1, 1, 1],
        ["2027-03-02", 2, 0, 1, 2],
    ]
    assert village.events.report(None, date(2027, 3, 1), date(2027, 3, 1)).attendance.counts["absent"] == 4


def test_shifts_are_paired_across_desks_and_one_without_an_end_spoils_no_other(village, other, carry, clock):
    for desk in village, populate(other):
        desk.events.add("Work", "in-out")
    for desk, time in (
        (village, "01 08:00"),
        (village, "01 08:01"),
        (other, "01 16:30"),
        (village, "02 22:00"),
        (village, "03 22:00"),
        (village, "04 06:00"),
    ):
        clock(f"2027-03-{time}")
        comes(desk, "1", "Work")
    carry(other, village)
    report = village.events.report("Work")
    assert [row["Hours"] for row in rows(report, "shifts")] == [8.5, 0, 8]
    assert (rows(report, "people")[0]["Hours"], report.attendance.refused) == (16.5, 0)
    assert [
        row["Hours"] for row in rows(village.events.report("Work", date(2027, 3, 3), date(2027, 3, 3)), "shifts")
    ] == [8]


@given(st.lists(st.integers(0, 3000), max_size=30))
def test_every_touch_is_in_one_shift_of_a_possible_length(minutes):
    visits = [
        Visit(n, 1, f"2027-03-0{1 + m // 1440}T{m % 1440 // 60:02}:{m % 60:02}:00+00:00", "", "")
        for n, m in enumerate(sorted(minutes))
    ]
    found = shifts(visits)
    assert [touch for shift in found for touch in shift.touches] == visits
    assert all(
        DOUBLE_TOUCH.seconds / 3600 <= shift.hours <= LONGEST_SHIFT.seconds / 3600 for shift in found if shift.end
    )


def test_two_offline_desks_have_one_event_and_its_double_collection_comes_to_light(village, other, carry):
    populate(other).events.add("RICE", "once", per="household")
    village.events.add("Rice", "once", per="Household")
    other.events.add("Oil", "daily")
    village.events.add("Oil", "once")
    comes(village, "1")
    comes(other, "2")
    other.events.void(comes(other, "3").visit, "a slip")
    carry(other, village)
    carry(village, other)
    assert village.events.all() == other.events.all()
    assert [(event.label.lower(), event.disputed) for event in village.events.all()] == [
        ("oil (daily)", False),
        ("oil (once)", False),
        ("rice", False),
    ]
    for desk in village, other:
        report = desk.events.report("rice")
        assert ([row["ID"] for row in rows(report, "doubles")], report.attendance.admitted) == (["2"], 1)
    with refused("ambiguous-event"):
        comes(village, "1", "Oil")
    assert comes(village, "1", "Oil (daily)").admission == "admitted"


def test_a_finger_obeys_the_rule_and_a_look_or_a_second_finger_is_no_visit(village):
    village.enroll("1", "", prints(1) + prints(2, position=Finger.LEFT_INDEX))
    village.events.add("Rice", "once")
    assert (village.identify(sample(1, 5), event="Rice", visit=False).ruling.visit, village.visits("1")) == (None, [])
    together = village.identify_together([sample(1, 5), sample(2, 5)], event="Rice")
    assert [verdict.admission for verdict in together] == ["admitted", "admitted"]
    again = village.verify(sample(1, 5), "1", event="Rice")
    assert (again.decision, again.admission, len(village.visits("1"))) == ("match", "repeat", 1)
    assert village.identify(sample(3, 5), event="Rice").admission is village.identify(sample(1, 4)).admission is None
    village.events.close("Rice")
    for name, code in ("Rice", "event-closed"), ("Rize", "no-such-event"), ("", "no-such-event"):
        with refused(code):
            village.identify(sample(3, 5), event=name)


def test_nobody_is_admitted_whose_visit_cannot_be_written(village, monkeypatch):
    def fail(_):
        raise disk_full()

    village.enroll("1", "", prints(1))
    village.events.add("Rice", "once")
    monkeypatch.setattr(village.ledger.registry.visits, "add", fail)
    verdict = village.identify(sample(1, 5), event="Rice")
    assert (verdict.person.id, verdict.admission, verdict.unrecorded.code) == ("1", None, "disk-full")
    with refused("disk-full"):
        comes(village, "1")


def test_a_duplicate_or_a_joined_record_does_not_collect_again(desk, other, carry):
    desk.enroll("1", "", prints(1))
    other.enroll("2", "", prints(1, (3, 4)))
    desk.events.add("Rice", "once", ids=["1"])
    carry(other, desk)
    comes(desk, "1")
    desk.events.add("Rice", "once", replacing=True)
    assert comes(desk, "2").admission == "repeat"
    desk.join("2", "1")
    assert (comes(desk, "2").admission, desk.events.attendance("Rice").counts["admitted"]) == ("repeat", 1)


def test_events_and_their_visits_outlast_a_backup_and_a_restore(village, tmp_path):
    village.events.add("Rice", "once")
    comes(village, "1")
    village.backups.write(tmp_path / "backup")
    village.events.add("Oil", "once")
    comes(village, "2")
    village.restore(tmp_path / "backup", ADMIN)
    assert ([event.name for event in village.events.all()], [p.id for p in village.events.attendance("Rice").came]) == (
        ["Oil", "Rice"],
        ["1"],
    )


@pytest.mark.parametrize("engine", ["postgresql"])
def test_of_two_desks_with_one_household_at_the_same_instant_exactly_one_admits(village, location):
    def present(desk, finger, event):
        touch = sample(finger, 5)
        together.wait()
        return desk.identify(touch, event=event).admission

    for finger in 1, 2:
        village.enroll(str(finger), "", prints(finger))
    together = Barrier(2)
    with ExitStack() as held:
        second, pool = held.enter_context(Desk.open(location, PASSPHRASE)), held.enter_context(ThreadPoolExecutor(2))
        for number in range(100):
            event = village.events.add(f"Rice {number}", "once", per="Household").name
            assert sorted(pool.map(present, (village, second), (1, 2), (event, event))) == ["admitted", "repeat"]


@pytest.mark.parametrize("blank", ["—", "n.a.", "N/A", "?", "Unknown"])
def test_what_stands_for_a_blank_makes_no_household(village, blank):
    village.events.add("Rice", "once", per="Household")
    for person_id in "34":
        village.edit(person_id, fields={"Household": blank})
    assert [comes(village, person_id).admission for person_id in "34"] == ["admitted", "admitted"]


def test_one_person_who_collected_under_two_ids_at_two_desks_is_a_double(desk, other, carry):
    for each, person_id, touches, rule in (desk, "1", (0, 1), {}), (other, "2", (2, 3), {"ids": ["2"]}):
        each.enroll(person_id, "", prints(1, touches))
        each.events.add("Rice", "once", **rule)
        comes(each, person_id)
    assert carry(other, desk).events == ["Rice"]
    assert [row["ID"] for row in rows(desk.events.report("Rice"), "doubles")] == ["2"]


def test_a_forgotten_leaving_is_remarked_and_entered_afterwards_by_an_administrator(village, clerk, clock):
    village.events.add("Work", "in-out")
    for time in "01 08:00", "01 08:01", "02 08:00", "02 16:00":
        clock(f"2027-03-{time}")
        comes(village, "1", "Work", override="A double touch is not a leaving, even so")
    assert rows(village.events.report("Work"), "people")[0]["Remarks"] == "no leaving recorded for 2027-03-01"
    for desk, day, code in (clerk, 1, "not-allowed"), (village, 3, "bad-time"):
        with refused(code):
            comes(desk, "1", "Work", at=datetime(2027, 3, day, 16))
    assert comes(village, "1", "Work", at=datetime(2027, 3, 1, 16)).ruling.headline == "Clocked out"
    report = village.events.report("Work")
    assert (rows(report, "people")[0]["Hours"], len(rows(report, "overrides"))) == (16, 1)


def test_an_impostor_reaches_the_report_and_uses_up_nobodys_turn(village):
    village.enroll("1", "", prints(1))
    village.events.add("Exam", "once")
    assert village.verify(sample(2, 5), "1", event="Exam").admission is None
    report, attendance = village.events.report("Exam"), village.events.attendance("Exam")
    assert ([row["ID"] for row in rows(report, "claims")], [person.id for person in attendance.turned_away]) == (
        ["1"],
        ["1"],
    )
    assert report.attendance.counts == attendance.counts == {"eligible": 5, "admitted": 0, "absent": 5, "refused": 0}
    assert village.verify(sample(1, 5), "1", event="Exam").admission == "admitted"


def test_visits_that_are_rolled_back_hide_no_other_desks_later_change(village, location):
    with suppress(ZeroDivisionError), village.transaction():
        for person_id in "12":
            village.check_in(person_id, "seen")
        raise ZeroDivisionError
    with Desk.open(location, PASSPHRASE) as second:
        second.edit("1", name="Ana")
    assert village.person("1").name == "Ana"
