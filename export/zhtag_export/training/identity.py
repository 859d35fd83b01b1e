"""Telling whether a saved state belongs to this run: by what its inputs hold, not by where they lie."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from zhtag.text.arrays import Ids
from zhtag_export.recipes.plan import RunOptions


def fingerprint(plan: RunOptions, corpora: Sequence[Sequence[Ids]]) -> str:
    """What the states of earlier releases carry. It depends on paths."""
    digest = hashlib.sha256(plan.model_dump_json(exclude={"minutes"}).encode())
    for samples in corpora:
        for sample in samples:
            digest.update(sample.tobytes())
    return digest.hexdigest()


def _without_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_paths(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_paths, value))
    return None if isinstance(value, Path) else value


def options_digest(plan: RunOptions) -> str:
    """Defaults are left out, so that a later release's new options do not change it."""
    fields = plan.model_dump(exclude={"minutes", "base"}, exclude_defaults=True)
    return content_digest([repr(_without_paths(fields))])


def content_digest(parts: Iterable[str | Any]) -> str:
    """Of strings and arrays."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode() + b"\0" if isinstance(part, str) else part.tobytes())
    return digest.hexdigest()
