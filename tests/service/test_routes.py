import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import psutil
import pytest
from huggingface_hub import InferenceClient
from huggingface_hub.errors import HfHubHTTPError

from promises import check_entities, check_words
from servers import ROOT
from zhtag.tagger import TASKS

CASES = [
    json.loads(line) for line in (ROOT / "tests/data/hard_texts.jsonl").read_text("utf-8").split("\n") if line
]
CASES += [
    {"kind": "long", "text": "版本号是" + "v7." * 400 + "结束"},
    {
        "kind": "long",
        "text": f"附件{'Qk7x' * 200}已发往长沙",
        "uncut": ["Qk7x" * 200],
        "entities": [["长沙", "LOC"]],
    },
    {
        "kind": "long",
        "text": "今天的天气很不错。" * 70 + "林晓舟明天去成都。",
        "entities": [["林晓舟", "PER"], ["成都", "LOC"]],
    },
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_hard_texts(server, case):
    text, fields = case["text"], {name: case[name] for name in ("text", "dictionary") if name in case}
    cuts = [server.ask("/segment", **fields), server.ask("/segment", **fields, granularity="coarse")]
    names = [server.ask("/ner", **fields), server.ask("/ner", **fields, schema="ner_fine")]
    both = server.ask("/analyze", **fields)
    edges = set()
    for cut in [*cuts, both]:
        check_words(text, cut["words"], cut["spans"], "dictionary" in case)
        assert set(case.get("words", ())) <= set(cut["words"])
        edges.update(*cut["spans"])
    for each in [*names, both]:
        check_entities(text, each["entities"])
        edges.update(entity[side] for entity in each["entities"] for side in ("start", "end"))
    for uncut in case.get("uncut", ()):
        assert not edges & set(range(text.index(uncut) + 1, text.index(uncut) + len(uncut)))
    found = [[entity["text"], entity["label"]] for entity in names[0]["entities"]]
    assert all(entity in found for entity in case.get("entities", ()))


def test_a_list_keeps_its_order_and_its_empty_texts(server):
    results = server.ask("/segment", texts=["", "下雨", "", " ", "天晴"])["results"]
    assert ["".join(result["words"]) for result in results] == ["", "下雨", "", "", "天晴"]
    assert server.ask("/ner", texts=[]) == {"results": []}
    assert server.ask("/analyze", text="") == {"words": [], "spans": [], "pos": [], "entities": []}


def test_the_library_gives_the_same_fields(server, tagger):
    text = "🎉林晓舟搬到成都"
    assert server.ask("/analyze", text=text) == json.loads(json.dumps(asdict(tagger.analyze(text))))


@pytest.mark.parametrize(
    ("route", "options"),
    [
        ("segment", {"granularity": "index", "terms": True}),
        ("ner", {"schema": ["values", "pii", "ner"], "offsets": "utf16"}),
        ("analyze", {"schema": "values", "terms": True}),
        ("redact", {}),
        ("redact", {"mode": "mask", "labels": ["LOC", "MONEY"], "schema": ["values", "ner"]}),
    ],
)
@pytest.mark.parametrize("repeats", [1, 30], ids=["on the event loop", "on a thread"])
def test_each_option_reaches_the_tagger(server, tagger, route, options, repeats):
    text = "🎉林晓舟在臺北用ＩＰＨＯＮＥ付了3.5万元，电话13800138000。" * repeats
    expected = {
        name: value for name, value in asdict(getattr(tagger, route)(text, **options)).items() if value
    }
    assert server.ask(f"/{route}", text=text, **options) == json.loads(
        json.dumps(expected), parse_float=roughly
    )


def test_only_a_fixed_value_has_the_key(server):
    date, money = server.ask("/ner", text="他3月5日付了3.5万元", schema="values")["entities"]
    assert "value" not in date and (money["label"], money["value"]) == ("MONEY", "35000 CNY")


def test_pseudonyms_hold_within_a_request_and_never_beyond_it(server):
    def redact(number):
        texts = [f"电话138001380{number:02}", f"电话13900139000或138001380{number:02}"]
        return [each["text"] for each in server.ask("/redact", texts=texts, mode="pseudonym")["results"]]

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(redact, range(32))) == [["电话[PHONE_1]", "电话[PHONE_2]或[PHONE_1]"]] * 32


def test_each_client_gets_its_own_answer_and_dictionary(server):
    def ask(number):
        entry = {"text": "号线", "label": f"L{number}"}
        return server.ask("/analyze", text=f"请走{number}号线", dictionary=[entry] * (number % 2))

    with ThreadPoolExecutor(64) as pool:
        for number, reply in enumerate(pool.map(ask, range(64))):
            assert str(number) in "/".join(reply["words"])
            own = [entity["label"] for entity in reply["entities"] if re.fullmatch(r"L\d+", entity["label"])]
            assert own == [f"L{number}"] * (number % 2)


def test_info_and_metrics_show_the_live_session(server, tagger):
    info = server.get("/info").json()
    assert info["model"] == tagger.manifest.name
    assert info["provider"] in server.log
    assert server.metric("zhtag_model_info", provider=info["provider"], precision=info["precision"]) == 1
    assert bool(info["device_ids"]) == (info["device"] == "cuda")
    assert info["heads"]["fine"]["labels"] == list("BMES")
    assert {"ner", "values", "pii"} <= set(info["schemas"]) and "index" in info["granularities"]
    assert sorted(info["schemas"]["ner"]) == ["LOC", "ORG", "PER"] and "PHONE" in info["schemas"]["pii"]
    assert info["limits"]["max_characters"] == 200_000


def test_texts_reach_no_log_label_or_other_host(server):
    before = server.metric("zhtag_characters_total")
    server.ask("/ner", text="secret机密")
    server.post("/ner?secret", secret="secret")
    server.get("/secret")
    assert server.metric("zhtag_characters_total") == before + 8
    assert server.metric("zhtag_requests_total", route="other", status="404") >= 1
    assert "secret" not in server.log + server.get("/metrics").text
    assert {each.laddr.port for each in psutil.Process(server.process.pid).net_connections()} == {server.port}


def test_hugging_faces_client_works_unchanged(server):
    client = InferenceClient(model=f"{server.url}/hf", token="unused")
    text = "🎉林晓舟搬到成都"
    found = client.token_classification(text, aggregation_strategy="simple", stride=16)
    assert [(each.entity_group, each.word, each.start, each.end) for each in found] == [
        ("PER", "林晓舟", 1, 4),
        ("LOC", "成都", 6, 8),
    ]
    tokens = client.token_classification(text, aggregation_strategy="none", ignore_labels=["PER"])
    assert [(each.entity, each.word) for each in tokens] == [("B-LOC", "成"), ("I-LOC", "都")]
    assert client.token_classification("下雨") == []
    with pytest.raises(HfHubHTTPError, match="--max-characters"):
        client.token_classification("长" * 200_001)
    assert [len(each) for each in server.ask("/hf", inputs=[text, ""])] == [2, 0]


def test_openapis_examples_are_real(server):
    document = server.get("/openapi.json").json()
    for route in ("/hf", *(f"/{task.name}" for task in TASKS)):
        operation = document["paths"][route]["post"]
        name = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"].split("/")[-1]
        first, *_ = [
            server.ask(route, **example) for example in document["components"]["schemas"][name]["examples"]
        ]
        shown = operation["responses"]["200"]["content"]["application/json"]["example"]
        assert without_scores(first) == without_scores(shown)


def roughly(number):
    return pytest.approx(float(number), abs=0.01)


def without_scores(content):
    return json.loads(json.dumps(content), parse_float=lambda _: None)
