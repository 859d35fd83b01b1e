"""Compiling the core. `make install-check` builds whole wheels."""

import os
import shutil
import subprocess
import sys

import pytest

from servers import ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs make, and a compiler that obeys CC")


@pytest.mark.parametrize(
    "lacking", [{"CC": "no-such-compiler"}, {"CFLAGS": "-nostdinc"}], ids=["compiler", "headers"]
)
def test_the_build_says_what_to_install(lacking, tmp_path):
    (tmp_path / "app").mkdir()
    command = [sys.executable, shutil.copy(ROOT / "hatch_build.py", tmp_path)]
    ended = subprocess.run(command, env=os.environ | lacking, capture_output=True, text=True)
    assert ended.returncode == 1 and "Traceback" not in ended.stderr
    assert ended.stderr.count("apt-get install gcc python3-dev") == 1


@pytest.mark.parametrize("target", ["serve", "test"])
def test_make_installs_again_only_when_the_core_has_changed(target, tmp_path):
    (tmp_path / "bin").mkdir()
    for made in ("bin/pip", ".with-", ".with-dev"):
        (tmp_path / made).touch()

    def installs(changed):
        command = ["make", "--dry-run", f"--what-if={changed}", f"VENV={tmp_path}", target]
        variables = {"PATH": os.environ["PATH"]}  # Without those of a make that runs this test.
        return b"pip install" in subprocess.check_output(command, cwd=ROOT, env=variables)

    sources = [path for path in (ROOT / "app/zhtag/core").iterdir() if path.suffix in (".py", ".pxd")]
    assert sources and all(installs(path.relative_to(ROOT)) for path in sources)
    assert not installs("app/zhtag/tagger.py")
