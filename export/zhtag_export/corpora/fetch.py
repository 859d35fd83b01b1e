"""Downloading the public corpora into a cache."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from zhtag.errors import FileError, InputError
from zhtag.model.folder import digest
from zhtag_export.proxies import usable_proxies

_RETRIES = 2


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
    # Imported late, since every command of zhtag imports this module.
    import pooch
    import requests

    store = pooch.create(
        cache, "", registry={file.name: file.sha256}, urls={file.name: file.url}, retry_if_failed=_RETRIES
    )
    try:
        with usable_proxies():
            store.fetch(file.name, downloader=pooch.HTTPDownloader(timeout=60, chunk_size=1 << 16))
    except requests.exceptions.ChunkedEncodingError:
        cause = f"the connection was cut before the file's end, {_RETRIES + 1} times"
    except requests.RequestException as error:
        cause = str(error)
    except ValueError:  # pooch's word for another digest.
        cause = f"what arrived was cut short or is another file: its SHA-256 is not {file.sha256}"
    else:
        return path
    raise FileError(f"cannot download {file.url}: {cause}; try again, give --mirror, or save it as {path}")
