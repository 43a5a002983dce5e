"""Three offline desks with wrong clocks, driven at random against a simple model. RUNS=10000 gives the long run.

The model is each desk's set of acknowledged acts, and for each act the set that its desk knew at the time.
"""

import os
import shutil
import sqlite3
import sys
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import combinations, count, product
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from fingerdesk import Consent, Desk, Finger, FingerdeskError, FingerPrints, Print
from fingerdesk.desk.exchange.merging import merge
from fingerdesk.model.errors import RegistryError
from fingerdesk.model.history.timeline import Timeline
from fingerdesk.registry import schema
from fingerdesk.registry.store import Registry
from tests.support import ADMIN, PASSPHRASE, sample

RUNS, SEED = int(os.environ.get("RUNS", "40")), int(os.environ.get("SEED", "1"))
DESKS, ANYONE, FINGERS = st.integers(0, 2), st.integers(0, 11), st.integers(1, 5)
IDS, NAMES = st.sampled_from(["1", "1", "01", "2", "3"]), st.sampled_from(["", "Ana", "Ana", "Bo"])
POSITIONS = st.sampled_from([Finger.RIGHT_INDEX, Finger.RIGHT_INDEX, Finger.LEFT_INDEX, Finger.UNKNOWN])
KEYS = Random()  # in place of the records' random keys, so that a run can be repeated
CLOCKS = timedelta(days=-400), timedelta(), timedelta(days=3)


@dataclass(frozen=True, eq=False)
class Act:
    kind: str
    record: int
    value: object
    knew: frozenset


class Clock(datetime):
    offset = timedelta()

    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + cls.offset


def overwrite(target, source):
    with closing(sqlite3.connect(source)) as reading, closing(sqlite3.connect(target.place)) as writing:
        writing.execute("PRAGMA journal_mode = PERSIST")  # Windows would not delete it
        reading.backup(writing)
    target.ledger.forget()


