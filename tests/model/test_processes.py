import pickle
import shutil
import subprocess
import sys

import pytest

from zhtag import ModelError, Tagger

FORKS = """
import os, signal, sys, zhtag
used, unused = (zhtag.Tagger.load(sys.argv[1], "cpu", threads=2) for _ in range(2))
texts = ["林晓舟在北京工作"] * 40
expected = used.analyze(texts)
if child := os.fork():
    sys.exit(os.waitpid(child, 0)[1] != 0 or used.analyze(texts) != expected)
signal.alarm(60)  # Ends a child that hangs.
sys.exit(used.analyze(texts) != expected)
"""


def test_a_pickle_is_small_and_loads_once(tiny):
    pickled = pickle.dumps(tiny.segment)
    assert len(pickled) < 2000
    assert pickle.loads(pickled)("林晓舟在北京") == tiny.segment("林晓舟在北京")
    assert pickle.loads(pickled).__self__ is pickle.loads(pickled).__self__


def test_a_pickle_of_a_bundled_model_holds_no_path(tagger):
    assert tagger.folder.path.parent.as_posix().encode() not in pickle.dumps(tagger)


def test_a_pickle_never_loads_another_model(tiny_folder, tmp_path):
    shutil.copytree(tiny_folder, tmp_path / "model")
    tagger = Tagger.load(tmp_path / "model", "cpu", threads=1)
    tagger.manifest.files["config.json"] = "that of a model since replaced"
    with pytest.raises(ModelError, match="changed"):
        pickle.loads(pickle.dumps(tagger))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_a_forked_child_works_and_exits(tiny_folder):
    done = subprocess.run(
        [sys.executable, "-W", "ignore", "-c", FORKS, tiny_folder], capture_output=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, b"")
