import json
import logging
import shutil

import numpy as np
import pytest
import torch

import drugs
from zhtag import Tagger
from zhtag.model.folder import open_folder
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.data.samples import LABELS, make_samples
from zhtag_export.data.stream import Packed, Stream, Streams
from zhtag_export.network.checkpoint import load_checkpoint
from zhtag_export.training.distill.teacher import Teacher

CPU = torch.device("cpu")
TEXT = "她每天服用克林布片两次。"


@pytest.fixture
def distil(zhtag, trained, tmp_path):
    def run(file, settings, top="steps = 80", teacher=trained):
        (tmp_path / "r.toml").write_text(f"""
            {top}
            batch_tokens = 256
            row_tokens = 128
            learning_rate = 3e-3
            sources = [{{ file = "{file}", tasks = ["ner"] }}]
            [distill]
            teacher = "{teacher}"
            student = "{trained}"
            {settings}
        """)
        zhtag("train", "--recipe", tmp_path / "r.toml", "--out", tmp_path / "s")
        return Tagger.load(tmp_path / "s", "cpu")

    return run


def test_a_narrowed_student_repeats_the_batches_that_were_labelled_first(distil, files, tmp_path, caplog):
    settings = f'label_tokens = 2560\nlabel_cache = "{tmp_path}/labels"'
    with caplog.at_level(logging.INFO):
        student = distil(files / "drugs.jsonl", settings, "steps = 60\nfeed_forward = 24")
    assert len(list((tmp_path / "labels").iterdir())) == 10
    assert caplog.text.index("labelling batch 1 of 10") < caplog.text.index("training 60 steps")
    assert json.loads((tmp_path / "s/config.json").read_text())["intermediate_size"] == 24
    assert [each.text for each in student.ner(TEXT).entities] == ["克林布片"]


@pytest.fixture
def stems(tmp_path):
    path = drugs.write_entities(tmp_path / "stems.jsonl")
    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    for record in records:
        record["label"][0][1] -= 1  # Unlike the teacher, this file leaves 片 out.
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.mark.parametrize(
    ("settings", "found"),
    [
        ("gold = 0", "克林布片"),
        ("gold = 30", "克林布"),
        ("gold = 30\ngold_tokens = 256\nlabel_tokens = 256", "克林布"),
    ],
)
def test_gold_labels_count_by_their_weight(distil, stems, settings, found):
    assert [each.text for each in distil(stems, settings).ner(TEXT).entities] == [found]


def test_a_student_retains_its_share_of_what_it_knew(distil, stems, tmp_path):
    distil(stems, "gold = 30")
    other = (tmp_path / "s").rename(tmp_path / "other")
    for share, found in ((0.05, "克林布"), (0.95, "克林布片")):
        student = distil(stems, f"retain.ner = {share}", teacher=other)
        assert [each.text for each in student.ner(TEXT).entities] == [found]
        shutil.rmtree(tmp_path / "s")


@pytest.mark.parametrize(
    ("settings", "message"),
    [("gold_tokens = 256", "gold_tokens needs gold"), ("retain.drug = 0.5", "the student has no head drug")],
)
def test_a_setting_that_could_do_nothing_is_refused(distil, files, settings, message):
    with pytest.raises(SystemExit, match=message):
        distil(files / "drugs.jsonl", settings)


def test_a_gold_label_that_the_student_lacks_is_refused(distil, tmp_path):
    with pytest.raises(SystemExit, match="the student's ner has no label B-PILL"):
        distil(drugs.write_entities(tmp_path / "pills.jsonl", label="PILL"), "gold = 1")


def test_a_recipe_can_continue_the_bundled_model(zhtag, files, tmp_path):
    bundled = open_folder()
    (tmp_path / "r.toml").write_text(f"""
        steps = 1
        batch_tokens = 128
        sources = [{{ file = "{files}/words.txt", tasks = ["fine"] }}]
        distill = {{ teacher = "{bundled.path}", student = "bundled" }}
    """)
    zhtag("train", "--recipe", tmp_path / "r.toml", "--out", tmp_path / "s")
    assert Tagger.load(tmp_path / "s", "cpu").segment("他在北京工作").words == ["他", "在", "北京", "工作"]


def test_cached_logits_are_the_live_teacher_s_at_every_length(trained, tmp_path):
    model = load_checkpoint(trained)
    texts = [(TEXT * 10)[:length] for length in np.random.default_rng(0).integers(1, 60, 50)]
    samples = make_samples([Sentence(text, 0) for text in texts], [], {}, model)
    batch = Packed.of(*Stream([samples], [1], lambda each, *_: each, 1024, model.window, 0).draw(0), CPU)
    live, cached = (Teacher(model, trained, model, cache, CPU)(batch)[0] for cache in (None, tmp_path))
    for head in model.heads:
        torch.testing.assert_close(cached[head][batch.text], live[head][batch.text], atol=0.3, rtol=0)


def test_several_streams_resume_where_each_stood():
    samples = [np.full((LABELS, 5), token, np.int32) for token in range(10, 90)]

    def make():
        mixes = (([samples[:40], samples[40:]], [1, 2]), ([samples], [1]))
        return Streams(Stream(*mix, lambda each, *_: each, 32, 32, 0) for mix in mixes)

    def drawn(streams, step):
        return [[each[0, 0] for each in stream.draw(step)[0]] for stream in streams]

    first, resumed = make(), make()
    for step in range(3):
        drawn(first, step)
    resumed.cursors = first.cursors
    assert drawn(resumed, 3) == drawn(first, 3) != drawn(make(), 3)
