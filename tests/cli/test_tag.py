import gzip
import json
import os
import pty
import subprocess
import sys
import termios
from subprocess import PIPE

import pytest

from servers import ZHTAG
from zhtag.cli.chunks import chunks
from zhtag.text.files import MAX_LINE


def run(*arguments, given=b"", **options):
    return subprocess.run([*ZHTAG, *map(str, arguments)], input=given, capture_output=True, **options)


def test_one_line_out_for_each_line_in():
    given = "\ufeff他在北京工作。\r\n\r\n甲\u2028乙\x0c丙\n下雨".encode()
    ended = run("segment", given=given, env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"})
    assert (ended.stdout.decode(), ended.stderr) == ("他 在 北京 工作 。\n\n甲 乙 丙\n下雨\n", b"")


def test_files_encodings_and_dictionaries(tmp_path):
    for name, content in (("a", "他在北京"), ("b", "星澜稳压阀。\n"), ("d", "星澜稳压阀\tnz\tPART")):
        (tmp_path / name).write_bytes(content.encode("gbk"))
    options = "a", "b", "--encoding", "gbk", "--dictionary", "d"
    assert (
        run("segment", "--pos", *options, cwd=tmp_path).stdout.decode()
        == "他/r 在/p 北京/ns\n星澜稳压阀/nz 。/w\n"
    )
    lines = [json.loads(line) for line in run("ner", *options, cwd=tmp_path).stdout.splitlines()]
    assert [[(each["text"], each["label"]) for each in line["entities"]] for line in lines] == [
        [("北京", "LOC")],
        [("星澜稳压阀", "PART")],
    ]


def test_lines_before_a_bad_one_are_kept(tiny_folder):
    ended = run("segment", "--json", "--model", tiny_folder, given="好\n".encode() + "北京".encode("gbk"))
    assert json.loads(ended.stdout) == {"words": ["好"], "spans": [[0, 1]]}
    assert ended.returncode == 1 and b"standard input:2" in ended.stderr and b"--encoding" in ended.stderr


@pytest.mark.parametrize("arguments", [["missing.txt"], ["--schema", "missing"], ["--encoding", "missing"]])
def test_errors_are_one_line(tiny_folder, arguments):
    ended = run("ner", "--model", tiny_folder, *arguments)
    assert ended.returncode == 1 and b"missing" in ended.stderr and ended.stderr.count(b"\n") == 1


def test_a_line_is_answered_before_the_next_and_a_closed_pipe_is_quiet(tiny_folder):
    command = [*ZHTAG, "segment", "--model", tiny_folder]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        process.stdin.write(b"one\n")
        assert process.stdout.readline() == b"one\n"
        process.stdout.close()
        process.stdin.write(b"two\n")
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_progress_shows_on_a_terminal(tiny_folder):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    subprocess.run(
        [*ZHTAG, "segment", "--model", tiny_folder], input=b"one\n", stdout=PIPE, stderr=theirs, check=True
    )
    assert b"1 lines" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_reading_stays_a_bounded_way_ahead():
    read = []
    lines = (read.append(number) or "123456789" for number in range(5000))
    given = 0
    for chunk in chunks(lines, 100):
        given += len(chunk)
        assert len(chunk) <= 10 and len(read) <= given + 11
    assert given == 5000


def test_a_dictionary_has_its_own_encoding(zhtag):
    files = {"a.txt": "星澜稳压阀", "d.txt": "星澜稳压阀".encode("gbk")}
    assert zhtag("segment a.txt --dictionary d.txt --dictionary-encoding gbk", files) == "星澜稳压阀\n"
    with pytest.raises(SystemExit, match=r"d\.txt.*--dictionary-encoding"):
        zhtag("segment a.txt --dictionary d.txt")


def test_pseudonyms_hold_across_batches_and_files(zhtag):
    files = {"a.txt": "电话13800138000\n" + "好" * 70_000 + "\n", "b.txt": "电话13900139000或13800138000。"}
    lines = zhtag("redact a.txt b.txt --mode pseudonym --schema pii", files).splitlines()
    assert lines[::2] == ["电话[PHONE_1]", "电话[PHONE_2]或[PHONE_1]。"]


def test_redacting_chosen_labels(zhtag):
    files = {"a.txt": "付了3元，电话13800138000"}
    assert (
        zhtag("redact a.txt --schema pii,values --labels MONEY --mode mask", files)
        == "付了**，电话13800138000\n"
    )
    assert json.loads(zhtag("redact a.txt --schema pii --json"))["entities"][0]["text"] == "13800138000"
    with pytest.raises(SystemExit, match="PHNOE"):
        zhtag("redact a.txt --labels PHNOE")


def test_index_words_and_terms(zhtag, tiny):
    result = tiny.segment("臺北ＩＰＨＯＮＥ15", granularity="index", terms=True)
    assert "iphone15" in result.terms
    assert (
        zhtag("segment a.txt --granularity index --terms", {"a.txt": "臺北ＩＰＨＯＮＥ15"}).split()
        == result.terms
    )


def test_output_inside_the_folder_is_not_read(tiny_folder, tmp_path):
    (tmp_path / "a.txt").write_text("one\n")
    with (tmp_path / "out.txt").open("w") as out:
        subprocess.run(
            [*ZHTAG, "segment", tmp_path, "--model", tiny_folder], stdout=out, check=True, timeout=60
        )
    assert (tmp_path / "out.txt").read_text() == "one\n"


def test_input_that_is_also_the_output_is_refused(tiny_folder, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("one\n")
    with path.open() as given, path.open("a") as out:
        command = [*ZHTAG, "redact", "--model", tiny_folder]
        ended = subprocess.run(command, stdin=given, stdout=out, stderr=PIPE, timeout=120)
    assert ended.returncode == 1 and b"also where the output goes" in ended.stderr
    assert path.read_text() == "one\n"


def test_an_endless_line_is_refused_by_its_number(zhtag):
    content = gzip.compress(b"one\n") + gzip.compress(b"a" * MAX_LINE, 1) * 100
    with pytest.raises(SystemExit, match=r"a\.txt\.gz:2: the line has over 16,777,216"):
        zhtag("segment a.txt.gz", {"a.txt.gz": content})


def test_words_need_no_slow_library(edge_folder):
    program = "import sys; from zhtag.cli.main import main; main(); print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", program, "segment", "--model", edge_folder]
    ended = subprocess.run(command, input=b"one\n", capture_output=True, check=True)
    imported = set(ended.stderr.decode().split())
    assert ended.stdout == b"one\n" and "zhtag.tagger" in imported
    assert not imported & {"onnxruntime", "fastapi", "pydantic", "zhtag_export", "torch", "tqdm", "ray"}


def test_splitting(zhtag):
    files = {"a.txt": "下雨了。他没来！\r\n天晴了。\n", "a.csv": "text\n下雨了。他没来！\n"}
    assert zhtag("split a.txt", files) == "下雨了。\n他没来！\n天晴了。\n"
    assert zhtag("split a.txt --whole --max-characters 20") == "下雨了。他没来！ 天晴了。\n"
    assert json.loads(zhtag("split a.txt --whole --json"))["spans"] == [[0, 4], [4, 8], [10, 14]]
    assert (
        zhtag("split a.csv --column text") == 'text,pieces\n下雨了。他没来！,"[""下雨了。"",""他没来！""]"\n'
    )


def test_keywords(zhtag):
    text = "Maple Grid，Maple Grid，稳压阀"
    files = {"a.txt": f"{text}\n\n", "a.jsonl": json.dumps({"text": text}), "d.txt": "Maple Grid\n稳压阀"}
    command = "keywords --dictionary d.txt --dictionary-mode force"
    assert zhtag(f"{command} a.txt", files) == "Maple Grid\t稳压阀\n\n"
    (best,) = json.loads(zhtag(f"{command} a.txt --whole --top 1 --json"))["keywords"]
    assert best["text"] == "Maple Grid"
    assert json.loads(zhtag(f"{command} a.jsonl --column text"))["keywords"][0] == best
