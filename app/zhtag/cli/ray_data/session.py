"""Starting Ray so that it calls no other host."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import ray

_BOOTSTRAP_FILE = "ray_bootstrap_config.yaml"
_HOME = "USERPROFILE" if os.name == "nt" else "HOME"


@contextmanager
def ray_session() -> Iterator[None]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    with home_with_bootstrap_file():
        ray.init(include_dashboard=False)
        try:
            yield
        finally:
            ray.shutdown()


@contextmanager
def home_with_bootstrap_file() -> Iterator[None]:
    """Unless it finds that file at home, a starting Ray asks the clouds' metadata addresses where it is.

    It does so even with usage reports off. The user's home is not ours to write in, so Ray gets a
    temporary one, which links to everything in the real one: packages, credentials and caches.
    """
    before = os.environ.get(_HOME)
    with TemporaryDirectory(prefix="zhtag-home-") as folder:
        home = Path(folder)
        (home / _BOOTSTRAP_FILE).write_text("provider: {type: local}\n")
        with suppress(OSError, RuntimeError):  # A user may have no home.
            for entry in Path.home().iterdir():
                if entry.name != _BOOTSTRAP_FILE:
                    (home / entry.name).symlink_to(entry, entry.is_dir())
        os.environ[_HOME] = folder
        try:
            yield
        finally:
            if before is None:
                del os.environ[_HOME]
            else:
                os.environ[_HOME] = before
