"""Where nodes run, which kernels they get, and what is copied."""

import re
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

import tiny
from servers import ROOT
from zhtag.model.folder import open_folder
from zhtag.model.manifest import Mix
from zhtag.model.names import bundled_path
from zhtag_export.convert.folder import export
from zhtag_export.convert.join import join
from zhtag_export.network.heads import with_heads

POSITIONS = 4 * 30


def one_batch(cuda, model, precision, *heads, arch=90):
    """The attention kernels that were chosen. Every node must be on CUDA."""
    script = Path(__file__).with_name("one_batch.py")
    variables = {"STAND_IN_ARCH": str(arch), "ORT_ENABLE_ATTENTION_KERNEL_DEBUG_INFO": "1"}
    ended = cuda.python(script, model, precision, *heads, **variables)
    assert "providers: CUDAExecutionProvider\n" in ended.stdout, ended.stdout + ended.stderr
    return set(re.findall(r"SdpaKernel=(\w+)", ended.stdout))


def kinds(cuda):
    return [event.kind for event in cuda.events()]


def assert_only_logits_come_back(cuda, model, heads, bytes_each):
    sizes = [POSITIONS * len(open_folder(model).manifest.heads[head].labels) * bytes_each for head in heads]
    assert sorted(event.size for event in cuda.events() if event.kind == "to-host") == sorted(sizes)
    first_pause = min(map(kinds(cuda).index, ("to-host", "wait")))
    assert set(kinds(cuda)[first_pause:]) == {"to-host", "wait"}


@pytest.fixture(scope="module")
def wide_folder(tmp_path_factory):
    """A transformer whose attention heads are as wide as BERT's. Their width decides the kernel."""
    path = tmp_path_factory.mktemp("wide") / "model"
    with patch.dict(tiny.SIZES, hidden_size=128, num_attention_heads=2):
        export(tiny.tiny_checkpoint(), path)
    return path


@pytest.mark.parametrize(
    ("arch", "kernel"),
    [(75, "TRT_FUSED_ATTENTION"), *((arch, "FLASH_ATTENTION") for arch in (80, 86, 89, 90, 120))],
)
def test_a_transformer_gets_fused_attention_and_returns_fp16(cuda, wide_folder, arch, kernel):
    assert one_batch(cuda, wide_folder, "fp16", "fine", "ner", arch=arch) == {kernel}
    assert_only_logits_come_back(cuda, wide_folder, ["fine", "ner"], 2)


def test_a_transformer_computes_only_the_heads_that_are_asked_for(cuda, tiny_folder):
    products = []
    for heads in (["ner"], ["ner", "fine", "pos"]):
        one_batch(cuda, tiny_folder, "fp16", *heads)
        products.append(kinds(cuda).count("product"))
    assert products[1] == products[0] + 2


def test_a_recurrent_head_runs_only_when_asked_for(cuda, tmp_path):
    base = tiny.tiny_checkpoint()
    export(with_heads(base, {"ner": base.heads["ner"]}, "bilstm-crf"), tmp_path / "model")
    for head, count in (("fine", 0), ("ner", 1)):
        one_batch(cuda, tmp_path / "model", "fp16", head)
        assert kinds(cuda).count("lstm") == count


@pytest.mark.parametrize("precision", ["fp16", "fp32"])
def test_an_older_folder_runs_padded_but_never_on_cudnn(cuda, precision):
    model = ROOT / "tests/data/format-1"
    kernels = one_batch(cuda, model, precision, "ner")
    assert kernels == {"MATH"}
    assert_only_logits_come_back(cuda, model, ["ner"], 4)


@pytest.fixture(scope="module")
def lexicon_folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "model"
    export(tiny.tiny_lexicon_checkpoint(), path)
    return path


@pytest.mark.parametrize(("precision", "bytes_each"), [("fp16", 2), ("fp32", 4)])
def test_the_lexicon_network_never_leaves_the_gpu(cuda, lexicon_folder, precision, bytes_each):
    one_batch(cuda, lexicon_folder, precision, "fine", "pos")
    assert kinds(cuda).count("lstm") == 1
    assert_only_logits_come_back(cuda, lexicon_folder, ["fine", "pos"], bytes_each)


def test_nor_does_the_bundled_lexicon_network(cuda):
    one_batch(cuda, bundled_path("fast"), "fp16", "fine")
    assert_only_logits_come_back(cuda, bundled_path("fast"), ["fine"], 2)


@pytest.mark.parametrize(
    ("precision", "kernel", "bytes_each"), [("fp16", "FLASH_ATTENTION", 2), ("fp32", "MATH", 4)]
)
def test_both_networks_of_a_joined_model_run_on_the_gpu(
    cuda, wide_folder, tmp_path, precision, kernel, bytes_each
):
    model = shutil.copytree(wide_folder, tmp_path / "model")
    join(model, tiny.tiny_lexicon_checkpoint(), {"fine": Mix(lexicon_share=0.5)})
    assert one_batch(cuda, model, precision, "fine") == {kernel}
    assert kinds(cuda).count("lstm") == 1
    assert [event.size for event in cuda.events() if event.kind == "to-host"] == [
        POSITIONS * 4 * bytes_each
    ] * 2
