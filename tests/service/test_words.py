"""/segment with an edge network, which does not wait for onnxruntime."""

import threading
from concurrent.futures import ThreadPoolExecutor

from servers import GatedServer, wait_for
from zhtag.tasks.words import Segment

LONG = "北京大学" * 8000


def test_words_are_cut_while_the_session_is_busy(edge_folder):
    with GatedServer(edge_folder) as server, ThreadPoolExecutor() as pool:
        server.gate.clear()
        waiting = pool.submit(server.post, "/segment", text="等", pos=True)
        assert server.held.wait(60)
        for text in ("北京大学", LONG):
            assert "".join(server.ask("/segment", text=text)["words"]) == text
        assert server.metric("zhtag_characters_total") == 4 + len(LONG)
        assert server.metric("zhtag_requests_total", route="/segment", status="200") == 2
        server.gate.set()
        assert waiting.result().is_success


def test_limits_deadline_and_fairness_still_hold(edge_folder, monkeypatch):
    json, release = Segment.json, threading.Event()

    def slow_on_long_texts(task, model, job, many):
        if job.document.size == len(LONG):
            release.wait(60)
        return json(task, model, job, many)

    monkeypatch.setattr(Segment, "json", slow_on_long_texts)
    with GatedServer(edge_folder, max_queue_tokens=40_000, max_characters=50_000) as server:
        assert server.post("/segment", text=LONG * 2).status_code == 413
        server.change(deadline=1)
        assert server.post("/segment", text=LONG).status_code == 504
        server.change(deadline=60)
        assert server.post("/segment", text=LONG).status_code == 429  # The first still holds its thread.
        for text in ("下雨了", "下雨了" * 500):
            assert server.post("/segment", text=text).is_success
        release.set()
        wait_for(lambda: server.post("/segment", text=LONG).is_success)