class ThreeDesks(RuleBasedStateMachine):
    def __init__(self, office):
        super().__init__()
        office.clear()
        self.office, self.desks, self.numbers = office, office.desks, count()
        self.known, self.backed_up = [set(), set(), set()], [None] * 3
        self.set_aside, self.true_fingers, self.undoable = set(), {}, None
        self.joined_into = {}  # the records that a join took another into, by desk, that record and all of them

    # The operators

    def touch(self, finger):
        """A new image of this finger. Only its template matters here, so its pixels are a serial number."""
        number = next(self.numbers)
        touch = replace(sample(finger, number % 3), taken=Print(np.array([[number]], np.uint8), b"image"))
        self.true_fingers[touch.digest] = finger
        return touch

    def people(self, at):
        with self.desks[at].ledger.reading() as people:
            return people

    def pick(self, at, anyone, held=False):
        people = [p for p in self.people(at).by_key.values() if p.status == "enrolled" or (held and p.held_by)]
        return sorted(people, key=lambda person: person.id)[anyone % len(people)] if people else None

    def attempt(self, at, change, *people):
        """Whether it was acknowledged. A refusal must change nothing."""
        if None in people:
            return False
        Clock.offset, before, self.undoable = CLOCKS[at], dict(self.people(at).by_key), None
        try:
            self.result = change(self.desks[at])
        except FingerdeskError as error:
            assert self.people(at).by_key == before and not isinstance(error, RegistryError), error
            self.office.counts[f"refused: {error.code}"] += 1
            return False
        self.before = before
        return True

    def acknowledge(self, at, *acts):
        knew = frozenset(self.known[at])
        made = [Act(kind, record, value, knew) for kind, record, value in acts]
        self.known[at].update(made)
        self.office.counts.update({act.kind for act in made})
        self.check(at)
        return made

    def answers(self, person, consent):
        records = person.own_records if consent and consent.given else person.records
        return [("consent" if consent.given else "refusal", record, None) for record in records] if consent else []

    def prints_changed(self, person):
        """What an acknowledged change to a person's prints says that it added and removed."""
        was = self.before.get(person.key)
        old, new = ({one.key: one for one in each.impressions} if each else {} for each in (was, person))
        return [("add", new[key].record, key) for key in new.keys() - old.keys()] + [
            ("remove", old[key].record, key) for key in old.keys() - new.keys()
        ]

    @initialize(
        rows=st.lists(st.tuples(IDS, NAMES), max_size=3),
        queue=st.lists(st.tuples(DESKS, IDS, POSITIONS, FINGERS), min_size=3, max_size=7),
        shared_after=st.sampled_from([None, 0, 2]),
    )
    def begin_with_a_roster_and_a_queue(self, rows, queue, shared_after):
        """Each desk imports the roster, or the first shares its registry after so many of the queue."""
        for at, (person_id, name) in product(range(3 if shared_after is None else 1), rows):
            self.enroll(at, person_id, name, [], "", None)
        for place, (at, person_id, position, finger) in enumerate(queue):
            if place == shared_after:
                self.merge(1, 0)
                self.merge(2, 0)
            self.enroll(at if place >= (shared_after or 0) else 0, person_id, "", [(position, finger)], "", None)
        for at in range(3):
            self.back_up_or_restore(at, False)

    @rule(
        at=DESKS,
        person_id=IDS,
        name=NAMES,
        fingers=st.lists(st.tuples(POSITIONS, FINGERS), min_size=1, max_size=2),
        answer=st.sampled_from(["", "", "same_person", "retake", "kept_apart", "override", "distinct_id"]),
        consent=st.sampled_from([None, None, Consent(True, "I agree")]),
    )
    def enroll(self, at, person_id, name, fingers, answer, consent):
        options = {answer: "a reason" if answer in ("kept_apart", "override") else True} if answer else {}
        options |= {"same_person": True} if answer in ("retake", "override") else {}
        prints = [FingerPrints(position, [self.touch(finger)]) for position, finger in fingers]
        if self.attempt(at, lambda desk: desk.enroll(person_id, name, prints, consent=consent, **options)):
            person = self.result.person
            changed = self.prints_changed(person)
            assert {s.digest for s in self.result.enrolled} <= {one.digest for one in person.impressions}
            assert answer == "retake" or all(kind == "add" for kind, *_ in changed)
            excuse = [(answer, person.key, None)] if answer in ("kept_apart", "override", "distinct_id") else []
            made = self.acknowledge(at, ("exists", person.key, None), *changed, *excuse, *self.answers(person, consent))
            self.undoable = (at, person, made) if self.result.changed and not consent else None

    @rule(at=DESKS, anyone=ANYONE, detail=st.sampled_from(["name", "notes", "cleared", "village"]))
    def edit(self, at, anyone, detail):
        person, value = self.pick(at, anyone), "" if detail == "cleared" else f"edit {next(self.numbers)}."
        detail = "notes" if detail == "cleared" else detail
        edits = {"fields": {detail: value}} if detail == "village" else {detail: value}
        if self.attempt(at, lambda desk: desk.edit(person, **edits), person) and self.result != person:
            made = self.acknowledge(at, *((detail, record, value) for record in person.own_records))
            self.undoable = at, person, made

    @rule(at=DESKS, anyone=ANYONE, new_id=IDS)
    def change_id(self, at, anyone, new_id):
        person = self.pick(at, anyone)
        if self.attempt(at, lambda desk: desk.edit(person, new_id=new_id), person):
            assert self.result.records == person.records
            self.acknowledge(at)

    @rule(at=DESKS, anyone=ANYONE)
    def remove_a_print(self, at, anyone):
        person = self.pick(at, anyone)
        if self.attempt(
            at, lambda desk: desk.remove_prints(person, [i.key for i in person.impressions[:1]], "wrong"), person
        ):
            self.undoable = at, person, self.acknowledge(at, *self.prints_changed(self.result))

    @precondition(lambda self: self.undoable)
    @rule()
    def undo(self):
        if self.undoable:
            at, person, made = self.undoable
            (derivation := self.desks[at].ledger.derivation()).read(person.records)
            timeline = Timeline(derivation.histories[record] for record in person.records)
            if self.attempt(at, lambda desk: desk.undo(list(timeline.places)[-1])):
                opposites = {
                    "add": "remove",
                    "remove": "revive",
                    "name": "name",
                    "notes": "notes",
                    "village": "village",
                }
                self.acknowledge(
                    at,
                    *(
                        (
                            opposites[act.kind],
                            act.record,
                            act if act.kind == "remove" else act.value if act.kind == "add" else None,
                        )
                        for act in made
                        if act.kind in opposites
                    ),
                    ("undo", 0, None),
                )

    @rule(at=DESKS, anyone=ANYONE, given=st.booleans())
    def record_consent(self, at, anyone, given):
        person, consent = self.pick(at, anyone), Consent(given, "I agree")
        if self.attempt(at, lambda desk: desk.record_consent(person, consent), person):
            self.acknowledge(at, *self.answers(person, consent))

    @rule(at=DESKS, anyone=ANYONE, wholly=st.booleans())
    def destroy(self, at, anyone, wholly):
        person = self.pick(at, anyone)
        if self.attempt(at, lambda desk: desk.withdraw(person) if wholly else desk.destroy_removed(person), person):
            gone = [("destroy", 0, one.key) for one in (*person.removed, *(person.impressions if wholly else ()))]
            withdrawn = [(kind, record, None) for record in person.records for kind in ("withdrawal", "refusal")]
            self.acknowledge(at, *gone, *(withdrawn if wholly else ()))

    @rule(at=DESKS, anyone=ANYONE, another=ANYONE, how=st.sampled_from(["join", "join", "override", "kept_apart"]))
    def settle_a_pair(self, at, anyone, another, how):
        pair = self.pick(at, anyone), self.pick(at, another)
        change = Desk.keep_apart if how == "kept_apart" else Desk.join
        if self.attempt(at, lambda desk: change(desk, *pair, None if how == "join" else "a reason"), *pair):
            assert how == "kept_apart" or set(self.result.records) >= {*pair[0].records, *pair[1].records}
            if how != "kept_apart":
                self.joined_into[at, pair[1].key, self.result.records] = pair[0].own_records
            self.acknowledge(at, *((how, person.key, None) for person in pair))

    @rule(at=DESKS, anyone=ANYONE)
    def separate(self, at, anyone):
        person = self.pick(at, anyone)
        if self.attempt(at, lambda desk: desk.separate(person, (person.joined or [person])[0].id), person):
            if person.joined and (whole := self.joined_into.pop((at, person.joined[0].key, person.records), None)):
                assert set(whole) <= set(self.people(at).of_record(whole[0]).records)
            self.acknowledge(at, ("separate", person.key, None))

    @rule(at=DESKS, anyone=ANYONE)
    def confirm_or_release(self, at, anyone):
        person = self.pick(at, anyone, held=True)
        if self.attempt(
            at, lambda desk: (desk.release if person.held_by else desk.confirm_prints)(person, "seen"), person
        ):
            self.acknowledge(at, ("release" if person.held_by else "override", person.key, None))

    @rule(at=DESKS, anyone=ANYONE)
    def erase(self, at, anyone):
        person, known = self.pick(at, anyone, held=True), set(self.people(at).erasures.digests)
        if self.attempt(at, lambda desk: desk.erase(person), person):
            cancelled = {key for p in self.before.values() if p.status == "cancelled" for key in p.records}
            erased = self.people(at).erasures.digests.keys() - known
            assert erased - cancelled == set(person.records)
            others = {key for p in self.before.values() if p.status == "enrolled" and p != person for key in p.records}
            assert all(self.people(at).of_record(key).status == "enrolled" for key in others)
            self.acknowledge(at, *(("erase", record, None) for record in erased))

    @rule(at=DESKS, finger=FINGERS)
    def identify(self, at, finger):
        touch = self.touch(finger)
        holders = [p for p in self.people(at).by_id.values() if finger in self.fingers_of(p)]
        assert self.attempt(at, lambda desk: desk.identify(touch))
        assert self.result.person == (holders[0] if len(holders) == 1 and not holders[0].flags else None)
        if self.result.person:
            (visit,) = (v for v in self.desks[at].ledger.registry.visits.during() if v.digest == touch.digest)
            self.acknowledge(at, ("visit", visit.record, visit.key))

    @rule(at=DESKS, anyone=ANYONE)
    def check_in(self, at, anyone):
        person = self.pick(at, anyone)
        if self.attempt(at, lambda desk: desk.check_in(person, "seen"), person):
            self.acknowledge(at, ("visit", self.result.visit.record, self.result.visit.key))

    @rule(at=DESKS, anyone=ANYONE)
    def collect(self, at, anyone):
        """Each desk sets the event up by itself."""
        if not self.desks[at].events.all():
            self.desks[at].events.add("Rice", "once")
        if person := self.pick(at, anyone):
            theirs = [person, *(self.people(at).by_key[flag.other] for flag in person.flags if flag.other)]
            records = {record for one in theirs for record in one.records}
            came = any(act.kind == "collected" and act.record in records for act in self.known[at])
            assert self.attempt(at, lambda desk: desk.check_in(person, "seen", event="Rice"))
            assert self.result.admission == ("repeat" if came else "admitted")
            visit = self.result.visit
            self.acknowledge(at, ("visit", visit.record, visit.key), *[("collected", visit.record, None)] * (not came))

    @rule(at=DESKS, anyone=ANYONE)
    def photograph(self, at, anyone):
        person, pixels = self.pick(at, anyone), np.full((1, 1, 3), next(self.numbers) % 256, np.uint8)
        if self.attempt(at, lambda desk: desk.edit(person, photo=pixels), person):
            self.acknowledge(at)

    @rule(at=DESKS, source=DESKS)
    def merge(self, at, source):
        if at != source:
            assert self.attempt(at, lambda desk: self.office.merge(desk, self.desks[source]))
            self.known[at] |= self.known[source]
            self.acknowledge(at, ("merge", 0, None))

    @rule(at=DESKS)
    def swap_sticks(self, at):
        self.merge(at, (at + 1) % 3)
        self.merge((at + 1) % 3, at)

    @rule(at=DESKS, restoring=st.booleans())
    def back_up_or_restore(self, at, restoring):
        if not restoring or self.backed_up[at] is None:
            self.office.back_up(at)
            self.backed_up[at] = set(self.known[at])
            return
        assert self.attempt(at, lambda desk: self.office.restore(at))
        later, report = self.known[at] - self.backed_up[at], self.result
        erased = {act.record for act in self.known[at] if act.kind == "erase"}
        kept = {act for act in later if act.kind in ("erase", "destroy", "withdrawal")}
        kept |= {act for act in later if act.kind == "refusal" and not self.replaced(at, act, "consent", "refusal")}
        lost = Counter(act.kind for act in later - kept if act.record not in erased)
        assert report.visits == lost["visit"]
        hidden = {record for p in self.before.values() if p.status == "cancelled" for record in p.records}
        work = [act for act in later - kept if act.kind in ("add", "remove", "name", "notes")]
        assert report.people or report.changes or all(act.record in erased | hidden for act in work)
        self.set_aside |= later - kept
        self.known[at] = self.backed_up[at] | kept
        self.acknowledge(at, ("restore", 0, None))

    # The model

    def fingers_of(self, person):
        return {self.true_fingers[one.digest] for one in person.impressions}

    def replaced(self, at, act, *kinds):
        """Whether a later act on the same person was made knowing it."""
        person = self.people(at).of_record(act.record)
        records = person.records if person else [act.record]
        return any(o.kind in kinds and act in o.knew and o.record in records for o in self.known[at])

    def check(self, at):
        people, registry, acts = self.people(at), self.desks[at].ledger.registry, {}
        for act in self.known[at]:
            acts.setdefault(act.kind, []).append(act)
        self.check_rules(list(people.by_key.values()), acts)
        assert all(registry.image(person.photo.key) for person in people.by_key.values() if person.photo)
        erased = {act.record for act in acts.get("erase", ())}
        images = registry.present(schema.images, [act.value for act in acts.get("add", ())])
        visits = registry.present(schema.visits, [act.value for act in acts.get("visit", ())])
        for act in self.known[at]:
            person = people.of_record(act.record)
            if act.record in erased:
                assert person is None and act.value not in images | visits
            elif act.kind == "exists":
                assert person and (person.status != "cancelled" or "undo" in acts)
            elif act.kind == "add":
                self.check_print(act, person, acts, act.value in images)
            elif act.kind == "visit":
                assert act.value in visits and person.status != "cancelled"
            elif act.kind == "refusal" and not self.replaced(at, act, "consent", "refusal"):
                assert person.has_refused or act in self.set_aside
            elif act.kind in ("name", "notes", "village") and act.value and act.record in person.own_records:
                values = [
                    getattr(person, act.kind, person.fields.get(act.kind, "")),
                    *(v for c in person.conflicts if c.detail.endswith(act.kind) for v in c.values),
                ]
                standing = any(act.value in value for value in values)
                if not self.replaced(at, act, act.kind):
                    assert standing or act in self.set_aside
                elif (
                    not person.joined
                    and any(
                        act in o.knew and o.record == act.record for o in acts[act.kind]
                    )  # not on two people since united
                    and not any(o.value is None for o in acts[act.kind])  # an undo brings one back
                ):
                    assert (
                        not standing
                        or any(o.value == act.value and o is not act for o in acts[act.kind])
                        or self.set_aside
                    )

    def check_print(self, add, person, acts, stored):
        revived = {act.value for act in acts.get("revive", ())}
        removed = any(act.value == add.value and act not in revived for act in acts.get("remove", ()))
        destroyed = any(act.value == add.value for act in acts.get("destroy", ())) or any(
            act.record == add.record and act not in add.knew for act in acts.get("withdrawal", ())
        )
        in_use = add.value in {one.key for one in person.impressions}
        assert (stored, in_use) == (not destroyed, not (destroyed or removed or person.has_refused))
        assert not in_use or person.status != "cancelled"

    def check_rules(self, everyone, acts):
        def excused(kind, *people):
            return any(act.record in person.records for act in acts.get(kind, ()) for person in people)

        people = [person for person in everyone if person.status == "enrolled"]
        assert len({person.id for person in people}) == len(people)
        for person in people:
            assert not (person.has_refused and person.impressions)
            named = {(one.finger, self.true_fingers[one.digest]) for one in person.impressions if one.finger}
            assert len(named) == len(dict(named)) or person.flags or excused("override", person)
            assert not person.joined or excused("join", person) or excused("override", person)
        for a, b in combinations(people, 2):
            if self.fingers_of(a) & self.fingers_of(b):
                assert (a.flags and b.flags) or excused("kept_apart", a, b)
            if a.given_id.lstrip("0") == b.given_id.lstrip("0"):
                assert (a.conflicts and b.conflicts) or excused("kept_apart", a, b) or excused("distinct_id", a, b)

    def state(self, desk):
        with desk.ledger.reading() as people:
            everyone = {
                key: replace(p, removed=tuple(one.key for one in p.removed)) for key, p in people.by_key.items()
            }
            return everyone, set(desk.ledger.registry.visits.during()), people.erasures.digests, desk.events.all()

    def teardown(self):
        """Two desks merge the other two in opposite orders, and agree. After one more round all three do."""
        if sys.exc_info()[0]:
            return
        copy = self.office.copy_of(2)
        for source in 1, 0:
            self.office.merge(copy, self.desks[source])
        self.merge(0, 1)
        self.merge(0, 2)
        assert self.state(copy) == self.state(self.desks[0])
        for at in 1, 2:
            self.merge(at, 0)
            assert self.state(self.desks[at]) == self.state(self.desks[0])
        self.office.counts["runs"] += 1


