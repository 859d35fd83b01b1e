"""Starting a server for the length of a `with` block."""

import asyncio
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from client import once, request

ZHTAG = ("-m", "zhtag", "serve", "--log-level", "warning")
REPLAY = (str(Path(__file__).with_name("replay.py")),)


@contextmanager
def off_the_servers_core() -> Iterator[None]:
    """The replaying server keeps to the first core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores - {min(cores)} or cores)
    yield
    os.sched_setaffinity(0, cores)


class Running:
    def __init__(self, *arguments: object, checkout: Path | None = None) -> None:
        """The code of another `checkout` can run in place of this one's."""
        self._variables = dict(os.environ)
        if checkout:
            self._variables["PYTHONPATH"] = f"{checkout / 'app'}{os.pathsep}{checkout / 'export'}"
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port: int = listener.getsockname()[1]
        self._command = [sys.executable, *map(str, arguments), "--port", str(self.port)]

    def __enter__(self) -> Self:
        began = time.perf_counter()
        self.process = subprocess.Popen(self._command, env=self._variables)
        while self.process.poll() is None and time.perf_counter() - began < 300:
            if asyncio.run(once(self.port, request("/health/ready"))).status == 200:
                self.ready_seconds = time.perf_counter() - began
                return self
            time.sleep(0.05)
        self.process.kill()
        raise SystemExit(f"did not start: {' '.join(self._command)}")

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def get(self, route: str) -> bytes:
        return asyncio.run(once(self.port, request(route))).body

    def metric(self, name: str) -> float:
        lines = self.get("/metrics").decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(f"{name} "))
