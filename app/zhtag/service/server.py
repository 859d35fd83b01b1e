"""Starting the service on uvicorn, in one process or several."""

import gc
import logging
import os
import signal
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.config import STARTUP_FAILURE

from zhtag.errors import ZhtagError
from zhtag.service.engine.core import Service
from zhtag.service.engine.metrics import SHARED_FOLDER, forget_dead_workers
from zhtag.service.engine.priority import give_way
from zhtag.service.engine.workers import copy_model, leave_with_supervisor, load_tagger, take_number
from zhtag.service.http.app import create_app
from zhtag.service.http.request_ids import name_the_request
from zhtag.service.settings import Settings

_HANDOVER = "_ZHTAG_WORKER_SETTINGS"
COLLECT_EVERY = 20_000  # Results and dictionaries are many small objects, none of them garbage yet.
_FAILURE = "failure.txt"


def _start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.addFilter(name_the_request)
    layout = "%(asctime)s %(levelname)s %(request)s%(message)s"
    logging.basicConfig(level=settings.log_level.upper(), format=layout, handlers=[handler])


def _load(settings: Settings, shared: Path | None = None) -> Service:
    _start_logging(settings)
    gc.set_threshold(COLLECT_EVERY)

    def load() -> Service:
        return Service(load_tagger(settings, take_number(shared) if shared else 0), settings, shared)

    # The model's threads take the priority of the one that loads it and warms it up.
    with ThreadPoolExecutor(1, initializer=give_way, initargs=(settings.niceness,)) as loader:
        return loader.submit(load).result()


def worker_app() -> FastAPI:
    forget_dead_workers()
    shared = Path(os.environ[SHARED_FOLDER])
    leave_with_supervisor(shared)
    try:
        return _application(_load(Settings.model_validate_json(os.environ[_HANDOVER]), shared))
    except ZhtagError as error:
        (shared / _FAILURE).write_text(str(error), "utf-8")
        sys.exit(STARTUP_FAILURE)


def _application(service: Service) -> FastAPI:
    app = create_app(service)
    gc.freeze()  # Else each full collection walks every module and dictionary entry.
    return app


def _options(settings: Settings) -> dict[str, Any]:
    return {
        "host": settings.host,
        "port": settings.port,
        # By name: a new worker would import a class before it answers the supervisor, and might seem hung.
        "http": "zhtag.service.http.connection:Connection",
        "log_config": None,
        "log_level": settings.log_level,
        "access_log": False,  # A URL can hold a user's text.
        "proxy_headers": False,
        "server_header": False,
        "ws": "none",
        "timeout_keep_alive": 75,  # Longer than load balancers keep an idle connection.
        "timeout_graceful_shutdown": int(settings.deadline) + 1,
        "timeout_worker_healthcheck": 10,  # Also how long a worker that fails to start can go unnoticed.
    }


def run_service(service: Service) -> None:
    # uvicorn raises the signal again when it has shut down. A clean stop should exit with 0.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        uvicorn.run(_application(service), workers=1, **_options(service.settings))
    finally:
        if service.batcher.lost:
            raise service.batcher.lost


def serve(settings: Settings) -> None:
    if settings.workers == 1:
        return run_service(_load(settings))
    _start_logging(settings)
    with tempfile.TemporaryDirectory(prefix="zhtag-workers-") as folder:
        copy_model(settings.model, model := Path(folder, "model"))
        settings = settings.model_copy(update={"model": model})
        os.environ.update({SHARED_FOLDER: folder, _HANDOVER: settings.model_dump_json()})
        uvicorn.run(f"{__name__}:worker_app", factory=True, workers=settings.workers, **_options(settings))
        # uvicorn's supervisor just returns when a worker cannot start.
        if Path(folder, _FAILURE).exists():
            raise ZhtagError(Path(folder, _FAILURE).read_text("utf-8"))