class Office:
    """The desks, and a twin of each that holds its backup. Unless `through_files`, backups are read in place."""

    def __init__(self, folder, through_files):
        self.folder, self.through_files, self.counts = folder, through_files, Counter()
        self.desks = [Desk.create(folder / f"{at}.db", PASSPHRASE) for at in range(3)]
        self.twins = [
            Desk.open(shutil.copy(desk.place, folder / f"twin-{at}.db"), PASSPHRASE)
            for at, desk in enumerate(self.desks)
        ]
        self.empty = [shutil.copy(desk.place, folder / f"empty-{at}.db") for at, desk in enumerate(self.desks)]

    def clear(self):
        KEYS.seed(0)
        for desk, empty in zip(self.desks, self.empty, strict=True):
            overwrite(desk, empty)

    def copy_of(self, at):
        overwrite(self.twins[at], self.desks[at].place)
        return self.twins[at]

    def merge(self, desk, source):
        if not self.through_files:
            return merge(desk, source, ADMIN)
        (stick := self.folder / "stick").unlink(missing_ok=True)
        source.backups.write(stick)
        return merge(desk, stick, ADMIN)

    def back_up(self, at):
        if self.through_files:
            (self.folder / f"backup-{at}").unlink(missing_ok=True)
            self.desks[at].backups.write(self.folder / f"backup-{at}")
        else:
            self.copy_of(at)

    def restore(self, at):
        return self.desks[at].restore(self.folder / f"backup-{at}" if self.through_files else self.twins[at], ADMIN)


