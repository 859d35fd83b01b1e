import logging
import shutil
import threading

import pytest
import torch
from safetensors.torch import load_file, save_file

from zhtag_export.data.stream import Stream
from zhtag_export.training import loop


def command(folder):
    return (
        "train",
        "--task",
        f"ner={folder}/drugs.jsonl",
        "--base",
        folder / "bert",
        "--steps",
        4,
        "--out",
        folder / "m",
    )


@pytest.fixture
def folder(files, tmp_path):
    shutil.copytree(files / "bert", tmp_path / "first/bert")
    shutil.copy(files / "drugs.jsonl", tmp_path / "first")
    return tmp_path / "first"


def test_a_moved_run_resumes(folder, zhtag, interrupted, tmp_path, caplog):
    interrupted(*command(folder), step=2)
    with caplog.at_level(logging.INFO):
        zhtag(*command(folder.rename(tmp_path / "second")))
    assert "resuming at step 2" in caplog.text


def test_a_changed_base_is_refused(folder, zhtag, interrupted):
    interrupted(*command(folder), step=2)
    tensors = {name: each + 0.01 for name, each in load_file(folder / "bert/model.safetensors").items()}
    save_file(tensors, folder / "bert/model.safetensors", {"format": "pt"})
    with pytest.raises(SystemExit, match="other options, data or base"):
        zhtag(*command(folder))


def test_the_state_of_an_earlier_release_resumes(folder, zhtag, interrupted, monkeypatch, caplog):
    def as_released(file, identity, seconds, bundled, fingerprint, portable):
        return loop.Saving(file, fingerprint, seconds, bundled)

    with monkeypatch.context() as patch:
        patch.setattr("zhtag_export.training.run.Saving", as_released)
        interrupted(*command(folder), step=2)
    state = torch.load(path := folder / "m.unfinished/state.pt")
    del state["other_optimizers"]
    torch.save(state, path)
    with caplog.at_level(logging.INFO):
        zhtag(*command(folder))
    assert "resuming at step 2" in caplog.text


@pytest.mark.parametrize(
    ("first", "then"), [(None, torch.float16), (torch.float16,) * 2, (torch.float16, None)]
)
def test_a_run_resumes_with_or_without_a_gradient_scaler(
    folder, zhtag, interrupted, monkeypatch, caplog, first, then
):
    monkeypatch.setattr(loop, "half_type", lambda _: first)
    interrupted(*command(folder), step=2)
    monkeypatch.setattr(loop, "half_type", lambda _: then)
    with caplog.at_level(logging.INFO):
        zhtag(*command(folder))
    assert "resuming at step 2" in caplog.text and (folder / "m/manifest.json").exists()


def test_batches_are_built_off_the_thread_that_trains(folder, zhtag, monkeypatch):
    threads = set()

    def draw(stream, step, draw=Stream.draw):
        threads.add(threading.current_thread())
        return draw(stream, step)

    monkeypatch.setattr(Stream, "draw", draw)
    zhtag(*command(folder))
    assert threads and threading.current_thread() not in threads
