"""What every request passes first: its host, its origin, its token and the limits. No error gets past it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus as Status

from fastapi import Request, Response
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fingerdesk.desk.programs.caller import as_told_to
from fingerdesk.desk.tokens import Programs
from fingerdesk.language import tr
from fingerdesk.logs import as_refusal
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.server.limits import Limits
from fingerdesk.server.responses import REPLAYED, refusal_of

ALWAYS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Vary": "Origin",
    "Access-Control-Expose-Headers": f"Retry-After, {REPLAYED}",
}
PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Idempotency-Key",
    "Access-Control-Allow-Private-Network": "true",  # a site's page may ask the desk of the computer that shows it
    "Access-Control-Max-Age": "600",
}


class Guard:
    def __init__(self, app: ASGIApp, programs: Programs, is_our_host: Callable[[str], bool], rate: int) -> None:
        self._app, self._programs, self._is_our_host, self._limits = app, programs, is_our_host, Limits(rate)
        self._origins: tuple[str, ...] = ()  # as last read, so that a page can be told of a registry that is down

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(ALWAYS)
                if (origin := request.headers.get("origin")) in self._origins:
                    MutableHeaders(scope=message)["Access-Control-Allow-Origin"] = origin
            await send(message)

        request = Request(scope, receive)
        try:
            with suppress(ClientDisconnect):
                await self._pass(request, send_marked)
        except Exception as error:  # uvicorn would log its message, which might name someone
            refusal, token = as_refusal(error), getattr(request.state, "token", None)
            await refusal_of(as_told_to(token, refusal) if token else refusal)(scope, receive, send_marked)

    async def _pass(self, request: Request, send: Send) -> None:
        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        if not self._is_our_host(request.headers.get("host", "")):
            raise FingerdeskError("wrong-host", tr("The Host header does not name this server."))
        access = await asyncio.to_thread(self._programs.access)
        self._origins, origin = access.origins, request.headers.get("origin")
        if origin is not None and origin not in access.origins:
            words = tr("This site's pages are not allowed. An administrator lists it with 'fingerdesk origin add'.")
            raise FingerdeskError("wrong-origin", words)
        if origin and request.method == "OPTIONS":  # a browser's question, which carries no token
            await Response(None, Status.NO_CONTENT, PREFLIGHT)(request.scope, request.receive, send)
            return
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        request.state.secret = secret = secret.strip() if scheme.lower() == "bearer" else ""
        request.state.token = token = access.token(secret)
        async with self._limits.admitted(token.name, request) as body:
            unread: list[Message] = [{"type": "http.request", "body": body}]
            MutableHeaders(scope=request.scope)["Content-Type"] = "application/json"  # whatever `curl -d` calls it
            await self._app(request.scope, receive, send)
