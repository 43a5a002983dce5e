"""The FastAPI application: the routes behind the guard, and their OpenAPI description."""

from collections.abc import Callable
from http import HTTPStatus as Status

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from fingerdesk import __version__
from fingerdesk.desk.tokens import Programs
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.server.guard import Guard
from fingerdesk.server.responses import refusal_of
from fingerdesk.server.routes import router

MOST_FAULTS = 5  # that are told of, in one body


def make_app(programs: Programs, is_our_host: Callable[[str], bool], rate: int) -> FastAPI:
    """Its `state` needs the `desk`, the `workers` and any `reception`."""
    app = FastAPI(
        title="fingerdesk",
        version=__version__,
        summary="Identify, verify and enroll people by their fingerprints.",
        docs_url=None,  # these two pages would fetch their scripts from the internet
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        redirect_slashes=False,
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the description; the guard checks it
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={RequestValidationError: _malformed, HTTPException: _unrouted},
    )
    app.include_router(router)
    app.add_middleware(Guard, programs, is_our_host, rate)
    return app


async def _malformed(_: Request, error: RequestValidationError) -> Response:
    """FastAPI's own reply would quote the body, prints and all."""
    faults = [
        f"{'.'.join(map(str, fault['loc']))[:200]}: {fault['msg'].removeprefix('Value error, ')}"
        for fault in error.errors()[:MOST_FAULTS]
    ]
    return refusal_of(_bad_request("; ".join(faults)))


async def _unrouted(_: Request, error: HTTPException) -> Response:
    codes: dict[int, str] = {Status.NOT_FOUND: "no-such-path", Status.METHOD_NOT_ALLOWED: "wrong-method"}
    if error.status_code not in codes:
        return refusal_of(_bad_request(error.detail))
    response = refusal_of(
        FingerdeskError(codes[error.status_code], tr("There is no such request. /openapi.json describes them."))
    )
    response.headers.update(error.headers or {})
    return response


def _bad_request(faults: str) -> FingerdeskError:
    return FingerdeskError("bad-request", tr("The request is malformed. {0}").format(faults))
