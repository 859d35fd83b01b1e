"""The service: `engine` queues and answers requests, `http` speaks to clients, and `server` starts both."""

from zhtag.moved import keep_old_paths

_ENGINE = ("batcher", "core", "grouping", "priority", "reloading")
_HTTP = ("app", "draining", "hf", "operations", "schemas", "tagging", "transport")
_SPLIT = ("metrics", "refusals")

keep_old_paths(
    {f"{__name__}.{name}": f"{__name__}.engine.{name}" for name in _ENGINE}
    | {f"{__name__}.{name}": f"{__name__}.http.{name}" for name in _HTTP}
    | {f"{__name__}.{name}": (f"{__name__}.engine.{name}", f"{__name__}.http.{name}") for name in _SPLIT}
)
