import gzip
import json
import os
import subprocess
from dataclasses import asdict

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from servers import ZHTAG
from zhtag import Entry, InputError
from zhtag.cli.ray_data.tables import TableTagger
from zhtag.tasks.analysis import Analyze
from zhtag.tasks.words import Segment

# Ray listens on every interface, so it gets a network with only loopback.
ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
TEXTS = ["🎉林晓舟\u2028搬到成都", "", None, "2031-04-09", "星澜稳压阀" * 60] * 30
ROWS = [{"id": 2**60 + number, "rank": number or None, "text": text} for number, text in enumerate(TEXTS)]
# In every Python process of the run, this stands in for the clouds: it notes a request, and sends none.
MOCK = """
import os, sys

def hook(event, arguments):
    asks = event == "socket.getaddrinfo" and str(arguments[0]).startswith(("169.254.", "metadata."))
    if asks or (event == "open" and str(arguments[0]).endswith("ray_bootstrap_config.yaml") and arguments[1] == "r"):
        with open(os.environ["EVENTS"], "a") as events:
            print("asked for metadata" if asks else "read the bootstrap file", file=events)
    if asks:
        raise OSError("no cloud here")

sys.addaudithook(hook)
"""


@pytest.fixture
def corpus(tiny_folder, tmp_path):
    if subprocess.run(
        f"{' '.join(ISOLATED[:3])} ip link set lo up", shell=True, capture_output=True
    ).returncode:
        pytest.skip("needs a network namespace")
    (tmp_path / "words.txt").write_text("稳压阀\tnz\tPART", "utf-8")
    (tmp_path / "mock").mkdir()
    (tmp_path / "mock/sitecustomize.py").write_text(MOCK)
    variables = os.environ | {
        "EVENTS": str(tmp_path / "events"),
        "PYTHONPATH": os.pathsep.join(
            [str(tmp_path / "mock"), *filter(None, [os.environ.get("PYTHONPATH")])]
        ),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_ADDRESS": "local",
        "RAY_worker_niceness": "0",  # Else tests that run beside this one starve its workers.
    }

    def run(source):
        command = [
            *ZHTAG,
            "corpus",
            source,
            "--out",
            "out",
            "--model",
            tiny_folder,
            "--dictionary",
            "words.txt",
        ]
        return subprocess.run(
            [*ISOLATED, *command], cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=900
        )

    return run


def results(tagger, text):
    fields = asdict(tagger.analyze(text or "", dictionary=[Entry("稳压阀", "nz", "PART")]))
    return dict.fromkeys(fields) if text is None else json.loads(json.dumps(fields))


def test_json_lines_come_through_unchanged_and_no_cloud_is_asked(corpus, tiny, tmp_path):
    others = f', "day": "2024-03-05", "at": "2024-03-05T10:00:00+08:00", "long": {2**70}, "x": 1.10'
    starts = [json.dumps(row, ensure_ascii=False).removesuffix("}") + others for row in ROWS]
    (tmp_path / "in/lang=zh").mkdir(parents=True)
    content = "\ufeff" + "".join(f"{start}}}\r\n" for start in starts)
    (tmp_path / "in/lang=zh/rows.jsonl.gz").write_bytes(gzip.compress(content.encode()))
    ended = corpus("in")
    assert ended.returncode == 0, ended.stderr

    lines = sorted(
        line.decode() for file in tmp_path.glob("out/*") for line in file.read_bytes().splitlines()
    )
    for line, start, text in zip(lines, starts, TEXTS, strict=True):
        assert line.startswith(start)
        assert json.loads("{" + line.removeprefix(start + ",")) == {"lang": "zh"} | results(tiny, text)
    assert set((tmp_path / "events").read_text().splitlines()) == {"read the bootstrap file"}


def test_the_url_of_a_parquet_folder(corpus, tiny, tmp_path):
    (tmp_path / "in").mkdir()
    pq.write_table(pa.Table.from_pylist(ROWS), tmp_path / "in/rows.parquet")
    ended = corpus((tmp_path / "in").as_uri())
    assert ended.returncode == 0, ended.stderr
    rows = sorted(pq.read_table(tmp_path / "out").to_pylist(), key=lambda row: row["id"])
    assert repr(rows) == repr([row | results(tiny, row["text"]) for row in ROWS])


def test_a_bad_line_is_named_and_not_quoted(corpus, tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"text": "secret"}\n{"text": "secret"\n')
    ended = corpus("rows.jsonl")
    assert ended.returncode == 1 and "secret" not in ended.stderr
    assert f"zhtag: {tmp_path}/rows.jsonl:2: expected one JSON object" in ended.stderr


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"body": ["a"]}, "no column 'text'"),
        ({"text": [1]}, "int64"),
        ({"text": ["a"], "words": [1]}, "already has"),
    ],
)
def test_wrong_columns_are_named(tiny_folder, columns, cause):
    with pytest.raises(InputError, match=cause):
        TableTagger(Segment(), model=tiny_folder)(pa.table(columns))


def test_values_and_terms_in_arrow(tiny_folder):
    tag = TableTagger(Analyze(schema=("pii", "values"), terms=True), model=tiny_folder)
    table = tag(pa.table({"text": ["ＯＫ", "3元，电话13800138000"]}))
    assert table["terms"][0].as_py() == ["ok"]
    assert [each["value"] for each in table["entities"][1].as_py()] == ["3 CNY", None]
    assert tag(pa.table({"text": ["好"]})).schema == table.schema
