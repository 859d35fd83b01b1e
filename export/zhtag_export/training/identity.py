"""Telling whether a saved state belongs to this run: by what its inputs hold, not by where they lie."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from zhtag_export.recipes.plan import RunOptions

# The base is compared by its weights, and the others do not change what a step computes.
_FREE_TO_CHANGE = {"base", "minutes", "terms", "edges"}


def _without_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_paths(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_paths, value))
    return None if isinstance(value, Path) else value


def options_digest(plan: RunOptions) -> str:
    """Unfinished adapters store it. Defaults are left out, so that a new option does not change it."""
    fields = plan.model_dump(exclude=_FREE_TO_CHANGE, exclude_defaults=True)
    return content_digest([repr(_without_paths(fields))])


def content_digest(parts: Iterable[str | Any]) -> str:
    """Of strings and arrays."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode() + b"\0" if isinstance(part, str) else part.tobytes())
    return digest.hexdigest()
