import logging
from functools import partial

import pytest
import torch

from zhtag.model.folder import WEIGHTS
from zhtag_export.convert.folder import export
from zhtag_export.network.checkpoint import TENSORS, load_checkpoint

FIRST = "zhtag-news-3x768"


@pytest.mark.parametrize("named", [True, False], ids=["named", "saved before states named it"])
@pytest.mark.parametrize("command", ["train", "pretrain"])
def test_a_run_begun_with_an_earlier_bundled_model_resumes_with_it(
    files, trained, zhtag, interrupted, tmp_path, monkeypatch, caplog, command, named
):
    options, result = {
        "train": (("--task", f"own={files}/drugs.jsonl"), WEIGHTS),
        "pretrain": ((files / "words.txt", "--masking", "wwm", "--base", files / "bert"), TENSORS),
    }[command]

    def run(out, bundled, start=zhtag):
        monkeypatch.setenv("ZHTAG_BUNDLED", str(bundled))
        start(command, *options, "--steps", 4, "--save-seconds", 0, "--out", tmp_path / out)

    export(load_checkpoint(trained), tmp_path / FIRST)
    run("stopped", tmp_path / FIRST, partial(interrupted, step=1))
    if not named:
        state = torch.load(path := tmp_path / "stopped.unfinished/state.pt")
        del state["bundled"]
        torch.save(state, path)

    with pytest.raises(SystemExit, match=f"began with the bundled model {FIRST}: set ZHTAG_BUNDLED"):
        run("stopped", trained)
    with caplog.at_level(logging.INFO):
        run("stopped", tmp_path / FIRST)
    assert "resuming at step 1" in caplog.text
    run("whole", tmp_path / FIRST)
    assert (tmp_path / "stopped" / result).read_bytes() == (tmp_path / "whole" / result).read_bytes()
