from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from zhtag import DeviceError, Entry, InputError, Tagger
from zhtag.model.cores import usable_cores
from zhtag.text.document import CLS, SEP


def named(result):
    return [(entity.text, entity.label) for entity in result.entities]


def test_words_and_tags(tagger):
    result = tagger.segment("他在 北京工作。", pos=True, tags=True)
    assert result.words == ["他", "在", "北京", "工作", "。"]
    assert result.spans == [(0, 1), (1, 2), (3, 5), (5, 7), (7, 8)]
    assert result.pos[:3] == ["r", "p", "ns"]
    assert result.tags == list("SSOBEBES")
    assert tagger.ner("他在北京", tags=True).tags == ["O", "O", "B-LOC", "I-LOC"]


def test_granularities_and_schemas(tagger):
    text = "林晓舟在北京大学工作"
    assert tagger.segment(text).words[:2] == ["林", "晓舟"]
    assert tagger.segment(text, granularity="coarse").words[0] == "林晓舟"
    assert tagger.segment(text, granularity="search").words[:3] == ["林", "林晓舟", "晓舟"]
    assert named(tagger.ner(text)) == [("林晓舟", "PER"), ("北京大学", "ORG")]
    assert named(tagger.ner(text, schema="ner_fine"))[0] == ("林晓舟", "name")


def test_min_score_drops_only_what_scores_less(tiny):
    entities = tiny.ner("林晓舟昨天从杭州飞到成都" * 3).entities
    middle = sorted(entity.score for entity in entities)[len(entities) // 2]
    kept = tiny.ner("林晓舟昨天从杭州飞到成都" * 3, min_score=middle).entities
    assert kept == [entity for entity in entities if entity.score >= middle] != entities


def test_a_seam_is_not_an_edge(tagger):
    for shift in range(4):
        words = tagger.segment("好" * shift + " " + "我们喜欢北京大学" * 25).words
        assert set(words[bool(shift) * shift :]) <= {"我们", "喜欢", "北京", "大学", "北京大学"}


@pytest.mark.parametrize("precision", ["int8", "fp32"])
def test_logits_do_not_depend_on_the_batch(precision):
    session = Tagger.load(device="cpu", precision=precision).session
    rows = np.random.default_rng(0).integers(5, 6000, (3, 60)).astype(np.int32)
    rows[:, 0], rows[0, 20], rows[0, 21:] = CLS, SEP, 0
    (alone,), (together,) = session.run(rows[:1, :21], ["pos"]), session.run(rows, ["pos"])
    np.testing.assert_allclose(alone[0], together[0, :21], atol=1e-4)


def test_threads_share_a_tagger(tiny):
    texts = [f"第{number}号线路经过{'北京' * (number % 40)}" for number in range(120)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tiny.analyze, texts)) == [tiny.analyze(text) for text in texts]


@pytest.mark.parametrize(
    "options",
    [
        {"granularity": "ner"},
        {"granularity": "search", "tags": True},
        {"offsets": "bytes"},
        {"granularity": "index", "tags": True},
        {"dictionary": "北京"},
        {"dictionary": 5},
        {"dictionary": [{"text": "北京"}]},
        {"dictionary": [None]},
        {"dictionary": [Entry(None)]},
        {"dictionary": [Entry("北京", label=5)]},
    ],
)
def test_bad_options(tiny, options):
    with pytest.raises(InputError):
        tiny.segment("北京", **options)


@pytest.mark.parametrize("text", [None, 5, "北京".encode(), ["北京", None], [float("nan")]])
def test_what_is_not_text_is_named(tiny, text):
    with pytest.raises(InputError, match="string"):
        tiny.segment(text)


def test_a_misspelt_option_is_not_ignored(tiny):
    with pytest.raises(TypeError, match="min_scor"):
        tiny.ner("北京", min_scor=0.5)


def test_bad_devices():
    with pytest.raises(DeviceError, match="gpu"):
        Tagger.load(device="gpu")
    with pytest.raises(DeviceError, match="int8"):
        Tagger.load(device="cuda", precision="int8")


def test_a_containers_quota_limits_the_threads(tmp_path):
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    assert usable_cores(tmp_path) == 1
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert usable_cores(tmp_path) == usable_cores(tmp_path / "none")
