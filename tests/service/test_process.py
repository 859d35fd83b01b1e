"""Signals, workers and files, on real processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from servers import Server, wait_for

TEXT = "林晓舟在成都装了星澜稳压阀。"


def kill_a_worker(server):
    started = server.log.count("startup complete")
    children = psutil.Process(server.process.pid).children()
    # The oldest, so that two calls replace both of two workers.
    min(
        (each for each in children if "spawn_main" in " ".join(each.cmdline())),
        key=psutil.Process.create_time,
    ).kill()
    wait_for(lambda: server.log.count("startup complete") > started)


def is_alive(process):
    """In a container, nothing may be there to reap an orphan."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def overwrite(folder):
    """In place, as `cp` does: first with other bytes, then with too few."""
    for file in folder.iterdir():
        with file.open("r+b") as stream:
            stream.write(b"\x7f" * file.stat().st_size)
    yield
    for file in folder.iterdir():
        file.write_bytes(b"")
    yield


def finish(connection):
    connection.sendall(b"}")
    return connection.recv(12)


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_answers_what_was_admitted(tiny_folder, workers):
    with Server("--model", tiny_folder, "--workers", workers) as server:
        wait_for(lambda: server.metric("zhtag_model_info") == workers)
        unfinished = [server.send_raw("/ner", missing=1, text="在北京。" * 3000) for _ in range(4)]
        wait_for(lambda: server.metric("zhtag_requests_in_flight") == 4)
        server.process.terminate()
        wait_for(lambda: server.get("/health/ready").status_code == 503)
        assert wait_for(lambda: server.post("/ner", text="晚了").status_code) == 503
        for connection in unfinished:
            with connection:
                assert finish(connection) == b"HTTP/1.1 200"
        assert server.process.wait(60) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a priority for each thread")
@pytest.mark.parametrize(("options", "lowered"), [([], [5, 5, 5]), (["--niceness", 0], [])])
def test_only_the_models_threads_give_way(tiny_folder, options, lowered):
    with Server("--model", tiny_folder, "--device", "cpu", "--threads", 3, *options) as server:
        server.ask("/segment", text="下雨" * 2000)
        own, threads = os.nice(0), psutil.Process(server.process.pid).threads()
        added = {each.id: os.getpriority(os.PRIO_PROCESS, each.id) - own for each in threads}
        assert added[server.process.pid] == 0 and list(filter(None, added.values())) == lowered


def test_workers_add_up_and_a_killed_one_is_replaced(tiny_folder):
    with Server("--model", tiny_folder, "--workers", 2) as server:
        wait_for(lambda: server.log.count("startup complete") == 2)
        server.http.headers["Connection"] = "close"
        for _ in range(100):
            server.ask("/segment", text="下雨")
        assert [server.metric("zhtag_requests_total", route="/segment") for _ in range(10)] == [100] * 10
        kill_a_worker(server)
        assert server.metric("zhtag_model_info") == 2
        assert server.metric("zhtag_requests_total", route="/segment") == 100


def test_workers_drain_and_leave_when_their_supervisor_is_killed(tiny_folder, tmp_path):
    with Server("--model", tiny_folder, "--workers", 2, TMPDIR=str(tmp_path)) as server:
        wait_for(lambda: server.log.count("startup complete") == 2)
        workers = psutil.Process(server.process.pid).children()
        assert list(tmp_path.glob("zhtag-*"))
        try:
            with server.send_raw("/ner", missing=1, text=TEXT) as unfinished:
                wait_for(lambda: server.metric("zhtag_requests_in_flight") == 1)
                server.process.kill()
                wait_for(lambda: server.log.count("draining") == 2)
                assert finish(unfinished) == b"HTTP/1.1 200"
            wait_for(lambda: not any(map(is_alive, workers)))
        finally:
            for worker in filter(is_alive, workers):
                worker.kill()
        assert not list(tmp_path.glob("zhtag-*")) and "Traceback" not in server.log


