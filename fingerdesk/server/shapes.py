"""The bodies that are accepted and, for the OpenAPI description, the replies."""

import binascii
from base64 import b64decode
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, StrictBool

from fingerdesk.files.encoded import decode_text
from fingerdesk.files.positions import Slap
from fingerdesk.language import tr
from fingerdesk.model.prints import Finger
from fingerdesk.model.verdict import Decision
from fingerdesk.model.visits import Admission

MOST_PRINTS = 100


def _file(text: object) -> bytes:
    """Also as browsers and capture programs write it: URL-safe, in lines, or as a data: URL."""
    if isinstance(text, str):
        try:
            return b64decode(text, validate=True)
        except (binascii.Error, ValueError):
            if data := decode_text(text):
                return data
    raise ValueError(tr("Give the file in base64."))


def _one_of(choices: dict[str, Any]) -> PlainValidator:
    def chosen(name: object) -> object:
        if isinstance(name, str) and name in choices:
            return choices[name]
        raise ValueError(tr("'{0}' is not one of {1}.").format(str(name)[:40], ", ".join(choices)))

    return PlainValidator(chosen, Annotated[str, Field(json_schema_extra={"enum": [*choices]})])


FINGERS = {finger.slug: finger for finger in Finger}
File = Annotated[
    bytes, PlainValidator(_file, str), Field(description="Any supported image, template or record, in base64.")
]
Id = Annotated[str, Field(description="IDs are text, so that leading zeros are kept.", examples=["00417"])]
Dpi = Annotated[float | None, Field(ge=250, le=4800, description="The true resolution, overriding the file's tag.")]
EventName = Annotated[str | None, Field(description="Also say whether they are admitted to this event.")]
Fields = Annotated[
    dict[str, Annotated[str, Field(coerce_numbers_to_str=True)]],
    Field(description="By name. A new name makes a field."),
]
Timeout = Annotated[float, Field(gt=0, le=3600, description="How many seconds to wait for the desk.")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt "visit": false must not record one


class Identify(Body):
    print: File
    dpi: Dpi = None
    event: EventName = None
    visit: StrictBool = Field(True, description="Record a match as a visit. The search is audited either way.")


class Verify(Identify):
    id: Id


class FingerPrint(Body):
    finger: Annotated[Finger | Slap, _one_of(FINGERS | {slap.value: slap for slap in Slap})] = Finger.UNKNOWN
    print: File


class Details(Body):
    id: Id
    name: str = ""
    fields: Fields = {}


class Enroll(Details):
    consent: str | None = Field(None, description="The wording that they agreed to. Prints need it.")
    prints: list[FingerPrint] = Field([], max_length=MOST_PRINTS)
    guardian: str = Field("", description="Who consented for them.")
    notes: str = ""
    dpi: Dpi = None
    missing: list[Annotated[Finger, _one_of(FINGERS)]] = Field([], description="The fingers that a slap lacks.")
    same_person: StrictBool = Field(False, description="Answers id-in-use: a new finger is the ID's holder's.")
    distinct_id: StrictBool = Field(False, description="Answers similar-id: an ID like another's is meant.")
    retake: StrictBool = Field(False, description="Answers fingers-differ: replace the finger's impressions.")


class Edit(Body):
    """What is left out stays as it is. Empty text clears."""

    name: str | None = None
    notes: str | None = None
    fields: Fields = {}


class DeskIdentify(Body):
    id: Id | None = Field(default=None, description="Verify a claim to this ID.")
    event: EventName = None
    timeout: Timeout = 120


class DeskEnroll(Details):
    timeout: Timeout = 600


class Refusal(BaseModel):
    error: str = Field(description="A stable code, such as already-enrolled.")
    message: str


class EarlierVisit(BaseModel):
    visit: str
    time: str
    desk: str
    person: str | None = Field(description="Null if it is somebody else, and the token may only identify.")


class Verdict(BaseModel):
    decision: Decision
    person: str | None = Field(description="Their ID, with a match.")
    code: str
    reason: str
    last_visit: str | None
    unrecorded: str | None = Field(description="The error's code, if the visit could not be written.")
    admission: Admission | None
    visit: str | None = None
    leaving: bool = False
    earlier: EarlierVisit | None = None


class Candidate(BaseModel):
    person: str | None = Field(description="Null in a repeated reply, if they have been erased since.")
    votes: int
    score: float


class Identification(Verdict):
    image: None
    fields: dict[str, str] = Field(description="Those that show with a verdict.")
    voted: str | None = Field(None, description="Only for a token that may enroll.")
    candidates: list[Candidate] = Field([], description="Only for a token that may enroll.")


class Verification(Verdict):
    score: float | None = Field(description="Null without a match, if the token may only identify.")


class RefusedPrint(BaseModel):
    source: str = Field(description="Its place in the request, such as prints[2].")
    code: str
    reason: str


class Enrollment(BaseModel):
    person: str
    enrolled: int = Field(description="How many impressions were added.")
    refused: list[RefusedPrint]


class Person(BaseModel):
    person: str
    id: str
    name: str
    notes: str
    fields: dict[str, str]
    photo: bool
    impressions: int
    fingers: list[str]
    poor_fingers: list[str]
    consent: bool | None
    flagged: list[str | None]
    review: list[str]


class Cancellation(BaseModel):
    cancelled: bool
