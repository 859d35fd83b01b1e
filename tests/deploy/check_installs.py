"""`make install-check`: wheels, in clean environments, must answer as this checkout does.

It downloads packages, so `make test` leaves it out. OLDEST_PYTHON and NEWEST_PYTHON name the interpreters.
"""

import json
import os
import subprocess
import sys
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from servers import ROOT, ZHTAG, Server, read_replies, wait_for
from zhtag.model.names import BUNDLED

PYTHONS = {
    "oldest": os.environ.get("OLDEST_PYTHON", "3.11"),
    "newest": os.environ.get("NEWEST_PYTHON", "3.14"),
}
TEXTS = [
    *(json.loads(line)["text"] for line in (ROOT / "tests/data/hard_texts.jsonl").read_bytes().splitlines()),
    *(ROOT / "benchmarks/tickets.txt").read_text("utf-8").splitlines(),
    "他在2024年3月5日下午2:30付了3亿5千万元，历时两个半小时，佔了百分之十二點五。工号A12345。",
]
REQUESTS = [
    ("/segment", {"pos": True, "dictionary": ["加湿器"]}),
    ("/segment", {"granularity": "index", "terms": True}),
    ("/ner", {}),
    ("/ner", {"schema": ["values", "pii"]}),
    ("/analyze", {}),
    ("/redact", {"mode": "pseudonym"}),
    ("/split", {}),
    ("/keywords", {}),
]
PATTERN = ["--pattern", r"STAFF=A\d{5}"]


@dataclass
class Install:
    wheel: Path
    zhtag: Path


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", *arguments], cwd=ROOT, check=True)


def lowest_build_tools(folder):
    required = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["build-system"]["requires"]
    (folder / "tools.txt").write_text("\n".join(each.replace(">=", "==") for each in required))
    return ["--build-constraints", folder / "tools.txt"]


@pytest.fixture(scope="module", params=PYTHONS)
def installed(request, tmp_path_factory):
    folder, oldest = tmp_path_factory.mktemp(request.param), request.param == "oldest"
    uv("venv", "--python", PYTHONS[request.param], folder / "venv")
    python = ["--python", folder / "venv"]
    # The wheel is built from the source distribution, so that is tested too.
    uv(
        "build",
        "--quiet",
        *python,
        "--out-dir",
        folder / "dist",
        *(lowest_build_tools(folder) if oldest else ()),
    )
    (wheel,) = folder.glob("dist/*.whl")
    versions = ["--resolution", "lowest-direct" if oldest else "highest"]
    uv("pip", "install", *python, *versions, "--only-binary", ":all:", "--requirements", "pyproject.toml")
    uv("pip", "install", *python, "--no-deps", wheel)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield Install(wheel, folder / "venv/bin/zhtag")


@pytest.fixture(scope="module")
def checkout():
    with Server(*PATTERN) as running:
        yield running


@pytest.fixture(scope="module")
def service(installed):
    with Server(*PATTERN, "--workers", 2, command=[installed.zhtag], PYTHONPATH="") as running:
        yield running
        assert "Traceback" not in running.log


def run(*command, given=""):
    variables = os.environ if command[0] == sys.executable else os.environ | {"PYTHONPATH": ""}
    return subprocess.run(command, input=given, env=variables, capture_output=True, encoding="utf-8")


def test_the_wheel_holds_the_core_the_models_and_their_terms(installed):
    with zipfile.ZipFile(installed.wheel) as wheel:
        names = wheel.namelist()
    compiled = [Path(name).name.partition(".")[0] for name in names if name.endswith(".so")]
    sources = {path.stem for path in (ROOT / "app/zhtag/core").glob("*.py")} - {"__init__"}
    assert sorted(compiled) == sorted({*sources, "_shared"}) and "none-any" not in installed.wheel.name
    models = [f"zhtag/bundled/{name}/manifest.json" for name in BUNDLED]
    for wanted in (*models, "base/adapter.safetensors", "licenses/LICENSE", "licenses/models/README.md"):
        assert any(name.endswith(wanted) for name in names), wanted


@pytest.mark.parametrize(("route", "options"), REQUESTS)
def test_each_route_answers_as_in_the_checkout(service, checkout, route, options):
    reply = checkout.post(route, texts=TEXTS, **options).raise_for_status()
    expected = json.loads(reply.text, parse_float=lambda number: pytest.approx(float(number), abs=0.01))
    assert service.ask(route, texts=TEXTS, **options) == expected


def test_the_pages_refusals_and_metrics_work(service):
    for path in ("/", "/page/main.js", "/docs", "/openapi.json", "/info"):
        assert service.get(path).is_success, path
    assert service.post("/ner", text=1).status_code == 422
    wait_for(lambda: service.metric("zhtag_model_info") == 2)
    assert service.metric("zhtag_requests_total", route="/ner", status="422") == 1


def test_an_offered_upgrade_is_declined(service):
    with service.open(b"GET /health HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n") as connection:
        assert read_replies(connection)[0][0] == 200


def test_the_command_reads_a_rime_dictionary(installed, tmp_path):
    words = tmp_path / "words.dict.yaml"
    words.write_text("---\nname: words\nversion: '1'\n...\n星澜稳压阀\txing lan wen ya fa\n", "utf-8")
    arguments = ["segment", "--dictionary", words]
    ours, theirs = (run(*command, *arguments, given="装星澜稳压阀") for command in (ZHTAG, [installed.zhtag]))
    assert theirs.stdout == ours.stdout and "星澜稳压阀" in theirs.stdout.split(), theirs.stderr


def test_a_failed_download_is_a_message(installed, checkout, tmp_path):
    ended = run(installed.zhtag, "fetch", "pku_test_gold.utf8", "--mirror", checkout.url, "--cache", tmp_path)
    assert ended.stderr.splitlines()[-1].startswith("zhtag: ") and "404" in ended.stderr, ended.stderr


def test_training_names_the_extra_that_it_needs(installed):
    assert "`train` extra (torch" in run(installed.zhtag, "train", "--recipe", "base").stderr
