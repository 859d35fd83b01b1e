"""Where the models that have names are kept."""

import os
from pathlib import Path

from zhtag.errors import ModelError

BUNDLED = ("fast", "open")
DEFAULT_MODEL = "fast"
BASE = "base"  # Too large to bundle, so `zhtag export base` makes it in the cache.


def bundled_path(name: str = DEFAULT_MODEL) -> Path:
    """Inside the package of a wheel, and beside the source in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "bundled" / name
    return installed if installed.is_dir() else package.parents[1] / "models" / name


def adapter_path() -> Path:
    """What `base` is made from."""
    return bundled_path(BASE)


def default_cache() -> Path:
    if cache := os.environ.get("ZHTAG_CACHE"):
        return Path(cache)
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "zhtag")
    except RuntimeError:
        raise ModelError("this user has no home folder for a cache: set ZHTAG_CACHE") from None


def base_path() -> Path:
    return default_cache() / "models" / BASE


def model_path(model: str | Path | None) -> Path:
    """A folder, the model of that name, or the default one. A folder that exists wins over a name."""
    if not model:
        return bundled_path()
    name = str(model)
    if Path(model).is_dir():
        return Path(model)
    if name in BUNDLED:
        return bundled_path(name)
    if name != BASE:
        return Path(model)
    if not base_path().is_dir():
        raise ModelError(f"the model {BASE} is not in {base_path().parent} yet: run `zhtag export {BASE}`")
    return base_path()


def portable_name(path: Path) -> str:
    """What finds the model again in another process. A bundled one goes by name, for other machines."""
    path = path.resolve()
    return next((name for name in BUNDLED if bundled_path(name).resolve() == path), str(path))
