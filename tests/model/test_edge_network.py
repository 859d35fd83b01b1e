import json
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tiny import WORDS
from tiny_edges import write_with_edges
from zhtag import ModelError, NotAWord, Tagger
from zhtag.tasks.entities.task import Ner
from zhtag.tasks.words import Segment
from zhtag.text.clauses import stretches_above_zero
from zhtag.text.document import CLS, SEP
from zhtag_export.convert.edges import write_edges

TEXTS = st.lists(st.sampled_from([*WORDS, *"在了，。 a-1·\n"]), max_size=40).map("".join)


@pytest.fixture(scope="module")
def edged(edge_folder):
    return Tagger.load(edge_folder, "cpu", threads=1)


@pytest.mark.parametrize("dilations", [(1, 2), (3, 1, 7)])
def test_the_core_scores_as_torch_does_at_any_length(tmp_path, dilations):
    network = write_with_edges(tmp_path / "model", dilations)
    network.start_from(network.stored())  # With its characters rounded as they are stored.
    model, rng = Tagger.load(tmp_path / "model", "cpu").model, random.Random(0)
    for size in (1, 2, 3, 5, 127, 128, 129, 131, 256, 700, 4):
        document = model.read(["".join(rng.choices([*WORDS, "在", "𰻞"], k=size))[:size]])
        with torch.no_grad():
            expected = network(np.array([CLS, *document.tokens[:-1], SEP], np.int32))[:-1]
        assert model.word_network.scores(document)[:, :-1] == pytest.approx(expected.numpy().T, abs=1e-4)


@given(st.lists(TEXTS, max_size=4))
def test_each_line_is_read_on_its_own(edged, lines):
    assert edged.segment("\n".join(lines)).words == [w for each in edged.segment(lines) for w in each.words]


@given(TEXTS, st.sampled_from(["fine", "coarse"]))
def test_every_route_gives_the_same_words(edged, text, granularity):
    words = edged.segment(text, granularity=granularity).words
    assert edged.segment(text, granularity=granularity, pos=True).words == words
    assert edged.analyze(text, granularity=granularity, min_score=1).words == words


@given(TEXTS)
def test_a_link_is_never_at_the_edge_of_a_longer_word(edged, text):
    for word in edged.segment(
        f"a-{text.replace('-', '').replace('·', '')}b-c·d".replace("a-", "a-a", 1)
    ).words:
        assert len(word) == 1 or not {word[0], word[-1]} & set("-·")


@given(st.lists(TEXTS | st.just("𠀀在😀 了"), max_size=4), st.sampled_from(["codepoint", "utf16"]))
def test_the_direct_way_to_words_agrees_with_the_steps(edged, texts, offsets):
    task = Segment(granularity="coarse", offsets=offsets)
    assert task.answer_directly(edged.model, texts) == task.answer(edged.model, edged.infer(texts, task))


def test_a_non_word_is_cut(edged):
    text = "".join(WORDS) * 3
    longer = [word for word in edged.segment(text).words if len(word) > 1 and "i" not in word]
    assert longer
    assert not set(longer) & set(edged.segment(text, dictionary=list(map(NotAWord, longer))).words)


def test_cutting_words_imports_no_runtime(edge_folder):
    program = "import sys, zhtag; zhtag.Tagger.load(sys.argv[1]).segment('北京'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program, edge_folder], text=True).split()
    assert "zhtag.core.edge_network" in modules
    assert not {"onnxruntime", "pydantic", "fastapi", "torch", "regex", "opencc"} & set(modules)
    assert not {"zhtag.tasks.entities", "zhtag.tasks.redaction", "zhtag.tasks.keywords"} & set(modules)


def test_the_session_opens_after_the_folder_has_gone(edge_folder, edged, tmp_path):
    tagger = Tagger.load(shutil.copytree(edge_folder, tmp_path / "model"), "cpu")
    shutil.rmtree(tmp_path / "model")
    assert tagger.ner("林晓舟在北京") == edged.ner("林晓舟在北京")


@pytest.mark.parametrize("name", ["characters", "convolutions", "outputs", "from_pairs", "matches"])
def test_arrays_of_the_wrong_shape_are_refused(edge_folder, tmp_path, name):
    folder = shutil.copytree(edge_folder, tmp_path / "model")
    with np.load(folder / "edges.npz") as archive:
        arrays = dict(archive)
    write_edges(folder, arrays | {f"words.{name}": arrays[f"words.{name}"][..., :-1]})
    with pytest.raises(ModelError, match=r"damaged: edges\.npz"):
        Tagger.load(folder)
    assert json.loads((folder / "manifest.json").read_bytes())["format_version"] == 4


def test_only_the_clauses_that_may_hold_a_name_are_kept(edged):
    text = "甲甲，乙名，名、丙。丁1,000丁；名\n名！戊"
    document = edged.model.read([text])
    scores = np.where(document.tokens == edged.folder.character_ids[ord("名")], 1, -1)
    starts, ends = stretches_above_zero(document, scores)
    assert [text[a:b] for a, b in zip(document.starts[starts], document.ends[ends - 1], strict=True)] == [
        "乙名，名、丙。",
        "名",
        "名！",
    ]


def test_only_ner_skips_clauses(edge_folder, edged, tmp_path):
    folder = shutil.copytree(edge_folder, tmp_path / "model")
    with np.load(folder / "edges.npz") as archive:
        write_edges(folder, dict(archive) | {"names.output_biases": np.array([-1000], np.float32)})
    blind, text = Tagger.load(folder, "cpu"), "".join(WORDS) * 3
    assert blind.ner(text).entities == blind.prepare([text], Ner()).waiting == []
    assert blind.redact(text, labels=["PER", "LOC", "ORG"]) == edged.redact(
        text, labels=["PER", "LOC", "ORG"]
    )
    assert blind.redact(text, labels=["PER", "LOC", "ORG"]).entities
