"""Downloading the public corpora into a cache."""

import http.client
import shutil
import tempfile
import tomllib
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from zhtag.errors import FileError, InputError
from zhtag.model.folder import digest
from zhtag.model.names import default_cache as default_cache


@dataclass(frozen=True)
class PublicFile:
    name: str
    url: str
    sha256: str
    credit: str
    terms: str


def catalogue(mirror: str | None = None) -> dict[str, PublicFile]:
    listing = tomllib.loads(Path(__file__).with_name("public.toml").read_text("utf-8"))
    base = (mirror or listing["base"]).rstrip("/")
    return {
        name: PublicFile(
            name,
            f"{base}/{file['repository']}/{listing['commits'][file['repository']]}/{quote(file['path'])}",
            file["sha256"],
            file["credit"],
            file["terms"],
        )
        for name, file in listing["files"].items()
    }


def choose(names: list[str], mirror: str | None = None) -> list[PublicFile]:
    files = catalogue(mirror)
    if unknown := [name for name in names if name not in files]:
        raise InputError(f"no public corpus is called {unknown[0]}; there are {', '.join(files)}")
    return [files[name] for name in names or files]


def fetch(file: PublicFile, cache: Path) -> Path:
    """The file's place in the cache. Only a download with the right digest ever gets there."""
    path = cache / file.name
    if path.is_file() and digest(path) == file.sha256:
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        download = Path(scratch, path.name)
        try:
            with urllib.request.urlopen(file.url, timeout=60) as reply, download.open("wb") as out:
                shutil.copyfileobj(reply, out)
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise FileError(
                f"cannot download {file.url}: {error}; try --mirror, or put it in {cache}"
            ) from None
        if digest(download) != file.sha256:
            raise FileError(f"{file.url} does not have the expected SHA-256, {file.sha256}")
        download.replace(path)
    return path
