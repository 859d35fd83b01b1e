"""What differs between users' machines."""

import ast
import json
import os
import re
import subprocess
import sys

import pytest

from servers import ROOT

# Prints each pattern that our code gives to `re`, while every module loads and the rules run.
RECORD_PATTERNS = """
import importlib, json, pkgutil, re, sys

def record(pattern, flags, compile=re._compile):
    caller = sys._getframe(2).f_globals["__name__"]
    if caller.startswith("zhtag") and isinstance(pattern, str | bytes):
        print(json.dumps([caller, pattern if isinstance(pattern, str) else pattern.decode("latin-1"), flags]))
    return compile(pattern, flags)

re._compile = record
import zhtag
for module in pkgutil.walk_packages(zhtag.__path__, "zhtag."):
    if module.name not in ("zhtag.__main__", "zhtag.spacy"):
        importlib.import_module(module.name)
tagger, text = zhtag.Tagger.load(device="cpu", threads=1), sys.stdin.buffer.read().decode()
tagger.ner(text, schema=["values", "pii"])
tagger.redact(text)
"""

# As in a container that runs as a user whom the system does not know.
WITHOUT_A_HOME = """
import pwd
def unknown(user):
    raise KeyError(user)
pwd.getpwuid = unknown
from zhtag.cli.main import main
main()
"""


def is_possessive(pattern, flags=0):
    return bool(re.search("POSSESSIVE_REPEAT|ATOMIC_GROUP", repr(re._parser.parse(pattern, flags))))


def literal_patterns(path):
    """Those that a file passes straight to `re`, perhaps on a path that no quick run takes."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        match node:
            case ast.Call(ast.Attribute(ast.Name("re"), call), [ast.Constant(pattern), *_]) if (
                call != "escape"
            ):
                yield pattern


def test_no_pattern_of_re_is_one_that_early_python_3_11_gets_wrong():
    assert is_possessive("(?:a|b{2}+)c") and is_possessive("(?>a)") and not is_possessive(r"\++[*+]")
    texts = (ROOT / "tests/data/today.txt").read_bytes() + (ROOT / "benchmarks/tickets.txt").read_bytes()
    ended = subprocess.run([sys.executable, "-c", RECORD_PATTERNS], input=texts, capture_output=True)
    assert ended.returncode == 0, ended.stderr.decode()
    recorded = {tuple(json.loads(line)) for line in ended.stdout.splitlines()}
    files = [file for folder in ("app", "export", "benchmarks") for file in (ROOT / folder).rglob("*.py")]
    written = {(file.name, pattern, 0) for file in files for pattern in literal_patterns(file)}
    assert recorded and written
    assert sorted({place for place, *pattern in recorded | written if is_possessive(*pattern)}) == []


@pytest.mark.skipif(os.name != "posix", reason="needs the module pwd")
class TestAUserWithoutAHome:
    def zhtag(self, *arguments, **variables):
        unset = ("HOME", "XDG_CACHE_HOME", "ZHTAG_CACHE")
        variables |= {name: value for name, value in os.environ.items() if name not in unset}
        command = [sys.executable, "-c", WITHOUT_A_HOME, *arguments]
        return subprocess.run(command, input="他在北京", env=variables, capture_output=True, encoding="utf-8")

    def test_cuts_words_without_a_cache(self):
        ended = self.zhtag("segment", "--threads", "1")
        assert ended.stdout.split() == ["他", "在", "北京"], ended.stderr

    def test_is_told_how_to_name_a_cache_and_it_is_used(self, tmp_path):
        refusal = self.zhtag("segment", "--model", "base").stderr
        assert refusal.startswith("zhtag: ") and "set ZHTAG_CACHE" in refusal
        refusal = self.zhtag("segment", "--model", "base", ZHTAG_CACHE=str(tmp_path)).stderr
        assert refusal.startswith("zhtag: ") and f"is not in {tmp_path}" in refusal
