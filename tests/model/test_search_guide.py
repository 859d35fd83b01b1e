"""The search guide's code, on the real engines."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from guides import run_guide

TEXTS = [
    "上海市浦东新区人民法院拍卖一批运动鞋",
    "出售ＩＰＨＯＮＥ15Pro，限臺北自取",
    '他说"C++ OR Go"，don\'t & \\ :* ' + "x" * 3000,
    "如何申请退货运费险？退货很方便",
    "这家商店不接受退货，也不接受换货",
    "",
]
FOUND = {"浦东 法院": 0, "运动": 0, "iphone15": 1, "台北": 1, '"go" OR': 2, "don't & !": 2, "运费险": 3}


def check_engine(names):
    try:
        names["add"](TEXTS)
        for query, number in FOUND.items():
            assert names["search"](query) == [TEXTS[number]]
        assert names["search"]("退货") == TEXTS[3:5]
        for query in ("浦东 台北", "拍卖北京", "", "，", "'\\"):
            assert names["search"](query) == []
    finally:
        names["db"].close()


@pytest.fixture
def postgres(monkeypatch):
    """A server of its own, on a Unix socket."""
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if not (initdb := shutil.which("initdb", path=os.pathsep.join(folders))):
        pytest.skip("PostgreSQL is not installed")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True)

        run("initdb", "--encoding=UTF8", "--no-locale", "--no-sync", "--auth=trust", "--username=postgres")
        run("pg_ctl", "--log=log", "-o", f"-h '' -k {folder} -p 5432 -F", "start")
        for name in [name for name in os.environ if name.startswith("PG")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PGHOST", folder)
        monkeypatch.setenv("PGUSER", "postgres")
        try:
            yield
        finally:
            run("pg_ctl", "--mode=immediate", "stop")


def test_sqlite():
    check_engine(run_guide("search.md", "Terms", "With SQLite FTS5"))


def test_postgresql(postgres):
    pytest.importorskip("psycopg")
    check_engine(run_guide("search.md", "Terms", "With PostgreSQL"))


def test_bm25():
    pytest.importorskip("bm25s")
    search = run_guide("search.md", "Terms", "With BM25")["Retriever"](TEXTS).search
    for query, number in FOUND.items():
        assert search(query)[0] == TEXTS[number]
    assert search("退货的运费怎么算") == TEXTS[3:5]
    assert search("北京") == search("") == []
