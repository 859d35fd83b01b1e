"""The flags and variables of `zhtag serve`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from zhtag import InputError
from zhtag.cli.main import build_parser, main
from zhtag.cli.serve import read_settings
from zhtag.service.settings import Settings, flag


def settings_from(flags):
    return read_settings(build_parser("serve").parse_args(["serve", *flags]))


@pytest.fixture
def variables(monkeypatch):
    return lambda **given: [monkeypatch.setenv(f"ZHTAG_{name}", value) for name, value in given.items()]


def test_a_flag_beats_its_variable_and_an_empty_variable_is_unset(variables):
    variables(PORT="eighty", MAX_TEXTS="7", API_KEY="", WORKERS="", ACCESS_LOG="1", CORS_ORIGIN="*")
    settings = settings_from(["--port=9000", "--cors-origin", "https://a.example"])
    assert (settings.port, settings.max_texts, settings.api_key, settings.workers) == (9000, 7, None, 1)
    assert settings.access_log and settings.cors_origin == ["https://a.example"]


def test_repeated_flags_and_their_variables_give_the_same_lists(variables):
    patterns = [r"STAFF=[A-Z]\d{4,6}", "CASE=(?:案号);.+"]
    flags = ["--dictionary", "a,1", "--dictionary", "[b]", "--pattern", patterns[0], "--pattern", patterns[1]]
    by_flags = settings_from(flags)
    assert by_flags.dictionary == [Path("a,1"), Path("[b]")] and by_flags.pattern == patterns
    variables(DICTIONARY=f"a,1{os.pathsep}[b]{os.pathsep}", PATTERN="\n".join(patterns) + "\n")
    assert settings_from([]) == by_flags


@pytest.mark.parametrize("key", ["12345", "null", "true", '["a"]'])
def test_a_key_that_looks_like_json_is_a_key(variables, key):
    variables(API_KEY=key)
    assert settings_from([]).api_key == key


def test_a_worker_gets_the_supervisors_settings_whatever_the_variables_say(variables):
    variables(PORT="1", PATTERN="A=a", DICTIONARY="a")
    settings = settings_from(["--port", "2", "--pattern", "B=b\nc"])
    assert Settings.model_validate_json(settings.model_dump_json()) == settings


def test_a_bad_variable_is_named(variables):
    variables(WORKERS="0")
    with pytest.raises(InputError, match=r"--workers \(ZHTAG_WORKERS\)"):
        settings_from([])


def test_the_help_lists_every_flag(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["serve", "--help"])
    shown = capsys.readouterr().out
    assert all(flag(name) in shown for name in Settings.model_fields)


def test_cutting_words_imports_nothing_of_the_service():
    command = [sys.executable, "-X", "importtime", "-m", "zhtag", "segment", "--threads", "1"]
    ended = subprocess.run(command, input="下雨".encode(), capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ended.stderr.decode().splitlines()}
    assert "zhtag.tagger" in imported
    assert not imported & {"pydantic", "pydantic_settings", "fastapi", "uvicorn", "prometheus_client"}
