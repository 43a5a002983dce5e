"""Keeping records: editing, joining, checking in and erasing. Each runs inside the desk's transaction."""

from collections.abc import Collection
from dataclasses import replace

from fingerdesk.desk.mirror import Mirror
from fingerdesk.language import tr
from fingerdesk.methods import MATCHER
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.records import Person, Visit, new_row_key, now
from fingerdesk.model.text import clean_id, clean_name, clean_notes, clean_reason
from fingerdesk.registry.errors import Damaged
from fingerdesk.registry.keyring import Gone
from fingerdesk.registry.store import Registry

ERASURE_LIMITS = "Earlier backups, exports and a database server's own logs still hold the person."


def edit(mirror: Mirror, person: Person, new_id: str | None, name: str | None, notes: str | None) -> Person:
    edited = replace(
        person,
        id=person.id if new_id is None else clean_id(new_id),
        name=person.name if name is None else clean_name(name),
        notes=person.notes if notes is None else clean_notes(notes),
        edited=now(),
    )
    if (holder := mirror.by_id.get(edited.id, person)) is not person:
        raise FingerdeskError(
            "id-in-use", tr("That ID belongs to {0}. Choose another, or merge the two records.").format(holder.label)
        )
    mirror.registry.save(edited)
    mirror.registry.log("edited", person.key)
    return edited


def check_in(mirror: Mirror, person: Person, reason: str) -> Visit:
    registry = mirror.registry
    visit = Visit(new_row_key(), person.key, now(), registry.operator.name, f"checked in: {clean_reason(reason)}")
    registry.add_visit(visit)
    registry.log("checked in without a print", person.key)
    return visit


def keep_apart(mirror: Mirror, person: Person, other: Person, reason: str) -> None:
    reason = clean_reason(reason)
    for one, another in (person, other), (other, person):
        doubts = tuple(
            doubt._replace(kept_apart=reason) if doubt.other in another.keys else doubt for doubt in one.doubts
        )
        mirror.registry.save(replace(one, doubts=doubts))
    mirror.registry.log("kept two records apart", person.key, other.key)


def erase(mirror: Mirror, keys: Collection[int]) -> None:
    """With the reasons that other records give for being kept apart from this one, which may name them."""
    registry = mirror.registry
    for key in keys:
        registry.remove(key, Gone.ERASED)
    for person in [person for person in mirror.people.values() if person.doubts and person.key not in keys]:
        if (doubts := tuple(doubt for doubt in person.doubts if doubt.other not in keys)) != person.doubts:
            registry.save(replace(person, doubts=doubts))
    registry.log("erased", *keys)


def join(mirror: Mirror, person: Person, other: Person) -> Person:
    if person.key == other.key:
        raise FingerdeskError("same-record", tr("Choose two different records."))
    notes = " ".join(
        filter(None, [person.notes, other.notes, f"Also enrolled as {other.label}." * (other.id != person.id)])
    )
    joined = absorb(mirror.registry, replace(person, notes=notes, edited=now()), mirror.registry, other)
    mirror.registry.log("merged two records", person.key, other.key)
    return joined


def united(person: Person, other: Person) -> Person:
    """`person`, with all that `other` knows besides."""
    keys, removed = person.keys | other.keys, {*person.removed, *other.removed}
    impressions = {i.digest: i for i in (*other.impressions, *person.impressions) if i.key not in removed}
    order = {i.key: place for place, i in enumerate(person.impressions)}
    doubts = {
        doubt.other: doubt for doubt in sorted((*other.doubts, *person.doubts), key=lambda doubt: doubt.kept_apart)
    }
    fingers = {impression.finger for impression in impressions.values()}
    excuses = {excuse.finger: excuse for excuse in (*other.excuses, *person.excuses) if excuse.finger not in fingers}
    return replace(
        person,
        name=person.name or other.name,
        notes=person.notes or other.notes,
        impressions=tuple(sorted(impressions.values(), key=lambda i: order.get(i.key, len(order)))),
        consent=max(filter(None, [person.consent, other.consent]), key=lambda consent: consent.time, default=None),
        excuses=tuple(sorted(excuses.values())),
        doubts=tuple(sorted(doubt for doubt in doubts.values() if doubt.other not in keys)),
        aliases=tuple(sorted(keys - {person.key})),
        removed=tuple(sorted(removed)),
    )


def absorb(registry: Registry, person: Person, source: Registry, other: Person) -> Person:
    """Save `person` with what `other` holds in `source`, which may be this registry or another desk's."""
    whole = united(person, other)
    new = [i.key for i in whole.impressions if i not in person.impressions]
    images = {key: image for key in new if (image := source.image(key))}
    if len(images) < len(new):
        raise Damaged
    templates, known = (
        source.templates.whole(MATCHER.version, new),
        {visit.key for visit in registry.visits(person.key)},
    )
    visits = [visit._replace(person=person.key) for visit in source.visits(other.key) if visit.key not in known]
    if source is registry:
        registry.remove(other.key, Gone.JOINED)
    registry.save(whole, images)
    registry.templates.save(MATCHER.version, templates)
    for visit in visits:
        registry.add_visit(visit)
    return whole
