"""Sessions that a forked child inherits. It has none of their threads."""

import ctypes
import os
from weakref import WeakSet

from zhtag.model.manifest import Manifest

_threaded: WeakSet[object] = WeakSet()
_inherited: WeakSet[object] = WeakSet()


def watch(session: object, manifest: Manifest) -> None:
    """Only the lexicon network's sessions have no threads of onnxruntime's."""
    if manifest.architecture != "lexicon":
        _threaded.add(session)


def is_inherited(session: object) -> bool:
    return session in _inherited


def _abandon_sessions() -> None:
    for session in _threaded:
        # Freeing it would wait for ever for its threads, and the interpreter frees even globals at exit.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))
        _inherited.add(session)
    _threaded.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)
