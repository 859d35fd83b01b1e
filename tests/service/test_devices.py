"""Choosing and losing a GPU. The sessions are real, but on the CPU: only CUDA's answers are made up."""

import sys

import pytest

from servers import GatedServer, Server, wait_for
from zhtag.errors import DeviceError
from zhtag.model.cuda import DeviceLost
from zhtag.service.engine import workers
from zhtag.service.settings import Settings

# As a file, since each worker imports the main one again.
WITH_TWO_GPUS = """
from pathlib import Path
from zhtag.cli.main import main
from zhtag.model.cuda import DeviceLost
from zhtag.model.session import Session
from zhtag.service.engine import workers

class OnGpu(Session):
    def __init__(self, folder, device, *options):
        super().__init__(folder, "cpu", *options)
        self.device_id = int(device.partition(":")[2] or 0)

    def run(self, *batch):
        if (fault := Path(__file__).with_name(f"fault-{self.device_id}")).exists():
            fault.unlink()
            raise DeviceLost(f"cuda:{self.device_id} is lost")
        return super().run(*batch)

workers.Session, workers.cuda_devices = OnGpu, lambda: 2
if __name__ == "__main__":
    raise SystemExit(main())
"""


@pytest.fixture
def command(tmp_path):
    (tmp_path / "serve.py").write_text(WITH_TWO_GPUS)
    return [sys.executable, tmp_path / "serve.py"]


@pytest.mark.parametrize(
    ("device", "visible", "asked"),
    [
        ("cuda", 2, ["cuda", "cuda:1", "cuda:0", "cuda:1"]),
        ("auto", 3, ["auto", "cuda:1", "cuda:2", "auto", "cuda:0"]),
        ("auto", 0, ["auto"] * 4),
        ("cuda:1", 2, ["cuda:1"] * 4),
        ("cpu", 2, ["cpu"] * 4),
        ("cuda", 3, ["cuda", "cuda:1", "cuda:2", "refused", "cuda:0"]),
    ],
)
def test_workers_go_round_the_gpus_unless_one_is_named(
    tiny, tiny_folder, monkeypatch, device, visible, asked
):
    devices = []

    def session(_, device, *options):
        devices.append(device)
        if device == "cuda:2":
            raise DeviceError("cuda:2 cannot run the model")
        return tiny.session

    monkeypatch.setattr(workers, "Session", session)
    monkeypatch.setattr(workers, "cuda_devices", lambda: visible)
    for worker in range(4):
        try:
            workers.load_tagger(Settings(model=tiny_folder, device=device, workers=4), worker)
        except DeviceError:
            devices.append("refused")
    assert devices == asked


def test_a_lost_gpu_ends_health_and_admission_for_good(tiny_folder):
    def lose(*_):
        raise DeviceLost("cuda:0 is lost")

    with GatedServer(tiny_folder) as server:
        server.service.tagger.session.run = lose
        assert server.post("/ner", text="下雨").json()["error"]["code"] == "model_failed"
        replies = server.post("/ner", text="下雨"), server.get("/health/ready"), server.get("/health/live")
        assert [(each.status_code, "GPU is lost" in each.text) for each in replies] == [(503, True)] * 3
        assert server.metric("zhtag_unready_workers") == 1


def test_a_lone_process_names_its_gpu_and_exits_when_it_is_lost(tiny_folder, command, tmp_path):
    with Server("--model", tiny_folder, "--device", "cuda:1", command=command) as server:
        assert server.get("/info").json()["device_ids"] == [1]
        (tmp_path / "fault-1").touch()
        assert server.post("/ner", text="下雨").status_code == 500
        assert server.process.wait(60) == 1
        assert "cuda:1 is lost" in server.log.splitlines()[-1] and "Traceback" not in server.log


def test_a_worker_that_loses_its_gpu_is_replaced_on_that_gpu(tiny_folder, command, tmp_path):
    def spread(started):
        wait_for(lambda: server.log.count("startup complete") == started)
        assert server.get("/info").json()["device_ids"] == [0, 1]
        return [server.metric("zhtag_model_info", device_id=gpu) for gpu in "01"]

    with Server("--model", tiny_folder, "--device", "cuda", "--workers", 2, command=command) as server:
        server.http.headers["Connection"] = "close"
        assert spread(2) == [1, 1]
        (tmp_path / "fault-1").touch()
        wait_for(lambda: server.post("/ner", text="下雨").status_code == 500)
        assert spread(3) == [1, 1]
        assert server.metric("zhtag_unready_workers") == 0 and server.post("/ner", text="下雨").is_success
