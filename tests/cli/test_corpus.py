import json
import os
import subprocess
from dataclasses import asdict

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from zhtag.model.query import Query

from servers import ZHTAG
from zhtag import Entry, InputError
from zhtag.cli.ray_table import TableTagger

# Ray asks cloud metadata addresses about its host when it starts, so it gets a network with only loopback.
ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
TEXTS = ["🎉林晓舟搬到成都", "", None, "2031-04-09", "星澜稳压阀" * 60] * 30


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
def test_ray_gives_what_the_tagger_does(tiny, tiny_folder, tmp_path, name):
    if subprocess.run(
        f"{' '.join(ISOLATED[:3])} ip link set lo up", shell=True, capture_output=True
    ).returncode:
        pytest.skip("needs a network namespace")
    rows = [{"id": 2**60 + number, "rank": number or None, "text": text} for number, text in enumerate(TEXTS)]
    if name.endswith("jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    else:
        pq.write_table(pa.Table.from_pylist(rows), tmp_path / name)
    (tmp_path / "words.txt").write_text("稳压阀\tnz\tPART", "utf-8")
    command = [*ZHTAG, "corpus", name, "--out", "out", "--model", tiny_folder, "--dictionary", "words.txt"]
    variables = os.environ | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_ADDRESS": "local"}
    variables["RAY_worker_niceness"] = "0"  # Else tests that run beside this one starve its workers.
    ended = subprocess.run(
        [*ISOLATED, *command], cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=900
    )
    assert ended.returncode == 0, ended.stderr

    if name.endswith("jsonl"):
        got = [
            json.loads(line)
            for file in (tmp_path / "out").iterdir()
            for line in file.read_bytes().splitlines()
        ]
    else:
        got = pq.read_table(tmp_path / "out").to_pylist()
    for row in rows:
        fields = asdict(tiny.analyze(row["text"] or "", dictionary=[Entry("稳压阀", "nz", "PART")]))
        row |= dict.fromkeys(fields) if row["text"] is None else json.loads(json.dumps(fields))
    assert repr(sorted(got, key=lambda row: row["id"])) == repr(rows)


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
        TableTagger(Query("fine"), model=tiny_folder)(pa.table(columns))


def test_values_and_terms_in_arrow(tiny_folder):
    tag = TableTagger(Query("fine", ("pii", "values"), terms=True), model=tiny_folder)
    table = tag(pa.table({"text": ["ＯＫ", "3元，电话13800138000"]}))
    assert table["terms"][0].as_py() == ["ok"]
    assert [each["value"] for each in table["entities"][1].as_py()] == ["3 CNY", None]
    assert tag(pa.table({"text": ["好"]})).schema == table.schema
