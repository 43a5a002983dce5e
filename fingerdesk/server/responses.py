"""Replies and refusals as HTTP has them."""

from http import HTTPStatus as Status

from fastapi import Response

from fingerdesk.desk.programs.receipts import Replay
from fingerdesk.desk.replies import Reply, refusal_reply, to_json
from fingerdesk.language import tr, translatable
from fingerdesk.model.errors import FingerdeskError, RegistryError

CODES = {  # any other is 422, or 503 if it is the registry's
    Status.BAD_REQUEST: "wrong-host",
    Status.UNAUTHORIZED: "bad-token",
    Status.FORBIDDEN: "not-allowed wrong-origin",
    Status.NOT_FOUND: "no-such-person no-such-event no-such-path",
    Status.METHOD_NOT_ALLOWED: "wrong-method",
    Status.REQUEST_TIMEOUT: "slow-body",
    Status.CONFLICT: "id-in-use similar-id already-enrolled fingers-differ consent-refused changed-elsewhere no-prints "
    "event-closed no-window desk-busy cancelled timed-out",  # browsers would repeat a request that got 408
    Status.GONE: "reply-gone",
    Status.REQUEST_ENTITY_TOO_LARGE: "body-too-large",
    Status.TOO_MANY_REQUESTS: "too-many-requests",
    Status.INTERNAL_SERVER_ERROR: "unexpected file-error",
}
STATUSES = {code: status for status, codes in CODES.items() for code in codes.split()}
HEADERS = {
    Status.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    Status.TOO_MANY_REQUESTS: {"Retry-After": "1"},
    Status.SERVICE_UNAVAILABLE: {"Retry-After": "5"},
}
OWN_FAULTS = {  # in place of the usual words, which may name the server's files or its database
    Status.INTERNAL_SERVER_ERROR: translatable("Something went wrong at the server. What was saved is safe."),
    Status.SERVICE_UNAVAILABLE: translatable(
        "The server cannot use the registry. Try again, or tell its administrator."
    ),
}
REPLAYED = "Idempotent-Replayed"


def response_of(reply: Reply) -> Response:
    return Response(
        to_json(reply), Status.OK, {REPLAYED: "true"} if isinstance(reply, Replay) else {}, "application/json"
    )


def refusal_of(error: FingerdeskError) -> Response:
    usual = Status.SERVICE_UNAVAILABLE if isinstance(error, RegistryError) else Status.UNPROCESSABLE_ENTITY
    status = STATUSES.get(error.code, usual)
    if status in OWN_FAULTS:
        error = FingerdeskError(error.code, tr(OWN_FAULTS[status]))
    return Response(to_json(refusal_reply(error)), status, HEADERS.get(status), "application/json")
