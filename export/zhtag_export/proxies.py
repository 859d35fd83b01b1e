"""Making the user's proxy settings acceptable to the libraries that download."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

_VARIABLES = ("all_proxy", "https_proxy", "http_proxy")
_PLAIN_SOCKS = "socks://"


@contextmanager
def usable_proxies() -> Iterator[None]:
    """Desktops and proxy tools write `socks://`, which httpx and requests refuse: they want the version."""
    plain = {
        name: address
        for name, address in os.environ.items()
        if name.lower() in _VARIABLES and address.startswith(_PLAIN_SOCKS)
    }
    for name, address in plain.items():
        os.environ[name] = "socks5h://" + address.removeprefix(_PLAIN_SOCKS)
    try:
        yield
    finally:
        os.environ.update(plain)
