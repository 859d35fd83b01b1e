"""One client against the others."""

import json
import socket
import threading
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st

from servers import GatedServer, raw_request, read_replies, wait_for
from zhtag.service.http.bodies import holds_more_values
from zhtag.tasks.entities.task import Ner

LAUGHS = ["哈" * length for length in range(1, 101)]
TRICKY = st.text('"\\,[{a哈', max_size=6)
JSON = st.recursive(
    TRICKY | st.integers(), lambda inner: st.lists(inner) | st.dictionaries(TRICKY, inner), max_leaves=12
)


@pytest.fixture(scope="module")
def guarded(tiny_folder):
    with GatedServer(tiny_folder, max_buffered_bytes=300_000) as server:
        yield server


def marks(value):
    """The commas and opening brackets that JSON needs for a value."""
    if not isinstance(value, list | dict):
        return 0
    return max(len(value), 1) + sum(map(marks, value.values() if isinstance(value, dict) else value))


@given(JSON, st.booleans())
def test_values_are_counted_whatever_the_strings_hold(value, escaped):
    body = json.dumps(value, ensure_ascii=escaped).encode()
    assert not holds_more_values(body, marks(value))
    assert not marks(value) or holds_more_values(body, marks(value) - 1)


@pytest.mark.parametrize(
    "field",
    [
        '"options": {"a": [%s0]}' % (("[" * 900 + "]" * 900 + ",") * 1000),
        '"options": {"a": [%s0]}' % ("{}," * 500_000),
        '"parameters": {"ignore_labels": [%s""]}' % ('"a",' * 500_000),
    ],
    ids=["deep", "wide", "strings"],
)
def test_a_body_of_countless_values_is_refused_unparsed(guarded, field):
    reply = guarded.http.post("/hf", content=f'{{"inputs": "a", {field}}}')
    assert reply.status_code == 413 and "JSON values" in reply.text and "--max-texts" in reply.text


def test_the_most_values_that_the_limits_allow_pass(guarded):
    entries = [{"text": f"词,[{number}", "pos": "n", "label": "X"} for number in range(1000)]
    assert guarded.post("/ner", texts=['",[{' * 10] * 1024, dictionary=entries, schema="pii").is_success
    assert guarded.post("/hf", inputs="a", options={"wait_for_model": True}).is_success


def test_a_dictionary_of_repeats_gives_the_longest_matches(guarded):
    assert guarded.ask("/segment", text="哈" * 20_000, dictionary=LAUGHS)["words"] == [LAUGHS[-1]] * 200


def test_long_requests_delay_no_short_ones_and_count_until_their_work_ends(tiny_folder, monkeypatch):
    with GatedServer(tiny_folder, max_queue_tokens=70_000) as server:
        answer, entered, release = Ner.answer, threading.Semaphore(0), threading.Event()

        def slow_on_long_texts(task, model, job):
            if len(job.document.tokens) > 20_000:
                entered.release()
                release.wait(60)
            return answer(task, model, job)

        monkeypatch.setattr(Ner, "answer", slow_on_long_texts)
        long = {"text": "哈" * 30_000, "dictionary": LAUGHS, "schema": "pii"}
        for _ in range(2):
            with server.send_raw("/ner", **long):
                assert entered.acquire(timeout=60)
        wait_for(lambda: server.service.in_flight == 0)
        assert server.post("/ner", **long).status_code == 429
        for text in ("下雨了", "下雨了" * 500):
            assert (
                "雨了"
                in server.ask("/segment", text=text, dictionary=["雨了"], dictionary_mode="force")["words"]
            )
        release.set()
        wait_for(lambda: server.post("/ner", **long).is_success)


@pytest.mark.parametrize(
    "sent",
    [
        b"GET /" + b"a" * 10**6,
        b"GET / HTTP/1.1\r\nCookie: " + b"a" * 10**6,
        b"GET / HTTP/1.1\r\n" + b"a: b\r\n" * 200_000,
        b"\r\n" * 10**5,
        b"POST /ner HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n0\r\n" + b"a: b\r\n" * 13_000,
    ],
    ids=["path", "one header", "many headers", "blank lines", "trailers"],
)
def test_endless_headers_are_refused(guarded, sent):
    with guarded.open(sent) as connection:
        [(status, content)] = read_replies(connection)
    assert status == 431 and "65,536 (--max-header-bytes)" in content["error"]["message"]


def test_headers_may_reach_the_limit_on_each_request_of_a_connection(guarded):
    with guarded.open() as connection:
        for size, status in [(65_536, 200), (65_536, 200), (65_537, 431)]:
            connection.sendall(b"GET /health HTTP/1.1\r\nCookie: ".ljust(size - 4, b"a") + b"\r\n\r\n")
            assert read_replies(connection)[0][0] == status


def test_headers_that_never_end_do_not_keep_a_connection(tiny_folder):
    server = GatedServer(tiny_folder)
    server.config.timeout_keep_alive = 0.2
    with server, server.open() as silent, server.open(b"GET / HTTP/1.1\r\nCook") as slow:
        assert silent.recv(1) == slow.recv(1) == b""


def test_slow_senders_share_one_budget_and_short_requests_pass(guarded):
    fields = {"text": "a" * 120_000, "schema": "pii"}
    with ExitStack() as stack:
        slow = [stack.enter_context(guarded.send_raw("/ner", missing=1, **fields)) for _ in range(2)]
        wait_for(lambda: guarded.metric("zhtag_buffered_bytes") > 240_000)
        for body in (json.dumps(fields), iter([json.dumps(fields).encode()])):
            refused = guarded.http.post("/ner", content=body)
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
            assert "300,000 (--max-buffered-bytes)" in refused.text
        assert guarded.post("/ner", text="下雨了").is_success and guarded.get("/health").is_success
        slow[0].sendall(b"}")
        assert read_replies(slow[0]) == [(200, {"entities": []})]
    wait_for(lambda: guarded.metric("zhtag_buffered_bytes") == 0)


def not_reading(server):
    """A connection whose reply is larger than the sockets' buffers."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.connect(("127.0.0.1", server.port))
    entry = {"text": LAUGHS[-1], "label": "X" * 40}
    connection.sendall(raw_request("/ner", text="哈" * 150_000, schema="pii", dictionary=[entry], tags=True))
    return connection


def test_slow_readers_share_the_budget_too(guarded):
    with not_reading(guarded) as connection:
        wait_for(lambda: guarded.metric("zhtag_buffered_bytes") > 5_000_000)
        assert guarded.post("/segment", text="a " * 3000).status_code == 503  # For its reply.
        assert guarded.post("/segment", text="下雨").is_success
        [(status, content)] = read_replies(connection)
        assert (status, len(content["tags"])) == (200, 150_000)
    wait_for(lambda: guarded.metric("zhtag_buffered_bytes") == 0)


def test_a_reader_that_stops_is_cut_off(tiny_folder, monkeypatch):
    with GatedServer(tiny_folder) as server:
        answer = Ner.answer
        # From here on, so that the deadline can end nothing but the reading.
        monkeypatch.setattr(Ner, "answer", lambda *job: server.change(deadline=0.05) or answer(*job))
        with not_reading(server):
            wait_for(lambda: server.metric("zhtag_requests_total", route="/ner", status="200"))
            wait_for(lambda: server.metric("zhtag_buffered_bytes") == 0)