@contextmanager
def in_place(desk, *_):
    yield Registry(desk.ledger.session)


@pytest.mark.parametrize("through_files", [False, True])
def test_three_desks(tmp_path, monkeypatch, through_files):
    monkeypatch.setattr("fingerdesk.model.records.datetime", Clock)
    monkeypatch.setattr("fingerdesk.model.records.secrets", SimpleNamespace(randbits=KEYS.getrandbits))
    monkeypatch.setattr("fingerdesk.registry.accounts.operators.derive_key", lambda *_: bytes(32))  # for speed
    if not through_files:
        monkeypatch.setattr("fingerdesk.desk.exchange.merging.open_backup", in_place)
        monkeypatch.setattr("fingerdesk.desk.backups.restoring.open_backup", in_place)
        monkeypatch.setattr("fingerdesk.desk.backups.schedule.Backups.safety_copy", lambda *_, **__: "")
    office = Office(tmp_path, through_files)
    runs = max(RUNS // 100, 4) if through_files else RUNS
    try:
        run_state_machine_as_test(
            seed(SEED)(lambda: ThreeDesks(office)),
            settings=settings(
                max_examples=runs,
                stateful_step_count=30,
                derandomize=False,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            ),
        )
    finally:
        for desk in *office.desks, *office.twins:
            desk.close()
    print(dict(sorted(office.counts.items())))
    assert office.counts["runs"] >= runs and office.counts["add"] > 0
