"""What a person's prints show: which are one finger, and whether all are one person's."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fingerdesk.model.actions import Action
from fingerdesk.model.history.changes import Change, Detail, Link
from fingerdesk.model.history.facts import Facts
from fingerdesk.model.history.grouping import Group
from fingerdesk.model.history.timeline import Entry, Timeline
from fingerdesk.model.records import FlagKind, Impression, ReviewFlag


@dataclass(eq=False)
class _Side:
    """Prints that belong together, and the changes that enrolled them."""

    prints: list[Impression]
    changes: list[Change] = field(default_factory=list)


def _enrollments(group: Group) -> list[_Side]:
    """A side for each change that added prints, in order, with those of them that are still in use."""
    sides: dict[int, _Side] = {}
    for key in group.timeline.about(Detail.PRINT):
        for change in _adding(group.timeline.entries[Detail.PRINT.of(key)]):
            side = sides.setdefault(change.key, _Side([], [change]))
            side.prints += [group.prints[key]] if key in group.prints else []
    return [sides[key] for key in sorted(sides, key=group.timeline.places.__getitem__)]


def _adding(entries: list[Entry]) -> list[Change]:
    return [entry.change for entry in entries if isinstance(entry.value, dict) and entry.change.what != Action.UNDONE]


def _merged(sides: list[_Side], near: list[_Side], new: _Side) -> list[_Side]:
    if not near:
        return [*sides, new]
    for other in *near[1:], new:
        near[0].prints += other.prints
        near[0].changes += other.changes
    return [side for side in sides if side not in near[1:]]


def _flag(kind: FlagKind, sides: Iterable[_Side]) -> ReviewFlag:
    return ReviewFlag(kind, tuple(side.prints[0].key for side in sides))


def sort_fingers(group: Group, facts: Facts) -> tuple[list[Impression], list[ReviewFlag]]:
    """The person's impressions, with mixed-up hands put right, and the doubts that they raise."""
    enrollments = _enrollments(group)
    strays = list(_taken_while_joined(group, enrollments, facts)) if any(r.links for r in group.records) else []
    if len(enrollments) < 2:
        return list(group.prints.values()), strays
    fingers = _named_fingers(group, enrollments, facts)
    names = {one.key: side.prints[0].finger for side in fingers for one in side.prints}
    impressions: dict[str, Impression] = {}  # two desks may have enrolled the same file
    for one in group.prints.values():
        impressions.setdefault(one.digest, one._replace(finger=names.get(one.key, one.finger)))
    flags = list(_differing(group, fingers))
    if not flags and len(people := _connected(group, enrollments, facts)) > 1:
        flags = [_flag(FlagKind.NO_COMMON_FINGER, people)]
    return list(impressions.values()), flags or strays


def _named_fingers(group: Group, enrollments: list[_Side], facts: Facts) -> list[_Side]:
    """A side for each finger. It has the name that it was first given, a joined record's counting last."""
    own = {record.key for record in group.own}
    fingers: list[_Side] = []
    for enrollment in sorted(enrollments, key=lambda side: all(one.record not in own for one in side.prints)):
        earlier = list(fingers)  # one enrollment's fingers were checked against each other
        for finger in dict.fromkeys(one.finger for one in enrollment.prints if one.finger):
            prints = [one for one in enrollment.prints if one.finger == finger]
            known = [side for side in earlier if side in fingers]
            near = [side for side in known if side.prints[0].finger == finger and facts.agree(prints, side.prints)]
            near = near or [side for side in known if facts.match(prints, side.prints)][:1]
            fingers = _merged(fingers, near, _Side(prints))
    return fingers


def _differing(group: Group, fingers: list[_Side]) -> Iterator[ReviewFlag]:
    """A named finger of a record is one finger, unless an administrator has overridden that."""
    overridden = _listed(group, Detail.OVERRIDDEN)
    for finger in sorted({side.prints[0].finger for side in fingers}):
        sides = [side for side in fingers if side.prints[0].finger == finger]
        if len(sides) > 1 and not any(all(_any_in(side, keys) for side in sides) for keys in overridden):
            yield _flag(FlagKind.FINGERS_DIFFER, sides)


def _taken_while_joined(group: Group, enrollments: list[_Side], facts: Facts) -> Iterator[ReviewFlag]:
    """Prints added while another record was joined to this one, which nothing has shown to be this one's since."""

    def was_joined(change: Change, other: int) -> bool:
        known = [entry for entry in timeline.entries[Detail.LINK.of(other)] if timeline.knew(change, entry.change)]
        return any(entry.value in (Link.WITH, Link.INTO) for entry in timeline.latest(known))

    timeline = group.timeline
    parted = [other for other in timeline.about(Detail.LINK) if other not in group.keys]
    doubted = [side for side in enrollments if any(was_joined(side.changes[0], other) for other in parted)]
    confirmed = set[int]().union(*_listed(group, Detail.CONFIRMED), *_listed(group, Detail.OVERRIDDEN))
    sure = [one for side in enrollments for one in side.prints if side not in doubted or one.key in confirmed]
    for side in doubted:
        if side.prints and not _any_in(side, confirmed) and not facts.match(side.prints, sure):
            yield _flag(FlagKind.TAKEN_WHILE_JOINED, [side])


def _connected(group: Group, enrollments: list[_Side], facts: Facts) -> list[_Side]:
    """Enrollments are one person's if one was added to the other, a finger matches, or an operator says so."""
    confirmed = _listed(group, Detail.CONFIRMED) + _listed(group, Detail.OVERRIDDEN)
    sides: list[_Side] = []
    for new in enrollments:
        seen = _in_use_before(group.timeline, new.changes[0])
        added_to = [side for side in sides if any(change.key in seen for change in side.changes)]
        near = [
            side
            for side in sides
            if added_to == [side]
            or any(_any_in(side, keys) and _any_in(new, keys) for keys in confirmed)
            or facts.match(new.prints, side.prints)
        ]
        sides = _merged(sides, near, _Side(list(new.prints), list(new.changes)))
    return [side for side in sides if side.prints]


def _in_use_before(timeline: Timeline, change: Change) -> set[int]:
    """The enrollments whose prints were in use at the desk that made this change."""
    found: set[int] = set()
    for key in timeline.about(Detail.PRINT):
        entries = [e for e in timeline.entries[Detail.PRINT.of(key)] if timeline.knew(change, e.change)]
        if entries and isinstance(entries[-1].value, dict):
            found.update(adding.key for adding in _adding(entries))
    return found


def _listed(group: Group, detail: Detail) -> list[set[int]]:
    return [set(entry.value) for record in group.records for entry in record.timeline.standing(detail) if entry.value]


def _any_in(side: _Side, keys: set[int]) -> bool:
    return any(one.key in keys for one in side.prints)
