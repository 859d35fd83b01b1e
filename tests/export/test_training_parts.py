import json
import random
import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from tiny import tiny_checkpoint
from zhtag import ModelError
from zhtag.model.folder import open_folder
from zhtag.text.document import BLANK, UNK
from zhtag_export.corpora.overlap import HeldOut
from zhtag_export.corpora.sentence import Sentence, Span
from zhtag_export.data.augment import Augmenter
from zhtag_export.data.samples import IGNORED, LABELS, TOKEN, make_samples
from zhtag_export.data.stream import Packed, Stream
from zhtag_export.network.bases import load_base
from zhtag_export.network.characters import build_table
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.plan import Augmentation
from zhtag_export.training.loop import Saving, Schedule, Trainer

BUNDLED = open_folder()
IDS = BUNDLED.character_ids
MODEL = tiny_checkpoint()
HEADS = {name: BUNDLED.manifest.heads[name] for name in ("fine", "ner", "pos")}
SENTENCE = Sentence(
    "他 在北京，看甲、乙。",
    1,
    words=[Span(*each) for each in [(0, 1), (2, 3), (3, 5), (5, 6), (6, 7), (7, 10), (10, 11)]],
    entities=[Span(3, 5, "LOC"), Span(7, 10, "ORG")],
)


def labels(sample, name):
    row = sample[LABELS + list(HEADS).index(name)]
    return [HEADS[name].labels[each] for each in row if each != IGNORED]


def test_a_corpus_labels_only_its_own_heads():
    (sample,) = make_samples([SENTENCE], ["fine", "ner"], HEADS, MODEL)
    assert labels(sample, "fine") == list("SSBESSBMES") and labels(sample, "pos") == []
    assert labels(sample, "ner") == ["O", "O", "B-LOC", "I-LOC", "O", "O", "B-ORG", "I-ORG", "I-ORG", "O"]
    assert (sample[LABELS:, sample[TOKEN] == BLANK] == IGNORED).all()


def test_augmentation_never_breaks_a_span_or_the_window():
    (sample,) = make_samples([SENTENCE], ["fine", "ner"], HEADS, MODEL)
    original = sample.copy()
    augment = Augmenter(Augmentation(**dict.fromkeys(Augmentation.model_fields, 0.4)), IDS, 24)
    rng, seen = random.Random(0), set()
    for _ in range(300):
        changed = augment(sample, lambda: sample, rng)
        assert "".join(labels(changed, "fine")).replace("BME", "").replace("BE", "").strip("S") == ""
        assert changed.shape[1] <= 24 and labels(changed, "ner").count("I-ORG") == 2 * labels(
            changed, "ner"
        ).count("B-ORG")
        seen.add(changed.tobytes())
    assert len(seen) > 50 and (sample == original).all()


@pytest.mark.parametrize("attention", ["eager", "sdpa"])
def test_packed_samples_do_not_see_each_other(attention):
    network = Network.from_checkpoint(tiny_checkpoint())
    network.bert.set_attn_implementation(attention)
    samples = make_samples([SENTENCE, Sentence("下雨了", 2)], [], HEADS, MODEL)
    stream = Stream([samples], [1], Augmenter(Augmentation(), IDS, 30), 512, 32, 0)
    batch = Packed.of(*stream.draw(0), torch.device("cpu"))
    packed = network.heads["pos"](network.through(network.embed(batch.tokens, batch.positions), batch.mask))
    assert batch.owners.max() > 20
    for owner in range(1, batch.owners.max() + 1):
        own = batch.owners == owner
        torch.testing.assert_close(packed[own], network(batch.tokens[own][None])["pos"][0], atol=1e-4, rtol=0)


def test_the_best_weights_are_kept_not_the_last(tmp_path):
    model, seen = torch.nn.Linear(1, 1), []

    def evaluate():
        seen.append(model.weight.item())
        return {"ner": [10, 90, 50, 20][len(seen) - 1]}

    trainer = Trainer(
        model, lambda _: 0.1, None, Schedule(8, None, 4, 0), Saving(tmp_path / "state.pt", "", 1e9)
    )
    assert trainer.fit(lambda _: model(torch.ones(1)).sum(), evaluate).best_step == 4
    assert model.weight.item() == seen[1] != seen[3]


def test_test_sentences_are_recognised_folded_and_inside_longer_ones():
    held_out = HeldOut(["今天下雨。國民經濟保持了良好的發展態勢,ＧＤＰ增長"], IDS)
    assert held_out.overlaps("今天下雨！") and held_out.overlaps(
        "他说国民经济保持了良好的发展态势，GDP 增长很快"
    )
    assert not held_out.overlaps("他说今天下雨了") and not held_out.overlaps("国民经济保持了良好")


def test_a_table_folds_and_stands_in():
    tokens = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "台",
        "臺",
        "壢",
        "e",
        "x",
        "0",
        "，",
        ",",
        "「",
        "★",
        "##台",
    ]
    table, rows = build_table({token: index for index, token in enumerate(tokens)})
    assert "".join(tokens[rows[table[ord(each)]]] for each in "臺台坜ÉЖ٣,“🎉") == "台台壢ex0，「★"
    assert table[[ord("龘"), ord("\u3000"), ord("\u200b")]].tolist() == [UNK, BLANK, 0]


def test_a_base_in_the_old_layout_loads_and_its_code_never_runs(files, tmp_path):
    folder = shutil.copytree(files / "bert", tmp_path / "old")
    renamed = {
        "bert."
        + name.replace("LayerNorm.weight", "LayerNorm.gamma").replace(
            "LayerNorm.bias", "LayerNorm.beta"
        ): each
        for name, each in load_file(folder / "model.safetensors").items()
    }
    torch.save(renamed | {"cls.seq_relationship.bias": torch.zeros(2)}, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    (folder / "custom.py").write_text("raise SystemExit('ran')")
    config = json.loads((folder / "config.json").read_text())
    config |= {
        "architectures": ["BertForMaskedLM"],
        "auto_map": {"AutoModel": "custom.Model", "AutoConfig": "custom.Config"},
    }
    (folder / "config.json").write_text(json.dumps(config))
    np.testing.assert_equal(load_base(str(folder)).tensors, load_base(str(files / "bert")).tensors)

    (folder / "config.json").write_text(json.dumps(config | {"model_type": "roformer"}))
    with pytest.raises(ModelError, match="roformer"):
        load_base(str(folder))
