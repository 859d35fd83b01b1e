"""Edge networks in a run: a recipe's last stage, and what fine-tuning does with a base's."""

import json

import numpy as np
import pytest

import drugs
from zhtag import Tagger
from zhtag_export.network.checkpoint import load_checkpoint

TEXT = "她每天服用克林布片两次。"
WORDS = ["她", "每天", "服用", "克林布片", "两次", "。"]
PAIRS = "encoder.pairs.weight"


def write_recipe(folder, files, keys=""):
    (folder / "edges.toml").write_text(f"""
        {keys}
        sources = [
            {{ file = "{files}/words.txt", tasks = ["fine"] }},
            {{ file = "{files}/drugs.jsonl", tasks = ["ner"] }},
            {{ file = "{files}/raw.txt" }},
        ]
        edges = {{ steps = 100, name_steps = 30, batch_tokens = 256 }}
    """)
    return folder / "edges.toml"


def networks(folder):
    return {key.partition(".")[0] for key in load_checkpoint(folder).edges}


def words_by_edges(folder, text=TEXT):
    tagger = Tagger.load(folder, "cpu")
    assert tagger.model.session_heads(["fine"]) == []
    return tagger.segment(text).words


@pytest.fixture(scope="module")
def with_edges(files, trained, zhtag, tmp_path_factory):
    folder = tmp_path_factory.mktemp("with-edges")
    zhtag(f"train --recipe {write_recipe(folder, files)} --base {trained} --steps 0 --out {folder}/m")
    return folder / "m"


def test_no_steps_add_edge_networks_to_a_finished_model(with_edges, trained):
    assert networks(with_edges) == {"words", "names"} and words_by_edges(with_edges) == WORDS
    np.testing.assert_allclose(
        *(load_checkpoint(each).tensors[PAIRS] for each in (with_edges, trained)), 1e-5
    )
    assert Tagger.load(with_edges).manifest.heads == Tagger.load(trained).manifest.heads
    assert json.loads((with_edges / "training.json").read_text("utf-8"))["served_dev"]["fine"] > 95


@pytest.mark.parametrize("keys", ["", "lexicon = { width = 16, character_width = 8 }"], ids=["on", "new"])
def test_a_recipe_ends_with_them(files, with_edges, zhtag, tmp_path, caplog, keys):
    base = files / "bert" if keys else with_edges
    zhtag(f"train --recipe {write_recipe(tmp_path, files, keys)} --base {base} --steps 20 --out {tmp_path}/m")
    assert networks(tmp_path / "m") == {"words", "names"} and words_by_edges(tmp_path / "m") == WORDS
    assert "raw.txt: " not in caplog.text  # That text is for the last stage, and takes no room in a batch.


def test_export_keeps_them(with_edges, zhtag, tmp_path):
    for source in (with_edges, with_edges / "checkpoint"):
        zhtag("export", source, "--out", tmp_path / "m")
        np.testing.assert_equal(load_checkpoint(tmp_path / "m").edges, load_checkpoint(with_edges).edges)


@pytest.mark.parametrize(("task", "left"), [("pill", {"words", "names"}), ("ner", {"words"})])
def test_teaching_entities_leaves_the_words_as_they_were(with_edges, zhtag, tmp_path, task, left):
    pills = drugs.write_entities(tmp_path / "pills.jsonl", label="PILL")
    zhtag(f"train --task {task}={pills} --base {with_edges} --steps 10 --out {tmp_path}/m")
    before, after = load_checkpoint(with_edges), load_checkpoint(tmp_path / "m")
    assert networks(tmp_path / "m") == left
    np.testing.assert_equal(after.edges, {key: before.edges[key] for key in after.edges})
    np.testing.assert_allclose(after.tensors[PAIRS], before.tensors[PAIRS], 1e-5)
    other_heads = json.loads((tmp_path / "m/training.json").read_text("utf-8"))["other_heads"]
    assert other_heads["fine"] == {"everyday": 100, "dev": 100}


def test_the_users_standard_for_words_reaches_the_edge_network(files, with_edges, zhtag, tmp_path):
    own = (files / "words.txt").read_text("utf-8").replace("每天", "每 天").replace("片 ", " 片 ")
    (tmp_path / "own.txt").write_text(own, "utf-8")
    zhtag(f"train --task fine={tmp_path}/own.txt --base {with_edges} --steps 40 --out {tmp_path}/m")
    assert words_by_edges(tmp_path / "m") == ["她", "每", "天", "服用", "克林布", "片", "两次", "。"]
    assert networks(tmp_path / "m/checkpoint") == {"words", "names"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--recipe {0}/edges.toml --base {1}/bert", "this base is a transformer"),
        ("--recipe {0}/edges.toml --adapter", "adapter.*has no effect on the lexicon network"),
        ("--task fine={1}/words.txt --steps 0", r"needs a recipe with an \[edges\] table"),
        ("--recipe {0}/no-words.toml --task ner={1}/drugs.jsonl --base {1}/bert", "needs a head for words"),
    ],
)
def test_what_can_have_no_edge_network_is_refused_before_training(
    files, zhtag, tmp_path, caplog, options, cause
):
    (tmp_path / "edges.toml").write_text(
        f'sources = [{{ file = "{files}/words.txt", tasks = ["fine"] }}]\n[edges]'
    )
    (tmp_path / "no-words.toml").write_text("lexicon.character_width = 8\n[edges]")
    with pytest.raises(SystemExit, match=cause):
        zhtag("train", options.format(tmp_path, files), "--out", tmp_path / "m")
    assert "steps on" not in caplog.text
