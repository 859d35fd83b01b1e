"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.routing import APIRoute
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import FileResponse, Response

from zhtag import __version__
from zhtag.errors import ZhtagError
from zhtag.service.engine.core import Service
from zhtag.service.engine.refusals import Refusal
from zhtag.service.http.access_log import AccessLog
from zhtag.service.http.draining import drain_on_signals
from zhtag.service.http.hf import add_hf
from zhtag.service.http.metrics import RequestMetrics
from zhtag.service.http.operations import add_operations
from zhtag.service.http.refusals import refuse
from zhtag.service.http.replies import compressed
from zhtag.service.http.request_ids import REQUEST_ID, current_id
from zhtag.service.http.tagging import add_tagging
from zhtag.service.http.transport import Shortcut

_PAGE = Path(__file__).parent / "page"


async def _refuse(_: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return refuse(error)
    if error.status_code == 405:
        response = refuse(Refusal("method_not_allowed", "this route takes another method; see /docs"))
        response.headers.update(error.headers or {})
        return response
    return refuse(Refusal("not_found", "no such route; see /docs"))


async def _crashed(_: Request, error: Exception) -> Response:
    """Starlette answers these outside all middleware."""
    response = refuse(error)
    response.headers[REQUEST_ID] = current_id.get().decode()
    return response


def _answer_head(app: FastAPI) -> None:
    """FastAPI, unlike Starlette, does not answer HEAD on a GET route. uvicorn leaves out the body."""
    for route in list(app.routes):
        if isinstance(route, APIRoute) and "GET" in (route.methods or ()):
            app.add_api_route(route.path, route.endpoint, methods=["HEAD"], include_in_schema=False)


def _add_middleware(app: FastAPI, service: Service) -> None:
    """From the innermost to the outermost."""
    settings = service.settings
    routes = {getattr(route, "path", "") for route in app.routes}
    app.add_middleware(compressed)
    app.add_middleware(Shortcut, routes=app.routes)
    if settings.cors_origin:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origin,
            allow_methods=["GET", "HEAD", "POST"],
            allow_headers=["*"],
            expose_headers=[REQUEST_ID, "Retry-After"],
        )
    app.add_middleware(RequestMetrics, metrics=service.metrics, routes=routes)
    if settings.access_log:
        app.add_middleware(AccessLog, routes=routes)


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Service]]:
        service.start()
        drain_on_signals(service)
        yield {"service": service}  # For each `Connection`.
        service.stop()

    app = FastAPIOffline(
        title="zhtag",
        version=__version__,
        summary="Chinese words and named entities, with exact offsets.",
        lifespan=lifespan,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        # The service opens no outbound connection, whatever the environment says of OpenTelemetry.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={HTTPException: _refuse, ZhtagError: _refuse, Exception: _crashed},
    )
    app.state.service = service
    add_tagging(app, service)
    add_hf(app, service)
    add_operations(app, service)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        policy = "default-src 'self'; img-src data:; base-uri 'none'"
        return FileResponse(_PAGE / "index.html", headers={"Content-Security-Policy": policy})

    app.mount("/page", StaticFiles(directory=_PAGE))
    _answer_head(app)
    _add_middleware(app, service)
    return app
