"""Downloads, from servers of the test's own on the loopback address."""

import hashlib
import json
import os
import select
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pooch.core
import pytest

from zhtag_export.corpora import fetch

PATH = "/hspuppy/hugbert/231f5c8a266a16525b36238c083e3ee0e29542a6/ner_dataset/msra.tgz"
CORPUS = b"a stand-in for a corpus"
REVISION = "1" * 40
DOWNLOAD = f"""
from zhtag import ModelError
from zhtag_export.network.published import Published, _download
for repository in ("tiny/bert", "tiny/missing"):
    try:
        print((_download(Published(repository, "{REVISION}", {{"vocab.txt": ""}})) / "vocab.txt").read_text())
    except ModelError as error:
        print(error)
"""


class Mirror(BaseHTTPRequestHandler):
    """Sends the server's `pages`. Each of its `faults` spoils one reply."""

    def do_HEAD(self):
        content = self.server.pages.get(self.path.partition("?")[0])
        fault = self.server.faults.pop(0) if self.server.faults else None
        if content is None:
            return self.send_error(404)
        self.send_response(200)
        if fault != "cut, of unknown length":
            self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", "tag")
        self.send_header("X-Repo-Commit", REVISION)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content[:5] if fault else content)

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


class Socks(StreamRequestHandler):
    """A SOCKS5 proxy that joins every client to the server's one `target`."""

    rbufsize = 0

    def handle(self):
        _, methods = self.rfile.read(2)
        self.rfile.read(methods)
        self.wfile.write(b"\5\0")
        self.request.recv(300)  # Where the client wants to go.
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        self.server.clients += 1
        with socket.create_connection(self.server.target) as target:
            other = {self.request: target, target: self.request}
            while ready := select.select(list(other), [], [], 10)[0]:
                if not (data := ready[0].recv(1 << 16)):
                    return
                other[ready[0]].sendall(data)


@contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def mirror(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with running(ThreadingHTTPServer(("127.0.0.1", 0), Mirror)) as server:
        server.pages, server.faults = {PATH: CORPUS}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        yield server


@pytest.fixture
def proxy(mirror, monkeypatch):
    with running(ThreadingTCPServer(("127.0.0.1", 0), Socks)) as server:
        server.target, server.clients = mirror.server_address, 0
        monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{server.server_address[1]}/")
        yield server


@pytest.fixture
def fetch_corpus(mirror, zhtag, tmp_path, monkeypatch):
    stand_in = replace(fetch.catalogue(mirror.url)["msra.tgz"], sha256=hashlib.sha256(CORPUS).hexdigest())
    monkeypatch.setattr(fetch, "catalogue", lambda _: {"msra.tgz": stand_in})
    monkeypatch.setattr(pooch.core, "time", type("NoWaiting", (), {"sleep": lambda _: None}))
    return lambda: zhtag("fetch --cache", tmp_path, "--mirror", mirror.url)


def test_a_corpus_is_fetched_once_and_again_if_damaged(fetch_corpus, mirror, tmp_path, capsys):
    fetch_corpus()
    assert "Research use only" in capsys.readouterr().out
    (tmp_path / "msra.tgz").write_bytes(b"damaged")
    fetch_corpus()
    mirror.pages.clear()
    fetch_corpus()
    assert (tmp_path / "msra.tgz").read_bytes() == CORPUS


def test_a_cut_download_is_tried_again(fetch_corpus, mirror, tmp_path):
    mirror.faults = ["cut", "cut, of unknown length"]
    fetch_corpus()
    assert (tmp_path / "msra.tgz").read_bytes() == CORPUS


@pytest.mark.parametrize(
    ("pages", "fault", "cause"),
    [
        ({}, None, "404"),
        ({PATH: b"another file"}, None, "another file: its SHA-256"),
        ({PATH: CORPUS}, "cut", "the connection was cut before the file's end, 3 times"),
        ({PATH: CORPUS}, "cut, of unknown length", "cut short"),
    ],
)
def test_a_bad_download_names_its_cause_and_leaves_nothing(
    fetch_corpus, mirror, tmp_path, pages, fault, cause
):
    mirror.pages, mirror.faults = pages, [fault] * 3
    with pytest.raises(SystemExit, match=cause):
        fetch_corpus()
    assert list(tmp_path.iterdir()) == []


def test_a_corpus_comes_through_a_socks_proxy(fetch_corpus, proxy, tmp_path):
    fetch_corpus()
    assert (tmp_path / "msra.tgz").read_bytes() == CORPUS and proxy.clients == 1
    assert os.environ["ALL_PROXY"].startswith("socks://")


def test_an_encoder_comes_from_a_mirror_through_a_socks_proxy(mirror, proxy, tmp_path):
    listing = {"id": "tiny/bert", "sha": REVISION, "siblings": [{"rfilename": "vocab.txt"}]}
    tree = [{"type": "file", "path": "vocab.txt", "size": 10, "oid": "tag"}]
    mirror.pages = {
        f"/api/models/tiny/bert/revision/{REVISION}": json.dumps(listing).encode(),
        f"/api/models/tiny/bert/tree/{REVISION}": json.dumps(tree).encode(),
        f"/tiny/bert/resolve/{REVISION}/vocab.txt": b"the tokens",
    }
    variables = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    variables |= {"HF_ENDPOINT": mirror.url, "HF_HOME": str(tmp_path), "HF_HUB_DISABLE_TELEMETRY": "1"}
    ended = subprocess.run([sys.executable, "-c", DOWNLOAD], env=variables, capture_output=True, text=True)
    assert ended.stdout.startswith("the tokens\ncannot download tiny/missing"), ended.stdout + ended.stderr
    assert "set HF_ENDPOINT" in ended.stdout and proxy.clients
