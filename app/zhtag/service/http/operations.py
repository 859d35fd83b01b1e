"""The routes for operators: health, /info and /metrics."""

from fastapi import Depends, FastAPI, Request
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.responses import PlainTextResponse, Response

from zhtag import __version__
from zhtag.service.engine.core import Service
from zhtag.service.http.schemas import ErrorReply, HeadInfo, Health, Info
from zhtag.service.http.transport import check_key
from zhtag.service.settings import Settings

_LIMITS = {name for name in Settings.model_fields if name.startswith("max_")} | {"deadline"}


def add_operations(app: FastAPI, service: Service) -> None:
    @app.get("/health/live", tags=["operations"], responses={503: {"model": ErrorReply}})
    async def live() -> Health:
        """The process answers, and has not lost its GPU."""
        service.check_alive()
        return Health()

    @app.get("/health", tags=["operations"], responses={503: {"model": ErrorReply}})
    @app.get("/health/ready", tags=["operations"], responses={503: {"model": ErrorReply}})
    async def ready() -> Health:
        """The model is warm and works, and the service is not shutting down."""
        service.check_ready()
        return Health()

    # The dependency only puts the key into OpenAPI; `check_key` enforces it.
    bearer = Depends(HTTPBearer(auto_error=False))

    @app.get("/info", tags=["operations"], responses={401: {"model": ErrorReply}}, dependencies=[bearer])
    async def info(request: Request) -> Info:
        """The model, its schemas and their labels, the device that it really runs on, and the limits."""
        check_key(request, service.settings)
        manifest, session, batcher = service.tagger.manifest, service.tagger.session, service.batcher
        return Info(
            version=__version__,
            model=manifest.name,
            terms=service.terms,
            window=manifest.window,
            heads={
                name: HeadInfo(kind=head.kind, labels=list(head.labels))
                for name, head in manifest.heads.items()
            },
            granularities=service.tagger.granularities,
            schemas=service.tagger.schemas,
            device=session.device,
            device_ids=service.metrics.device_ids(),
            provider=session.provider,
            precision=session.precision,
            workers=service.settings.workers,
            dictionary_entries=len(service.dictionary.current or ()),
            limits=service.settings.model_dump(include=_LIMITS)
            | {"batch_tokens": batcher.batch_tokens, "max_queue_tokens": batcher.queue_tokens},
        )

    @app.get("/metrics", tags=["operations"], response_class=PlainTextResponse)
    async def metrics() -> Response:
        """Prometheus metrics, added up over all workers."""
        return Response(service.metrics.render(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
