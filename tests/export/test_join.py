"""A transformer joined with a lexicon network that has other tokens and another order of labels."""

import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from servers import Server
from tiny import WORDS, tiny_checkpoint, tiny_lexicon_checkpoint
from zhtag import ModelError, Tagger
from zhtag.model.folder import EDGES, JOINED_FILES, MANIFEST, open_folder
from zhtag.model.manifest import Head, Mix
from zhtag.tasks.entities.task import Ner
from zhtag.tasks.words import Segment
from zhtag.text.document import BLANK
from zhtag_export.convert.folder import export
from zhtag_export.convert.join import join
from zhtag_export.network.checkpoint import load_checkpoint

TEXTS = ["国家统计局在北京大学工作", "从杭州到成都，iPhone 下雨 𠀀", "他"]
MIXES = {"fine": Mix(lexicon_share=0.25), "ner": Mix(lexicon_share=0.6, temperature=0.8)}
FORKS = """
import os, signal, sys, zhtag
tagger, texts = zhtag.Tagger.load(sys.argv[1], "cpu", threads=2), ["林晓舟在北京工作"] * 60
expected = tagger.analyze(texts)
if os.fork():
    sys.exit(os.wait()[1] != 0)
signal.alarm(60)  # Ends a child that hangs.
sys.exit(tagger.analyze(texts) != expected)
"""


def unlike_transformer():
    """Its tokens are shuffled, it tells 京 from 凉 where the lexicon network does not, and its labels turn."""
    checkpoint = tiny_checkpoint()
    shuffled = np.arange(checkpoint.config.vocab_size, dtype=np.int32)
    np.random.default_rng(0).shuffle(shuffled[BLANK + 1 :])
    labels = checkpoint.heads["ner"].labels
    heads = checkpoint.heads | {
        "fine": Head(kind="words", labels=tuple("SEMB")),
        "ner": Head(kind="entities", labels=("O", *labels[:0:-1])),
    }
    return replace(checkpoint, character_ids=shuffled[checkpoint.character_ids], heads=heads)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root, partner = tmp_path_factory.mktemp("join"), tiny_lexicon_checkpoint()
    ids = partner.character_ids
    export(
        replace(partner, character_ids=np.where(ids == ids[ord("凉")], ids[ord("京")], ids)), root / "lexicon"
    )
    export(unlike_transformer(), root / "transformer")
    join(shutil.copytree(root / "transformer", root / "joined"), load_checkpoint(root / "lexicon"), MIXES)
    return root


@pytest.fixture(scope="module")
def joined(folders):
    return Tagger.load(folders / "joined", "cpu", threads=1)


def logits_by_label(folder, precision, head):
    tagger = Tagger.load(folder, "cpu", precision=precision, threads=1)
    task = Ner(schema=head) if head.startswith("ner") else Segment(granularity=head)
    logits = tagger.infer([*TEXTS, "北凉大学"], task).logits[head]
    return logits[:, np.argsort(tagger.manifest.heads[head].labels)]


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("int8", 1e-3), ("fp16", 0.05)])
@pytest.mark.parametrize("head", ["fine", "ner", "ner_fine"])
def test_its_logits_are_the_weighted_mean_of_the_two(folders, precision, tolerance, head):
    first, second, found = (
        logits_by_label(folders / name, precision, head) for name in ("transformer", "lexicon", "joined")
    )
    mix = MIXES.get(head, Mix(lexicon_share=0))
    expected = ((1 - mix.lexicon_share) * first + mix.lexicon_share * second) / mix.temperature
    np.testing.assert_allclose(found, expected, atol=tolerance)


def test_it_has_the_word_lists_in_its_own_tokens(joined):
    def listed(word):
        return joined.folder.lexicon.kinds_of(joined.model.read([word]).tokens[: len(word)])

    assert all(map(listed, [*WORDS, "北凉"])) and not listed("京北")


def test_the_partners_edge_networks_stay_behind(folders, edge_folder, tmp_path):
    join(shutil.copytree(folders / "transformer", tmp_path / "m"), load_checkpoint(edge_folder), MIXES)
    tagger = Tagger.load(tmp_path / "m", "cpu", threads=1)
    assert tagger.manifest.joined == MIXES and not (tmp_path / "m" / EDGES).exists()
    assert "".join(tagger.segment(TEXTS[0]).words) == TEXTS[0]


def test_a_head_whose_labels_the_partner_lacks_is_left_alone(folders, tmp_path):
    partner = load_checkpoint(folders / "lexicon")
    partner.heads = partner.heads | {"ner": Head(kind="entities", labels=("O", "B-X", "I-X"))}
    join(shutil.copytree(folders / "transformer", tmp_path / "m"), partner, MIXES)
    assert list(open_folder(tmp_path / "m").manifest.joined) == ["fine"]


@pytest.mark.parametrize("name", JOINED_FILES)
def test_a_damaged_file_is_named(folders, tmp_path, name):
    (shutil.copytree(folders / "joined", tmp_path / "m") / name).write_bytes(b"")
    with pytest.raises(ModelError, match=f"damaged: {name}"):
        open_folder(tmp_path / "m")


@pytest.mark.parametrize("wrong", [{"other": {"lexicon_share": 0.5}}, {"ner": {"lexicon_share": 2}}])
def test_a_wrong_mix_is_refused(folders, tmp_path, wrong):
    manifest = shutil.copytree(folders / "joined", tmp_path / "m") / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"joined": wrong}))
    with pytest.raises(ModelError, match=r"damaged.*joined"):
        open_folder(tmp_path / "m")


def test_it_survives_pickling(joined):
    assert pickle.loads(pickle.dumps(joined)).analyze(TEXTS) == joined.analyze(TEXTS)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_it_survives_forking(folders):
    subprocess.run([sys.executable, "-W", "ignore", "-c", FORKS, folders / "joined"], check=True, timeout=120)


def test_workers_serve_it(folders, joined):
    with Server("--model", folders / "joined", "--workers", 2) as server:
        assert server.post("/segment", text=TEXTS[0]).json()["words"] == joined.segment(TEXTS[0]).words


def test_eval_scores_it(folders, joined, zhtag, tmp_path, capsys):
    (tmp_path / "gold.txt").write_text(" ".join(joined.segment(TEXTS[0]).words) + "\n", "utf-8")
    zhtag("eval", tmp_path / "gold.txt", "--task", "fine", "--model", folders / "joined", "--json")
    assert json.loads(capsys.readouterr().out)["f1"] == 100


def test_training_starts_from_the_transformer_and_untaught_heads_stay_joined(folders, files, zhtag, tmp_path):
    task = f"fine={files}/words.txt"
    zhtag("train", "--base", folders / "joined", "--task", task, "--steps", 2, "--out", tmp_path / "m")
    trained = Tagger.load(tmp_path / "m", "cpu", threads=1)
    assert trained.manifest.joined == {"ner": MIXES["ner"]} and trained.analyze(TEXTS[0]).words


def test_exporting_it_anew_changes_no_answer(folders, joined, zhtag, tmp_path):
    zhtag("export", folders / "joined", "--out", tmp_path / "m")
    assert Tagger.load(tmp_path / "m", "cpu", threads=1).analyze(TEXTS) == joined.analyze(TEXTS)
