"""Queueing, with the model held still, so that nothing depends on timing."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from servers import GatedServer, wait_for


@pytest.fixture
def pool():
    with ThreadPoolExecutor(64) as threads:
        yield threads


def queued(server, tokens):
    wait_for(lambda: server.metric("zhtag_queue_tokens") == tokens)


def test_requests_of_both_routes_share_a_batch(tiny_folder, pool):
    requests = [("/segment" if n % 2 else "/ner", f"第{n:02}号在北京") for n in range(48)]
    with GatedServer(tiny_folder) as server:
        alone = [server.ask(route, text=text) for route, text in requests]
        server.hold(pool)
        replies = [pool.submit(server.ask, route, text=text) for route, text in requests]
        queued(server, 48 * 9)
        server.gate.set()
        assert [reply.result() for reply in replies] == alone
        assert server.batches[-1].shape == (48, 9)


def test_abandoned_work_is_dropped(tiny_folder, pool):
    with GatedServer(tiny_folder) as server:
        server.hold(pool)
        connections = [server.send_raw("/segment", text="下雨了") for _ in range(50)]
        queued(server, 250)
        for connection in connections:
            connection.close()
        queued(server, 0)
        server.gate.set()
        assert "".join(server.ask("/segment", text="天晴")["words"]) == "天晴"
        assert [batch.shape for batch in server.batches] == [(1, 3), (1, 4)]
        assert server.metric("zhtag_requests_total", status="499") == 50


@pytest.mark.parametrize(("fields", "fit"), [({"text": "下雨了"}, 8), ({"texts": ["下雨了"] * 3}, 2)])
def test_overload_is_refused_whole_and_passes(tiny_folder, pool, fields, fit):
    with GatedServer(tiny_folder, max_queue_tokens=40) as server:
        server.hold(pool)
        admitted = [pool.submit(server.post, "/ner", **fields) for _ in range(fit)]
        tokens = fit * 5 * len(fields.get("texts", "1"))
        queued(server, tokens)
        refused = server.post("/ner", **fields)
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert "--max-queue-tokens" in refused.text and server.metric("zhtag_queue_tokens") == tokens
        assert server.get("/health/ready").is_success
        server.gate.set()
        assert all(reply.result().is_success for reply in admitted)
        assert server.post("/ner", text="比整个队列还长" * 20).is_success


def test_the_deadline_covers_the_model_the_queue_and_slow_senders(tiny_folder):
    with GatedServer(tiny_folder, deadline=0.05) as server:
        server.gate.clear()  # So no request can finish, however long it is given.
        wait_for(lambda: server.post("/ner", text="等").status_code == 504 and server.held.is_set())
        waiting = server.post("/ner", text="下雨了")
        assert waiting.status_code == 504 and "--deadline" in waiting.text
        queued(server, 0)
        with server.send_raw("/ner", missing=3, text="慢") as slow:
            assert slow.recv(12) == b"HTTP/1.1 504"
        server.change(deadline=120)
        server.gate.set()
        assert server.post("/ner", text="天晴").is_success


def test_a_body_that_comes_slowly_is_answered_or_its_hang_up_noticed(tiny_folder, pool):
    with GatedServer(tiny_folder) as server:
        server.hold(pool)
        staying, leaving = (server.send_raw("/segment", missing=1, text="下雨了") for _ in range(2))
        with staying, leaving:
            wait_for(lambda: server.service.in_flight == 3)
            staying.sendall(b"}")
            leaving.sendall(b"}")
            queued(server, 10)
            leaving.close()
            wait_for(lambda: server.metric("zhtag_requests_total", status="499") == 1)
            server.gate.set()
            assert staying.recv(12) == b"HTTP/1.1 200"


def test_a_failure_fails_its_batch_and_a_lasting_one_ends_readiness(tiny_folder, pool):
    with GatedServer(tiny_folder) as server:
        server.failing = True
        assert server.post("/ner", text="长文" * 2000).json()["error"]["code"] == "model_failed"
        assert len(server.batches) == 1 and server.get("/health/ready").is_success
        server.failing = False
        assert server.post("/ner", text="下雨").is_success
        server.failing = True
        assert [server.post("/ner", text="下雨").status_code for _ in range(3)] == [500] * 3
        assert (server.get("/health/ready").status_code, server.get("/health/live").status_code) == (503, 200)
        server.failing = False
        wait_for(lambda: server.get("/health/ready").is_success)


def test_good_requests_pass_among_hang_ups_and_bad_bodies(tiny_folder, tiny, pool):
    def act(number):
        rng = random.Random(number)
        text = f"第{number}号" + "在北京。" * rng.choice([1, 30, 400])
        match rng.randrange(4):
            case 0:
                server.send_raw("/segment", missing=rng.choice([0, 5]), text=text).close()
            case 1:
                assert server.http.post("/segment", content=rng.randbytes(50)).status_code == 400
            case _:
                assert server.ask("/segment", text=text)["words"] == tiny.segment(text).words

    with GatedServer(tiny_folder) as server:
        list(pool.map(act, range(200)))
        wait_for(lambda: server.service.in_flight == 0)
        assert server.metric("zhtag_queue_tokens") == server.metric("zhtag_requests_total", status="500") == 0
