"""The one place where an error becomes a status and a body."""

import orjson
from starlette.responses import Response

from zhtag.errors import InputError, ModelError
from zhtag.service.engine.refusals import Refusal

STATUSES = {
    "invalid_http": 400,
    "invalid_json": 400,
    "unauthorized": 401,
    "not_found": 404,
    "method_not_allowed": 405,
    "too_large": 413,
    "invalid_request": 422,
    "overloaded": 429,
    "headers_too_large": 431,
    "hung_up": 499,  # Only the metrics see this one.
    "model_failed": 500,
    "internal_error": 500,
    "busy": 503,
    "not_ready": 503,
    "deadline_exceeded": 504,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}


def refuse(error: Exception) -> Response:
    match error:
        case Refusal():
            code, message = error.code, str(error)
        case InputError():
            code, message = "invalid_request", str(error)
        case ModelError():
            code, message = "model_failed", "the model failed on this request's batch; the log has the cause"
        case _:
            code, message = "internal_error", "an unexpected error; the log has the cause"
    status = STATUSES[code]
    body = orjson.dumps({"error": {"code": code, "message": message}})
    return Response(body, status, _HEADERS.get(status), "application/json")
