import json
import os
import resource
import stat
import subprocess
from subprocess import PIPE

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from servers import ZHTAG
from zhtag import FileError
from zhtag.cli.mapping_file import open_mapping

REDACT = "redact --schema pii"  # Only rules, since the tiny model finds names anywhere.
PHONE, OTHER_PHONE = "13800138000", "13900139000"


def test_every_named_column_is_replaced_in_place(zhtag):
    files = {"a.csv": f"a,id,b\n电话{PHONE},7,打{OTHER_PHONE}\n"}
    assert zhtag(f"{REDACT} a.csv --column b --column a", files) == "a,id,b\n电话[PHONE],7,打[PHONE]\n"
    assert zhtag(f"{REDACT} a.csv --column a --column b --keep-original").splitlines() == [
        "a,id,b,a_redacted,b_redacted",
        f"电话{PHONE},7,打{OTHER_PHONE},电话[PHONE],打[PHONE]",
    ]
    with pytest.raises(SystemExit, match="no column 'c'"):
        zhtag(f"{REDACT} a.csv --column a --column c")


def test_only_the_named_fields_of_json_change(zhtag):
    row = '{ "x" : 1.10, "b":%s,"inner": {"a": "\\u597d"}, "a" : %s, "c": "\\u597d", "d": null }\n'
    files = {"a.jsonl": row % (PHONE, f'"打{OTHER_PHONE}\\n"')}
    output = zhtag(f"{REDACT} a.jsonl --column a --column b --column c --column d", files)
    assert output == row % ('"[PHONE]"', '"打[PHONE]\\n"')
    with pytest.raises(SystemExit, match="two fields are named 'a'"):
        zhtag(f"{REDACT} b.jsonl --column a", {"b.jsonl": f'{{"a": "{PHONE}", "\\u0061": ""}}'})


@settings(max_examples=15)
@given(st.dictionaries(st.text('{}",:\\ 好'), st.text('{}",:\\ 好') | st.lists(st.none())), st.booleans())
def test_any_other_field_of_json_comes_back(zhtag, others, is_first):
    row = {"a": PHONE} | others if is_first else others | {"a": PHONE}
    output = zhtag(f"{REDACT} a.jsonl --column a", {"a.jsonl": json.dumps(row)})
    assert output == json.dumps(row | {"a": "[PHONE]"}) + "\n"


def test_a_value_goes_from_its_row_and_from_later_rows(zhtag):
    files = {"a.csv": "备注,姓名\n给孟远打过了,孟远\n" + "好" * 70_000 + ",\n孟远说好,\n"}
    lines = zhtag(f"{REDACT} a.csv --column 备注 --column 姓名", files).splitlines()
    assert lines[1::2] == ["给[PER]打过了,[PER]", "[PER]说好,"]


def test_a_value_goes_from_later_lines_and_files(zhtag):
    files = {"a.txt": "密码：Qx7vb92k\n试了Qx7vb92k", "b.txt": "Qx7vb92k不对"}
    assert zhtag(f"{REDACT} b.txt", files) == "Qx7vb92k不对\n"
    assert zhtag(f"{REDACT} a.txt b.txt") == "密码：[SECRET]\n试了[SECRET]\n[SECRET]不对\n"


def test_hide_keep_and_patterns(zhtag):
    files = {
        "a.txt": f"阿远用星澜，凭T-2041打{PHONE}或{OTHER_PHONE}",
        "hide": "阿远\n星澜\tBRAND",
        "keep": PHONE,
    }
    output = zhtag(f"{REDACT} a.txt --hide hide --keep keep --pattern TICKET=T-[0-9]{{4}}", files)
    assert output == f"[PER]用[BRAND]，凭[TICKET]打{PHONE}或[PHONE]\n"


def test_a_mapping_goes_on_across_runs_and_restores(zhtag, tmp_path):
    files = {"a.txt": f"打{PHONE}\n", "b.txt": f"打{OTHER_PHONE}或{PHONE}\n"}
    assert zhtag(f"{REDACT} a.txt --mapping map.json", files) == "打[PHONE_1]\n"
    assert stat.S_IMODE((tmp_path / "map.json").stat().st_mode) == 0o600
    output = zhtag(f"{REDACT} b.txt --mapping map.json")
    assert output == "打[PHONE_2]或[PHONE_1]\n"
    assert zhtag("restore c.txt --mapping map.json", {"c.txt": output}) == files["b.txt"]


@pytest.mark.parametrize("stored", ["", "{}", '\ufeff{"[PER_1]": "孟}"}\r\n\r\n'])
def test_a_mapping_that_exists_is_added_to_and_made_private(zhtag, tmp_path, stored):
    zhtag(f"{REDACT} a.txt --mapping map.json", {"a.txt": PHONE, "map.json": stored})
    earlier = json.loads(stored.encode() or "{}")
    assert json.loads((tmp_path / "map.json").read_bytes()) == earlier | {"[PHONE_1]": PHONE}
    assert stat.S_IMODE((tmp_path / "map.json").stat().st_mode) == 0o600


@pytest.mark.parametrize("stored", ["孟远的日记".encode(), '["孟远"]'.encode(), "{}".encode("utf-16")])
def test_another_file_is_not_taken_for_a_mapping(zhtag, tmp_path, stored):
    with pytest.raises(SystemExit, match=r"map\.json") as raised:
        zhtag(f"{REDACT} a.txt --mapping map.json", {"a.txt": PHONE, "map.json": stored})
    assert (tmp_path / "map.json").read_bytes() == stored and "孟远" not in str(raised.value)


def test_a_killed_run_has_saved_what_it_wrote_and_shares_the_file_with_none(tiny_folder, tmp_path):
    path = tmp_path / "map.json"
    command = [*ZHTAG, *REDACT.split(), "--model", tiny_folder, "--mapping", path]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, bufsize=0) as process:
        process.stdin.write(f"{PHONE}\n".encode())
        assert process.stdout.readline() == b"[PHONE_1]\n"
        with pytest.raises(FileError, match="in use"), open_mapping(path):
            pass
        process.kill()
    assert json.loads(path.read_bytes()) == {"[PHONE_1]": PHONE}


def test_a_mapping_that_cannot_grow_stays_whole(tiny_folder, tmp_path):
    path = tmp_path / "map.json"
    path.write_text('{"[PER_1]": "Meng"}')
    ended = subprocess.run(
        [*ZHTAG, *REDACT.split(), "--model", tiny_folder, "--mapping", path],
        input=PHONE.encode(),
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30, 30)),
    )
    assert (ended.returncode, ended.stdout) == (1, b"") and b"map.json" in ended.stderr
    assert json.loads(path.read_bytes()) == {"[PER_1]": "Meng"}


@pytest.mark.parametrize("options", ["--keep-original", "--mapping map.json --mode mask"])
def test_options_that_do_not_fit(zhtag, tmp_path, options):
    with pytest.raises(SystemExit, match="needs"):
        zhtag(f"{REDACT} a.txt {options}", {"a.txt": PHONE})
    assert not (tmp_path / "map.json").exists()


def test_a_restored_cell_is_quoted_as_it_must_be(zhtag):
    files = {"map.json": '{"[ADDRESS_1]": "示例路8号, 3楼"}', "a.csv": "id,body\n1,寄到[ADDRESS_1]\n"}
    output = zhtag("restore a.csv --column body --mapping map.json", files)
    assert output.splitlines() == ["id,body", '1,"寄到示例路8号, 3楼"']
