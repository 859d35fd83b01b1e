import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from zhtag.cli.main import main
from zhtag_export.corpora import fetch
from zhtag_export.recipes.files import recipe_fields
from zhtag_export.recipes.plan import Plan, checked

PATH = "hspuppy/hugbert/231f5c8a266a16525b36238c083e3ee0e29542a6/ner_dataset/msra.tgz"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Serves a stand-in for one corpus at its pinned path; returns that file and a function that fetches."""
    served = tmp_path / "mirror" / PATH
    served.parent.mkdir(parents=True)
    served.write_bytes(b"corpus")
    real = fetch.catalogue
    digest = hashlib.sha256(b"corpus").hexdigest()
    monkeypatch.setattr(
        fetch, "catalogue", lambda base: {"msra.tgz": replace(real(base)["msra.tgz"], sha256=digest)}
    )
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield (
            served,
            partial(
                main,
                [
                    "fetch",
                    "--cache",
                    str(tmp_path / "cache"),
                    "--mirror",
                    f"http://127.0.0.1:{server.server_port}",
                ],
            ),
        )
        server.shutdown()


def test_a_corpus_is_fetched_once_and_again_if_damaged(mirror, tmp_path, capsys):
    served, run = mirror
    run()
    assert "Research use only" in capsys.readouterr().out
    (tmp_path / "cache/msra.tgz").write_bytes(b"corp")
    run()
    served.unlink()
    run()
    assert (tmp_path / "cache/msra.tgz").read_bytes() == b"corpus"


@pytest.mark.parametrize(
    ("damage", "cause"), [(Path.unlink, "404"), (lambda path: path.write_text("x"), "SHA-256")]
)
def test_a_bad_download_leaves_nothing(mirror, tmp_path, damage, cause):
    served, run = mirror
    damage(served)
    with pytest.raises(SystemExit, match=cause):
        run()
    assert list((tmp_path / "cache").iterdir()) == []


@pytest.mark.parametrize("name", ["base", "base-cpu", "compact", "small", "small-cpu"])
def test_recipes_use_public_files_and_exclude_the_test_sets(name):
    plan = checked(Plan, recipe_fields(name))
    assert {task for source in plan.sources for task in source.tasks} == {
        "fine",
        "coarse",
        "pos",
        "ner",
        "ner_fine",
    }
    files = [source.file for source in plan.sources if not source.optional] + plan.exclude
    assert {file.parts[0] for file in files} <= set(fetch.catalogue())
    assert {name for name in fetch.catalogue() if "test" in name and "/" not in name} <= {
        file.name for file in plan.exclude
    }
