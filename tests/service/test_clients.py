"""What clients, proxies and operators expect of any HTTP service."""

import json
import random
import re
import shutil
import socket
import subprocess
import time
from itertools import pairwise

import pytest

from servers import GatedServer, Server, raw_request, read_replies, wait_for
from zhtag.service.http.request_ids import name_the_request

UPGRADE = (
    "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQAoAAAAAIAAAAA\r\n"
)
PAGE = "https://app.example"


@pytest.fixture(scope="module")
def operated(tiny_folder):
    origins = f"{PAGE.upper()}:443/, http://other.example:3000"
    with Server("--model", tiny_folder, "--access-log", ZHTAG_CORS_ORIGIN=origins) as running:
        yield running


def joined(replies):
    return [(status, "".join(content["words"])) for status, content in replies]


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize("header", ["X-None: 0", "Transfer-Encoding: chunked", "Expect: 100-continue"])
def test_curl_may_offer_http2(operated, header):
    text = "下雨了" * 2000
    command = [
        "curl",
        "-sf",
        "--http2",
        "-H",
        header,
        "-d",
        json.dumps({"text": text}),
        f"{operated.url}/segment",
    ]
    assert "".join(json.loads(subprocess.check_output(command))["words"]) == text


def test_an_offered_upgrade_is_declined_however_the_bytes_arrive(operated):
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (b'{"text":', '"乙"}'.encode(), b""))
    chunked = f"POST /segment HTTP/1.1\r\nHost: test\r\n{UPGRADE}Transfer-Encoding: chunked\r\n\r\n".encode()
    websocket = "Connection: Upgrade\r\nUpgrade: websocket\r\n"
    stream = raw_request("/segment", UPGRADE, text="甲") + chunked + chunks
    stream += raw_request("/segment", text="丙") + raw_request("/segment", websocket, text="丁")
    rng = random.Random(0)
    for count in (0, 1, 3, 10, 30, len(stream) - 1):
        cuts = [0, *sorted(rng.sample(range(1, len(stream)), count)), len(stream)]
        with operated.open() as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for start, end in pairwise(cuts):
                connection.sendall(stream[start:end])
                time.sleep(0)  # Lets the server read this piece alone.
            assert joined(read_replies(connection, 4)) == [(200, each) for each in "甲乙丙丁"]
    assert "upgrade" not in operated.log.lower()


def test_pipelined_requests_are_all_answered_in_order(operated):
    texts = [f"第{number}" + "长" * (number % 50 == 0) * 3000 for number in range(200)]
    with operated.open(b"".join(raw_request("/segment", text=text) for text in texts)) as connection:
        assert joined(read_replies(connection, len(texts))) == [(200, text) for text in texts]


@pytest.mark.parametrize("sent", [b"\x16\x03\x01\x02\x00", b"CONNECT 127.0.0.1:1 HTTP/1.1\r\n\r\n"])
def test_what_is_not_http_is_refused_in_the_usual_shape(operated, sent):
    with operated.open(sent) as connection:
        [(status, content)] = read_replies(connection)
        assert (status, content["error"]["code"], connection.recv(1)) == (400, "invalid_http", b"")


def test_head_works_wherever_get_does(operated):
    paths = operated.get("/openapi.json").json()["paths"]
    routes = [path for path, methods in paths.items() if "get" in methods]
    assert "/health" in routes
    for route in [*routes, "/", "/docs", "/openapi.json", "/page/main.js"]:
        got, head = operated.get(route), operated.http.head(route)
        assert (got.status_code, head.status_code, head.content) == (200, 200, b""), route
        assert head.headers["Content-Type"] == got.headers["Content-Type"]


def test_a_request_id_is_taken_or_made(operated):
    for route in ("/ner", "/nowhere", "/info"):
        assert operated.http.post(route, headers={"X-Request-ID": "a-1"}).headers["X-Request-ID"] == "a-1"
    unusable = [{}, {}, *({"X-Request-ID": each} for each in ("", "a b", "x" * 201, "机密".encode()))]
    made = {operated.get("/health", headers=headers).headers["X-Request-ID"] for headers in unusable}
    assert len(made) == len(unusable) and all(re.fullmatch("[0-9a-f]{32}", each) for each in made)


def test_a_failure_is_logged_under_its_requests_id(tiny_folder, caplog):
    caplog.handler.addFilter(name_the_request)
    with GatedServer(tiny_folder) as server:
        server.failing = True
        reply = server.post("/ner", text="下雨")
        server.failing, server.service.tagger.prepare = False, None
        crash = server.post("/ner", text="下雨")
        server.service.metrics.render = None
        assert server.get("/metrics", headers={"X-Request-ID": "m"}).headers["X-Request-ID"] == "m"
    assert [each.json()["error"]["code"] for each in (reply, crash)] == ["model_failed", "internal_error"]
    logged = [record.request for record in caplog.records if "the request failed" in record.message]
    assert logged == [f"[{each.headers['X-Request-ID']}] " for each in (reply, crash)]


def test_the_access_log_is_json_without_users_text(operated, server):
    headers = {"X-Request-ID": 'q"1', "User-Agent": "secret", "Authorization": "Bearer secret"}
    reply = operated.http.post("/ner?secret", json={"text": "secret"}, headers=headers)
    operated.get("/secret", headers=headers)

    def logged():
        lines = [json.loads(line) for line in operated.log.splitlines() if line.endswith("}")]
        return [
            (each["method"], each["route"], each["status"], each["bytes"])
            for each in lines
            if each["request_id"] == 'q"1'
        ]

    wait_for(lambda: len(logged()) == 2)
    assert logged()[0] == ("POST", "/ner", 200, len(reply.content)) and logged()[1][:3] == (
        "GET",
        "other",
        404,
    )
    assert "secret" not in operated.log
    server.get("/health")
    assert "request_id" not in server.log


def test_only_named_origins_may_call_from_a_page(operated, server):
    def allowed(target, origin):
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        replies = [
            target.http.options("/ner", headers={"Origin": origin, **asking}),
            target.http.post("/ner", json={"text": "a"}, headers={"Origin": origin}),
            target.http.post("/ner", content="bad", headers={"Origin": origin}),
        ]
        return {each.headers.get("Access-Control-Allow-Origin") for each in replies}

    assert allowed(operated, PAGE) == {PAGE}
    assert allowed(operated, "https://elsewhere.example") == allowed(server, PAGE) == {None}


def test_large_replies_are_compressed_for_clients_that_ask(operated):
    fields = {"text": "下雨了。" * 1000}
    packed = operated.post("/segment", **fields)
    plain = operated.http.post("/segment", json=fields, headers={"Accept-Encoding": "identity"})
    assert packed.content == plain.content and packed.num_bytes_downloaded < len(plain.content) / 2
    assert (
        packed.headers["Content-Encoding"]
        == operated.get("/openapi.json").headers["Content-Encoding"]
        == "gzip"
    )
    assert "content-encoding" not in [*plain.headers, *operated.post("/segment", text="下雨").headers]
