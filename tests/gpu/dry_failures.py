"""Choosing a GPU, refusing one, and losing one."""

import shutil
from contextlib import suppress

import httpx
import pytest

import tiny
from servers import Server, wait_for
from zhtag.model.manifest import Mix
from zhtag_export.convert.join import join

OUT_OF_MEMORY, NO_CODE_FOR_THIS_GPU, ILLEGAL_ADDRESS = 2, 209, 700


def segment(cuda, model, device):
    return cuda.python("-m", "zhtag", "segment", "--model", model, "--device", device, given="北京\n")


def launches(cuda):
    return {(event.process, event.device) for event in cuda.events() if event.kind == "kernel"}


def test_a_number_pins_a_gpu(cuda, zero_folder):
    ended = segment(cuda, zero_folder, "cuda:1")
    assert ended.returncode == 0 and "北" in ended.stdout, ended.stderr
    assert {device for _, device in launches(cuda)} == {1}
    assert "there is no cuda:2: 2 GPUs are visible" in segment(cuda, zero_folder, "cuda:2").stderr


def test_a_gpu_that_answers_wrongly_is_refused_at_start_up(cuda, tiny_folder):
    ended = cuda.python("-m", "zhtag", "serve", "--port", 0, "--model", tiny_folder, "--device", "cuda")
    assert ended.returncode and "cuda:0 cannot run the model (its answer in fp16 differs" in ended.stderr


def test_so_is_one_that_gets_only_the_joined_lexicon_network_wrong(cuda, zero_folder, tmp_path):
    model = shutil.copytree(zero_folder, tmp_path / "model")
    join(model, tiny.tiny_lexicon_checkpoint(), {"ner": Mix(lexicon_share=0.5)})
    assert "its answer in fp16 differs" in segment(cuda, model, "cuda").stderr


@pytest.mark.parametrize("error", [NO_CODE_FOR_THIS_GPU, ILLEGAL_ADDRESS])
def test_so_is_one_whose_launches_fail(cuda, zero_folder, error):
    cuda.fail_with(error)
    ended = segment(cuda, zero_folder, "cuda")
    assert ended.returncode == 1 and "cuda:0 cannot run the model" in ended.stderr, ended.stderr
    assert "Traceback" not in ended.stderr


def test_auto_warns_and_takes_the_cpu_instead(cuda, tiny_folder):
    with Server("--model", tiny_folder, "--log-level", "warning", **cuda.variables) as server:
        assert server.get("/info").json()["device"] == "cpu"
        assert "cuda:0 cannot run the model" in server.log


def test_a_passing_error_fails_one_request_and_a_sticky_one_ends_the_service(cuda, zero_folder):
    with Server("--model", zero_folder, "--device", "cuda:1", **cuda.variables) as server:
        assert server.get("/info").json()["device_ids"] == [1]
        cuda.fail_with(OUT_OF_MEMORY)
        assert server.post("/ner", text="北京").status_code == 500
        cuda.fail_with(0)
        assert server.post("/ner", text="北京").is_success

        cuda.fail_with(ILLEGAL_ADDRESS)
        assert server.post("/ner", text="北京").is_server_error
        with suppress(httpx.TransportError):  # It may have stopped listening already.
            assert server.get("/health/ready").status_code == 503
        assert server.process.wait(60) == 1 and "cuda:1 is lost" in server.log


def test_workers_spread_over_the_gpus_and_a_replacement_takes_the_lost_ones_place(cuda, zero_folder):
    def on_each():
        return [server.metric("zhtag_model_info", device_id=str(device)) for device in (0, 1)]

    with Server("--model", zero_folder, "--device", "cuda", "--workers", 2, **cuda.variables) as server:
        wait_for(lambda: on_each() == [1, 1])
        assert server.get("/info").json()["device_ids"] == [0, 1]
        first = launches(cuda)
        assert sorted(device for _, device in first) == [0, 1]

        cuda.fail_with(ILLEGAL_ADDRESS)
        assert server.post("/ner", text="北京").is_server_error
        cuda.fail_with(0)
        wait_for(lambda: launches(cuda) > first and on_each() == [1, 1])
        assert server.process.poll() is None
        assert wait_for(lambda: server.post("/ner", text="北京").is_success)
