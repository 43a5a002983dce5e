"""What keeps one program from taking all of the server's time or memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from fastapi import Request

from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError

MOST_BYTES = 16_000_000  # in a body; a ten-print card at 500 dpi fits
MOST_HELD = 8 * MOST_BYTES  # in the bodies of all the requests under way
MOST_REQUESTS = 200  # under way
BODY_WAIT = 60  # seconds
BURST = 2  # seconds' worth of requests, which may come at once


class Limits:
    """For the event loop's thread alone."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._buckets: dict[str, tuple[float, float]] = {}  # by program: how many more it may make, and as of when
        self._requests = self._held = 0

    @asynccontextmanager
    async def admitted(self, program: str, request: Request) -> AsyncIterator[bytes]:
        """Its body, which counts as held until the reply has gone."""
        self._spend(program)
        _require_fit(int(request.headers.get("content-length", 0)))
        chunks, size = [], 0
        self._requests += 1
        try:
            _require_room(self._requests <= MOST_REQUESTS)
            try:
                async with asyncio.timeout(BODY_WAIT):
                    async for chunk in request.stream():
                        size, self._held = size + len(chunk), self._held + len(chunk)
                        _require_fit(size)
                        _require_room(self._held <= MOST_HELD)
                        chunks.append(chunk)
            except TimeoutError:
                raise FingerdeskError("slow-body", tr("The request took too long to arrive. Try again.")) from None
            chunks = [b"".join(chunks)]
            yield chunks[0]
        finally:
            self._requests, self._held = self._requests - 1, self._held - size

    def _spend(self, program: str) -> None:
        most, now = BURST * self._rate, monotonic()
        left, then = self._buckets.get(program, (most, now))
        left = min(most, left + (now - then) * self._rate)
        _require_room(left >= 1)
        self._buckets[program] = left - 1, now


def _require_fit(size: int) -> None:
    if size > MOST_BYTES:
        raise FingerdeskError("body-too-large", tr("The request is larger than {0} MB.").format(MOST_BYTES // 10**6))


def _require_room(there_is: bool) -> None:
    if not there_is:
        raise FingerdeskError("too-many-requests", tr("Too many requests. Wait a second, and try again."))
