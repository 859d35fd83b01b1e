"""Real servers on loopback, as processes or, where a test must hold the model still, as a thread."""

import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import httpx
import uvicorn
from prometheus_client.parser import text_string_to_metric_families

from zhtag import Tagger
from zhtag.service.engine.core import Service
from zhtag.service.http.app import create_app
from zhtag.service.http.connection import Connection
from zhtag.service.settings import Settings

ROOT = Path(__file__).parents[1]
ZHTAG = [sys.executable, "-m", "zhtag"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=60):
    """The limit only ends a test that would hang; nothing is timed."""
    end = time.monotonic() + seconds
    while True:
        try:
            if value := condition():
                return value
        except httpx.TransportError:
            pass
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.02)


def raw_request(route, headers="", **fields):
    body = json.dumps(fields).encode()
    return (
        f"POST {route} HTTP/1.1\r\nHost: test\r\n{headers}Content-Length: {len(body)}\r\n\r\n".encode() + body
    )


def read_replies(connection, count=1):
    """The status and JSON of the next replies on a socket."""
    replies = []
    with connection.makefile("rb") as stream:
        for _ in range(count):
            status, headers = int(stream.readline().split()[1]), http.client.parse_headers(stream)
            replies.append((status, json.loads(stream.read(int(headers["Content-Length"])))))
    return replies


class Client:
    def connect(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=120, limits=httpx.Limits(), trust_env=False)
        self.get = self.http.get

    def post(self, route, **fields):
        return self.http.post(route, json=fields)

    def ask(self, route, **fields):
        return self.post(route, **fields).raise_for_status().json()

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def open(self, sent=b""):
        """A socket that has sent these bytes."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=120)
        connection.sendall(sent)
        return connection

    def send_raw(self, route, missing=0, **fields):
        """An open socket that has sent a request, less its last `missing` bytes."""
        request = raw_request(route, **fields)
        return self.open(request[: len(request) - missing])


class Server(Client):
    def __init__(self, *arguments, command=ZHTAG, cwd=None, **variables):
        self.connect()
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, "serve", "--port", str(self.port), *map(str, arguments)],
            stderr=self._log,
            stdout=self._log,
            env=os.environ | variables,
            cwd=cwd,
        )

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()

    def __enter__(self):
        try:
            wait_for(lambda: self.process.poll() is not None or self.get("/health/ready").is_success)
            assert self.process.poll() is None, self.log
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        self.process.wait(60)
        self._log.close()


class GatedServer(Client):
    """The real model, behind a gate that a test can close and a switch that makes it fail."""

    def __init__(self, model, **settings):
        self.connect()
        tagger = Tagger.load(model, "cpu", threads=1)
        self.service = Service(tagger, Settings(**settings))
        self.gate, self.held = threading.Event(), threading.Event()
        self.gate.set()
        self.failing = False
        self.batches = []
        run = tagger.session.run

        def gated(input_ids, heads):
            self.held.set()
            self.gate.wait()
            self.batches.append(input_ids)
            return run(input_ids + 10**6 * self.failing, heads)  # No such token: onnxruntime raises.

        tagger.session.run = gated
        self.config = uvicorn.Config(
            create_app(self.service), port=self.port, http=Connection, log_config=None, ws="none"
        )
        self._server = uvicorn.Server(self.config)
        self._thread = threading.Thread(target=self._server.run)

    def change(self, **settings):
        self.service.settings = self.service.settings.model_copy(update=settings)

    def hold(self, pool):
        """Occupies the model until the gate opens, so that what comes next stays queued."""
        self.gate.clear()
        self.held.clear()
        first = pool.submit(self.post, "/segment", text="等")
        assert self.held.wait(60)
        return first

    def __enter__(self):
        self._thread.start()
        wait_for(lambda: self._server.started)
        return self

    def __exit__(self, *_):
        self.gate.set()
        self.http.close()
        self._server.should_exit = True
        self._thread.join()
