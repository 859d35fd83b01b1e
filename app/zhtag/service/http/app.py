"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from zhtag import __version__
from zhtag.errors import ZhtagError
from zhtag.service.engine.core import Service
from zhtag.service.engine.refusals import Refusal
from zhtag.service.http.draining import drain_on_signals
from zhtag.service.http.hf import add_hf
from zhtag.service.http.metrics import RequestMetrics
from zhtag.service.http.operations import add_operations
from zhtag.service.http.refusals import refuse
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


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        service.start()
        drain_on_signals(service)
        yield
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
        exception_handlers={HTTPException: _refuse, ZhtagError: _refuse, Exception: _refuse},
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
    routes = {getattr(route, "path", "") for route in app.routes}
    app.add_middleware(Shortcut, routes=app.routes)
    app.add_middleware(RequestMetrics, metrics=service.metrics, routes=routes)
    return app