@pytest.mark.parametrize(
    ("name", "workers"),
    [("PROMETHEUS_MULTIPROC_DIR", 1), ("prometheus_multiproc_dir", 1), ("PROMETHEUS_MULTIPROC_DIR", 2)],
)
def test_an_inherited_folder_for_metrics_is_neither_read_nor_written(tiny_folder, tmp_path, name, workers):
    variables = {name: str(tmp_path)}
    earlier_run = "from zhtag.service.engine.metrics import Metrics; Metrics().unready.inc()"
    subprocess.run([sys.executable, "-c", earlier_run], env=os.environ | variables, check=True)
    left = set(tmp_path.iterdir())
    with Server("--model", tiny_folder, "--workers", workers, **variables) as server:
        wait_for(lambda: server.metric("zhtag_model_info") == workers)
        assert server.metric("zhtag_unready_workers") == 0
    assert left and set(tmp_path.iterdir()) == left


def test_a_changed_dictionary_is_picked_up_and_a_broken_one_is_not(tiny_folder, tmp_path):
    words, more = tmp_path / "words.txt", tmp_path / "more.txt"
    words.write_text("星澜稳压\t\tOLD\n", "utf-8")
    more.write_text("管线 3 n\n", "utf-8")

    def labels(**fields):
        return {each["label"] for each in server.ask("/ner", text="装星澜稳压阀", **fields)["entities"]}

    with Server("--model", tiny_folder, "--dictionary", words, "--dictionary", more) as server:
        assert "OLD" in labels() and server.get("/info").json()["dictionary_entries"] == 2
        assert labels(dictionary=[{"text": "压阀", "label": "OWN"}]) & {"OLD", "OWN"} == {"OWN"}
        words.write_text("星澜稳压阀\t\tNEW\n", "utf-8")
        wait_for(lambda: "NEW" in labels())
        words.write_bytes("稳压阀".encode("gbk"))
        wait_for(lambda: server.metric("zhtag_dictionary_broken") == 1)
        assert "words.txt:1" in server.log and "NEW" in labels()
        words.write_text("\n")
        wait_for(lambda: server.metric("zhtag_dictionary_broken") == 0)
        assert "NEW" not in labels()


def test_a_model_copied_over_the_served_one_changes_nothing(tiny_folder, tmp_path):
    model = shutil.copytree(tiny_folder, tmp_path / "model")
    with Server("--model", model) as server:
        before = server.ask("/analyze", text=TEXT)
        for _ in overwrite(model):
            assert server.ask("/analyze", text=TEXT) == before


def test_new_workers_go_on_with_the_model_and_dictionary_that_were_loaded(tiny_folder, tmp_path):
    model, words = shutil.copytree(tiny_folder, tmp_path / "model"), tmp_path / "words.csv"
    words.write_text("稳压阀,nz,OLD\n", "gbk")
    with Server(
        "--model", model, "--workers", 2, "--dictionary", words, "--dictionary-encoding", "gbk"
    ) as server:
        server.http.headers["Connection"] = "close"
        wait_for(lambda: server.log.count("startup complete") == 2)
        words.write_text("稳压阀,nz,NEW\n", "gbk")
        wait_for(lambda: server.log.count("was reloaded") == 2)
        before = server.ask("/analyze", text=TEXT)
        assert "NEW" in str(before)
        list(overwrite(model))
        for broken in (b"\xff\xff", b""):
            words.write_bytes(broken)
            kill_a_worker(server)
        wait_for(lambda: server.metric("zhtag_dictionary_broken") == 2)
        assert [server.ask("/analyze", text=TEXT) for _ in range(20)] == [before] * 20


def test_schemathesis_finds_no_server_error(tiny_folder, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    with Server("--model", tiny_folder) as server:
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
        options = [
            "--checks",
            checks,
            "--max-examples",
            "25",
            "--seed",
            "0",
            "--suppress-health-check",
            "all",
        ]
        ended = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stdout
        assert server.metric("zhtag_requests_total", route="/ner", status="200") > 0
