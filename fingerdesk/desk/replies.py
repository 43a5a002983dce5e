"""What the commands print with --json, and the server sends. It imports little, so that `--help` stays quick."""

import json
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fingerdesk.desk.enrollment.enrolling import Enrollment
    from fingerdesk.methods.sample import Refusal
    from fingerdesk.model.concerns import Concern
    from fingerdesk.model.errors import FingerdeskError
    from fingerdesk.model.events import Ruling
    from fingerdesk.model.records import Person
    from fingerdesk.model.verdict import CandidateList, Verdict

Reply = dict[str, Any]  # a `Person` in it stands for their ID, so that a receipt can keep their record's key instead


def to_json(reply: Reply) -> str:
    return json.dumps(reply, allow_nan=False, default=attrgetter("id"))


def refusal_reply(error: "FingerdeskError") -> Reply:
    return {"error": error.code, "message": str(error)}


def identification_reply(
    image: str | None, verdict: "Verdict", poll: "CandidateList", fields: Mapping[str, str]
) -> Reply:
    return {
        "image": image,
        **_verdict_reply(verdict),
        "fields": fields,
        "voted": poll.voted,
        "candidates": [{"person": c.person, "votes": c.votes, "score": round(c.score, 3)} for c in poll.candidates],
    }


def verification_reply(verdict: "Verdict", score: float | None = None) -> Reply:
    """`score` is another method's, in place of the matcher's."""
    if score is None and verdict.poll.candidates:
        score = verdict.poll.candidates[0].score
    return {**_verdict_reply(verdict), "score": score and round(score, 3)}


def _verdict_reply(verdict: "Verdict") -> Reply:
    return {
        "decision": verdict.decision,
        "person": verdict.person,
        **ruling_reply(verdict.ruling),
        "code": verdict.code,
        "reason": verdict.reason,
        "last_visit": verdict.last_visit and verdict.last_visit.time,
        "unrecorded": verdict.unrecorded and verdict.unrecorded.code,
    }


def ruling_reply(ruling: "Ruling | None") -> Reply:
    if ruling is None:
        return {"admission": None}
    earlier = ruling.earlier
    return {
        "admission": ruling.admission,
        "visit": ruling.visit and ruling.visit.name,
        "leaving": ruling.leaving,
        "earlier": earlier
        and {"visit": earlier.name, "time": earlier.time, "desk": earlier.desk, "person": ruling.collector},
    }


def enrollment_reply(enrollment: "Enrollment", refused: Sequence["Refusal"]) -> Reply:
    return {"person": enrollment.person, "enrolled": len(enrollment.enrolled), "refused": list(map(vars, refused))}


def person_reply(person: "Person", fields: Mapping[str, str], concerns: Sequence["Concern"]) -> Reply:
    return {
        "id": person,
        "name": person.name,
        "notes": person.notes,
        "fields": fields,
        "photo": person.photo is not None,
        "impressions": len(person.impressions),
        "fingers": [finger.slug for finger in person.fingers],
        "poor_fingers": [finger.slug for finger in person.poor_fingers],
        "consent": person.consent and person.consent.given,
        "flagged": [concern.other or person for concern in concerns if concern.flag],
        "review": [concern.code for concern in concerns],
    }
