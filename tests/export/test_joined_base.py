"""Training from a transformer that is joined with a lexicon network, as `base` is."""

import shutil

import pytest

from zhtag import Tagger
from zhtag.model.manifest import Mix
from zhtag_export.convert.join import join
from zhtag_export.network.checkpoint import load_checkpoint

TEXT = "她每天服用克林布片两次。"


@pytest.fixture(scope="module")
def joined(trained, trained_bert, tmp_path_factory):
    folder = shutil.copytree(trained_bert, tmp_path_factory.mktemp("joined") / "model")
    join(folder, load_checkpoint(trained), dict.fromkeys(("fine", "ner"), Mix(lexicon_share=0.3)))
    return folder


@pytest.mark.parametrize(
    ("command", "still_joined"),
    [
        ("export {0}", ["fine", "ner"]),
        ("train --base {0} --task ner={1}/drugs.jsonl --steps 1", ["fine"]),
        ("distill --teacher {0} --text {1}/raw.txt --layers 2 --width 32 --steps 1", []),
    ],
)
def test_only_the_heads_that_are_not_trained_stay_joined(
    joined, files, zhtag, tmp_path, command, still_joined
):
    zhtag(command.format(joined, files), "--out", tmp_path / "m")
    model = Tagger.load(tmp_path / "m", "cpu")
    assert sorted(model.manifest.joined) == still_joined
    assert model.segment(TEXT) == Tagger.load(joined, "cpu").segment(TEXT)
