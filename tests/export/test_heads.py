import json
import shutil
import subprocess
from itertools import pairwise, product

import numpy as np
import pytest
import torch

from tiny import tiny_checkpoint
from zhtag import FileError, Tagger
from zhtag.text.arrays import code_points
from zhtag.text.pinyin import read_syllables, syllable_numbers
from zhtag_export.convert.parity import check_parity
from zhtag_export.data.samples import IGNORED
from zhtag_export.network.checkpoint import load_checkpoint
from zhtag_export.network.fusion import Fusion
from zhtag_export.network.glyphs import all_syllables, draw_glyphs
from zhtag_export.network.transformer import Network
from zhtag_export.training.losses import crf_loss

TEXT = "她每天服用克林布片两次。"
SYLLABLES = all_syllables()
HAS_FONT = shutil.which("fc-list") and subprocess.run(["fc-list", ":lang=zh-cn"], capture_output=True).stdout
needs_font = pytest.mark.skipif(not HAS_FONT, reason="needs a Chinese font")


def test_the_crf_likelihood_is_brute_forces():
    torch.manual_seed(0)
    logits, transitions = torch.randn(2, 7, 3), torch.randn(3, 3)
    owners = torch.tensor([[1, 1, 1, 1, 1, 3, 3], [2, 2, 2, 4, 4, 0, 0]])
    labels = torch.tensor([[-1, 0, -1, 2, 1, 1, -1], [2, 0, 0, -1, -1, -1, -1]])
    expected = 0
    for owner in (1, 2, 3):
        own = (owners == owner) & (labels >= 0)

        def score(path, own=own):
            return logits[own][range(len(path)), list(path)].sum() + sum(
                transitions[move] for move in pairwise(path)
            )

        paths = product(range(3), repeat=int(own.sum()))
        expected += torch.stack([score(path) for path in paths]).logsumexp(0) - score(labels[own].tolist())
    torch.testing.assert_close(
        crf_loss(logits, labels.where(labels >= 0, IGNORED), owners, transitions), expected / 7
    )


def test_pinyin_is_read_in_context_in_either_script():
    numbers = read_syllables(code_points("音乐a快樂𰻞\U0002a6df行"), syllable_numbers(tuple(SYLLABLES)))
    assert [["", *SYLLABLES][each] for each in numbers[:5]] == ["yin1", "yue4", "", "kuai4", "le4"]
    assert SYLLABLES[numbers[-1] - 1] == "xing2"


@needs_font
def test_fusion_starts_as_the_base_and_folds_into_tables():
    plain, fused = tiny_checkpoint(), tiny_checkpoint()
    fused.config.syllables = SYLLABLES
    fused.tensors["pinyin_embeddings.weight"] = np.zeros((len(SYLLABLES) + 1, 32), np.float32)
    few = np.where(
        np.isin(plain.character_ids, plain.character_ids[code_points("一鑫音乐快")]), plain.character_ids, 1
    )
    glyphs = draw_glyphs(few, plain.config.vocab_size, [])
    assert 0 == glyphs[1].sum() < 3 * glyphs[few[ord("一")]].sum() < glyphs[few[ord("鑫")]].sum()

    network = Network.from_checkpoint(fused)
    network.fusion = Fusion(32, glyphs, SYLLABLES)
    tokens = torch.tensor(fused.encode(["音乐，快乐"]).tokens).long()[None]
    torch.testing.assert_close(network(tokens), Network.from_checkpoint(plain)(tokens))
    torch.nn.init.normal_(network.fusion.join.weight, std=0.1)
    assert not torch.allclose(*network.look_up(tokens)[0, [1, 4]])
    fused.tensors = network.tensors()
    torch.testing.assert_close(network(tokens), Network.from_checkpoint(fused)(tokens), atol=1e-4, rtol=0)


def test_the_first_steps_do_not_drown_the_characters():
    torch.manual_seed(0)
    fusion = Fusion(768, (torch.rand(50, 1728) < 0.3).float().numpy(), SYLLABLES)
    vectors, ids, pull = 0.03 * torch.randn(50, 768), torch.arange(50), torch.randn(768)
    optimizer = torch.optim.Adam(fusion.parameters(), 1e-4)
    for _ in range(5):
        optimizer.zero_grad()
        (fusion(vectors, ids, 20 * ids) @ pull).sum().backward()
        optimizer.step()
    assert (fusion(vectors, ids, 20 * ids) - vectors).norm() < vectors.norm()


def test_a_file_that_is_no_font_is_named(tmp_path):
    (tmp_path / "a.ttf").write_text("no")
    with pytest.raises(FileError, match=r"a\.ttf"):
        draw_glyphs(tiny_checkpoint().character_ids, 7000, [tmp_path / "a.ttf"])


@pytest.mark.parametrize(
    "options", ["--head crf", pytest.param("--head bilstm-crf --embeddings glyph pinyin", marks=needs_font)]
)
def test_each_option_trains_exports_tags_and_trains_on(files, zhtag, tmp_path, options):
    model, schedule = tmp_path / "model", "--learning-rate 3e-3 --steps 70 --batch-tokens 256"
    zhtag(f"train --task ner={files}/drugs.jsonl --base {files}/bert", options, schedule, "--out", model)
    tagger = Tagger.load(model, "cpu")
    (entity,) = tagger.ner(TEXT).entities
    assert entity.text == "克林布片" and 0.5 < entity.score <= 1
    assert tagger.ner(["布片", TEXT, TEXT * 9])[1].entities == [entity]
    transitions = json.loads((model / "manifest.json").read_text())["heads"]["ner"]["transitions"]
    assert transitions[1][2] > 0 > transitions[0][2]

    assert check_parity(load_checkpoint(model), tagger.folder)["fp32"] < 1e-4
    rows = np.array([[2, 9, 8, 3, 0, 0, 0], [2, 7, 7, 7, 7, 7, 3]], np.int32)
    (alone,), (padded,) = tagger.session.run(rows[:1, :4], ["ner"]), tagger.session.run(rows, ["ner"])
    np.testing.assert_allclose(alone[0], padded[0, :4], atol=1e-5)

    words = f"--task fine={files}/words.txt --steps 4"
    zhtag(f"train {words} --base {model} --out {tmp_path}/more")
    zhtag(f"distill {words} --teacher {tmp_path}/more/checkpoint --layers 1 --width 16 --out {tmp_path}/less")
    assert Tagger.load(tmp_path / "more").ner(TEXT).entities[0].text == "克林布片"
    assert Tagger.load(tmp_path / "less").manifest.heads["ner"] == tagger.manifest.heads["ner"]
