import shutil
import threading
from dataclasses import replace

import pytest
import torch

from zhtag_export.data.stream import Stream
from zhtag_export.network.checkpoint import load_checkpoint, save_checkpoint
from zhtag_export.training import loop


def command(folder):
    return f"train --task ner={folder}/drugs.jsonl --base {folder}/base --steps 4 --out {folder}/m"


@pytest.fixture
def folder(files, trained, tmp_path):
    shutil.copytree(trained / "checkpoint", tmp_path / "first/base")
    shutil.copy(files / "drugs.jsonl", tmp_path / "first")
    return tmp_path / "first"


def test_a_moved_run_resumes(folder, zhtag, interrupted, tmp_path, caplog):
    interrupted(command(folder), step=2)
    zhtag(command(folder.rename(tmp_path / "second")))
    assert "resuming at step 2" in caplog.text


def test_a_changed_base_is_refused(folder, zhtag, interrupted):
    interrupted(command(folder), step=2)
    base = load_checkpoint(folder / "base")
    tensors = {name: each + 0.01 for name, each in base.tensors.items()}
    save_checkpoint(replace(base, tensors=tensors), folder / "base")
    with pytest.raises(SystemExit, match="other options, data or base"):
        zhtag(command(folder))


@pytest.mark.parametrize(("first", "then"), [(None, torch.float16), (torch.float16, None)])
def test_a_run_resumes_with_or_without_a_gradient_scaler(
    files, zhtag, interrupted, tmp_path, monkeypatch, caplog, first, then
):
    train = f"train --task ner={files}/drugs.jsonl --base {files}/bert --steps 4 --out {tmp_path}/m"
    monkeypatch.setattr(loop, "half_type", lambda _: first)
    interrupted(train, step=2)
    monkeypatch.setattr(loop, "half_type", lambda _: then)
    zhtag(train)
    assert "resuming at step 2" in caplog.text and (tmp_path / "m/manifest.json").exists()


def test_batches_are_built_off_the_thread_that_trains(folder, interrupted, monkeypatch):
    threads = set()

    def draw(stream, step, draw=Stream.draw):
        threads.add(threading.current_thread())
        return draw(stream, step)

    monkeypatch.setattr(Stream, "draw", draw)
    interrupted(command(folder), step=2)
    assert threads and threading.current_thread() not in threads
