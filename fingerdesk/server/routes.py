"""The requests. Each hands its body to the desk, on a worker's thread."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Header, Path, Request, Response

from fingerdesk.desk.desk import Desk
from fingerdesk.desk.programs.caller import Caller
from fingerdesk.desk.programs.receipts import Ticket
from fingerdesk.desk.programs.reception import DeskRequest, EnrollRequest, IdentifyRequest, Reception
from fingerdesk.desk.replies import Reply
from fingerdesk.files.contents import Upload
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.records import Consent
from fingerdesk.server import shapes
from fingerdesk.server.responses import response_of

Result = TypeVar("Result")
Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="New for each request, and the same when it is repeated. It is then answered, and not done, again.",
    ),
]
PersonId = Annotated[str, Path(alias="id")]
LOOK_EVERY = 1  # seconds, while the desk is waited for: the token may be revoked, or another server answer

router = APIRouter(
    prefix="/v1",
    responses={
        "4XX": {"model": shapes.Refusal, "description": "Refused. Nothing was done."},
        503: {"model": shapes.Refusal, "description": "The registry cannot be reached or written. Try again."},
    },
)


class Call:
    """One request, with what serves it."""

    def __init__(self, request: Request, ticket: Ticket | None = None) -> None:
        self._request, state = request, request.app.state
        desk: Desk = state.desk
        self._workers: Executor = state.workers
        self.reception: Reception | None = state.reception
        self.caller = Caller(desk, request.state.token, request.state.secret, ticket)

    async def run(self, work: Callable[[], Result]) -> Result:
        return await asyncio.wrap_future(self._workers.submit(work))

    async def reply(self, work: Callable[..., Reply], *arguments: Any, **options: Any) -> Response:
        return response_of(await self.run(partial(work, *arguments, **options)))

    async def ask_the_desk(self, prepare: Callable[[], DeskRequest], timeout: float) -> Response:
        if earlier := await self.run(self.caller.earlier_reply):
            return response_of(earlier)
        request = await self.run(prepare)
        if not self.reception:
            words = tr("This server has no window. Switch on the window's own, in Registry > Other programs.")
            raise FingerdeskError("no-window", words)
        hung_up = asyncio.ensure_future(self._request.receive())
        endings: list[asyncio.Future[Any]] = [asyncio.wrap_future(request.outcome), hung_up]
        try:
            await self.run(partial(self.reception.receive, request))
            async with asyncio.timeout(timeout):
                while request.is_open and not hung_up.done():
                    await asyncio.wait(endings, timeout=LOOK_EVERY, return_when=asyncio.FIRST_COMPLETED)
                    if earlier := await self.run(self.caller.earlier_reply):
                        request.end(earlier)
        except TimeoutError:
            request.end(FingerdeskError("timed-out", tr("Nobody at the desk answered in time.")))
        finally:
            hung_up.cancel()
            request.cancel()
        if isinstance(reply := request.outcome.result(), FingerdeskError):
            raise reply
        return response_of(reply)


async def _call(request: Request) -> Call:
    return Call(request)


async def _repeatable_call(request: Request, key: Key = None) -> Call:
    """Spacing and the order of keys make no other request."""
    if key is None:
        return Call(request)
    body = await request.json() if await request.body() else {}
    asked = json.dumps([request.method, request.scope["path"], body], sort_keys=True)
    return Call(request, Ticket.of(request.state.secret, key, asked.encode()))


Plain = Annotated[Call, Depends(_call)]
Repeatable = Annotated[Call, Depends(_repeatable_call)]


@router.post("/identify", response_model=shapes.Identification)
async def identify(body: shapes.Identify, call: Repeatable) -> Response:
    """Say whose print, slap or card this is."""
    file = Upload("print", body.print)
    return await call.reply(call.caller.identify, file, body.dpi, None, visit=body.visit, event=body.event)


@router.post("/verify", response_model=shapes.Verification)
async def verify(body: shapes.Verify, call: Repeatable) -> Response:
    """Check that a print is the person's with this ID."""
    file = Upload("print", body.print)
    return await call.reply(call.caller.identify, file, body.dpi, body.id, visit=body.visit, event=body.event)


@router.post("/people", response_model=shapes.Enrollment)
async def enroll(body: shapes.Enroll, call: Repeatable) -> Response:
    """Enroll a person, with or without prints, or add prints to their record."""
    files = [(Upload(f"prints[{place}]", one.print), one.finger) for place, one in enumerate(body.prints)]
    options = body.model_dump(include={"notes", "fields", "same_person", "distinct_id", "retake"})
    consent = Consent(True, body.consent, body.guardian) if body.consent and body.consent.strip() else None
    return await call.reply(
        call.caller.enroll, body.id, body.name, files, body.dpi, body.missing, consent=consent, **options
    )


@router.get("/people/{id:path}", response_model=shapes.Person)
async def read_person(person_id: PersonId, call: Plain) -> Response:
    """Read a record's details."""
    return await call.reply(call.caller.person, person_id)


@router.patch("/people/{id:path}", response_model=shapes.Person)
async def edit_person(person_id: PersonId, body: shapes.Edit, call: Repeatable) -> Response:
    """Change a record's details."""
    return await call.reply(call.caller.edit, person_id, **body.model_dump())


@router.post("/desk/identify", response_model=shapes.Identification | shapes.Verification)
async def identify_at_desk(call: Repeatable, body: shapes.DeskIdentify | None = None) -> Response:
    """Ask the open window to take a finger, and wait. Closing the connection cancels."""
    body = body or shapes.DeskIdentify()
    return await call.ask_the_desk(partial(IdentifyRequest.of, call.caller, body.id, body.event), body.timeout)


@router.post("/desk/enroll", response_model=shapes.Enrollment)
async def enroll_at_desk(body: shapes.DeskEnroll, call: Repeatable) -> Response:
    """Open Enroll filled in, and wait for the operator to take the consent and the prints, and save."""
    return await call.ask_the_desk(
        partial(EnrollRequest.of, call.caller, body.id, body.name, body.fields), body.timeout
    )


@router.delete("/desk", response_model=shapes.Cancellation)
async def cancel_at_desk(call: Plain) -> Response:
    """Cancel this token's request to the desk, if it has one."""
    return response_of({"cancelled": call.reception is not None and call.reception.withdraw(call.caller)})
