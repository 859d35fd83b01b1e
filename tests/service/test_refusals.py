import json
import subprocess

import pytest

from servers import ZHTAG, Server

KEY = {"Authorization": "Bearer s3cret"}


@pytest.fixture(scope="module")
def limited(tiny_folder):
    options = "--max-texts", 3, "--max-characters", 50, "--max-dictionary-entries", 2
    variables = {
        "ZHTAG_MAX_BODY_BYTES": "2000",
        "ZHTAG_API_KEY": "s3cret",
        "ZHTAG_MAX_TEXTS": "1",
        "ZHTAG_THREADS": "",
    }
    with Server("--model", tiny_folder, *options, **variables) as running:
        yield running


def refusal(reply):
    assert list(reply.json()) == ["error"] and list(reply.json()["error"]) == ["code", "message"]
    return reply.status_code, reply.json()["error"]["message"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "JSON"),
        (b"text=hello", 400, "JSON"),
        (b"[" * 1900, 400, "JSON"),
        ('{"text": "北京"}'.encode("gbk"), 400, "UTF-8"),
        (rb'{"text": "a\ud83db"}', 400, "surrogate"),
        (rb'{"\udc00": 1}', 400, "surrogate"),
        (b'{"text": "a", "min_score": NaN}', 400, "JSON"),
        (["a"], 422, "object"),
        ({}, 422, "`text` or `texts`"),
        ({"text": "a", "texts": []}, 422, "`text` or `texts`"),
        ({"text": 7}, 422, "text"),
        ({"texts": ["a", None]}, 422, "texts.1"),
        ({"text": "a", "pos": True}, 422, "unknown field 'pos'"),
        ({"text": "a", "tags": "yes"}, 422, "tags"),
        ({"text": "a", "min_score": 2}, 422, "min_score"),
        ({"text": "a", "schema": "fine"}, 422, "it has ner, ner_fine"),
        ({"text": "a", "schema": ""}, 422, "it has ner, ner_fine"),
        ({"text": "a", "schema": ["pii", "value"]}, 422, "it has ner, ner_fine, pii, values"),
        ({"text": "a", "schema": []}, 422, "schema: must be a name, or a list"),
        ({"text": "a", "schema": ["ner", 1]}, 422, "schema: must be a name, or a list"),
        ({"text": "a", "dictionary": [" "]}, 422, "empty"),
        ({"text": "a", "dictionary": ["\u3164"]}, 422, "empty"),
        ({"text": "a", "dictionary": ["a\nb"]}, 422, "line break"),
        ({"text": "a", "dictionary": [{"word": "a"}]}, 422, "unknown field 'word'"),
        ({"texts": ["a"] * 4}, 413, "limit is 3 (--max-texts)"),
        ({"texts": ["长" * 26] * 2}, 413, "limit is 50 (--max-characters)"),
        ({"text": "a", "dictionary": list("abc")}, 413, "limit is 2 (--max-dictionary-entries)"),
        (b" " * 2001, 413, "limit is 2,000 (--max-body-bytes)"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause(limited, body, status, cause):
    content = body if isinstance(body, bytes) else json.dumps(body)
    got, message = refusal(limited.http.post("/ner", content=content, headers=KEY))
    assert got == status and cause in message


@pytest.mark.parametrize(
    ("route", "fields", "known"),
    [
        ("/redact", {"mode": "hash"}, "'label', 'mask' or 'pseudonym'"),
        ("/redact", {"labels": ["TEL"]}, "PHONE, ID_CARD"),
        ("/redact", {"schema": "private"}, "pii, values"),
        ("/segment", {"granularity": "all"}, "search, index"),
    ],
)
def test_an_unknown_name_is_answered_with_the_known_ones(limited, route, fields, known):
    status, message = refusal(limited.http.post(route, json={"text": "a", **fields}, headers=KEY))
    assert status == 422 and known in message


def test_a_request_at_every_limit_passes_even_with_a_byte_order_mark(limited):
    body = (
        json.dumps({"texts": ["长" * 48, "a", "b"], "dictionary": ["a", "b"]}).encode("utf-8-sig").ljust(2000)
    )
    assert limited.http.post("/ner", content=body, headers=KEY).status_code == 200


def test_a_body_without_a_length_is_limited_while_it_is_read(limited):
    assert refusal(limited.http.post("/ner", content=iter([b" " * 1500] * 2), headers=KEY))[0] == 413


def test_the_key_guards_all_but_health_and_metrics(limited):
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é".encode()}):
        for route in ("/segment", "/ner", "/analyze", "/redact", "/hf"):
            assert refusal(limited.http.post(route, json={"text": "a"}, headers=headers))[0] == 401
        assert refusal(limited.get("/info", headers=headers))[0] == 401
    assert all(
        limited.get(route).is_success for route in ("/health", "/health/live", "/health/ready", "/metrics")
    )
    assert "s3cret" not in limited.get("/info", headers=KEY).raise_for_status().text + limited.log


def test_wrong_routes_and_methods_have_the_same_shape(limited):
    assert refusal(limited.get("/nowhere"))[0] == 404
    assert refusal(limited.get("/segment"))[0] == 405


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--device", "cuda"], "CUDA is not live ("),
        (["--device", "cuda", "--workers", "2"], "CUDA is not live ("),
        (["--device", "cuda:x"], "--device (ZHTAG_DEVICE): device 'cuda:x' is none of"),
        (["--model", "no-such-folder"], "no-such-folder is not a model folder"),
        (["--dictionary", "no-such-file"], "no-such-file"),
        (["--cors-origin", "example.com"], "--cors-origin (ZHTAG_CORS_ORIGIN): 'example.com' is neither"),
        (["--port", "eighty"], "--port (ZHTAG_PORT)"),
    ],
)
def test_a_bad_start_says_why(arguments, cause, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    ended = subprocess.run([*ZHTAG, "serve", *arguments], capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1 and cause in ended.stderr and "Traceback" not in ended.stderr
