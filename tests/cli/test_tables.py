import csv
import gzip
import io
import json
import re
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

TEXT = "他付了3元，电话13800138000"
ROWS = [["id", "text", "note"], ["007", TEXT, '甲,"乙"\n丙'], ["2", "", "-3.5"]]


def written(rows, **dialect):
    table = io.StringIO()
    csv.writer(table, **dialect).writerows(rows)
    return table.getvalue()


def cells(output, delimiter=","):
    return list(csv.reader(io.StringIO(output, newline=""), delimiter=delimiter))


@pytest.mark.parametrize(
    ("name", "delimiter", "save"),
    [
        ("a.csv", ",", str),
        ("a.tsv", "\t", str),
        ("A.CSV", ";", lambda text: f"\ufeffsep=;\r\n{text};;\r\n \r\n"),
        ("a.csv", ",", lambda text: "三月工单,,\r\n,,\r\n" + text.rstrip()),
        ("a.csv", ",", lambda text: text.replace("\r\n", "\r")),
        ("a.csv.gz", ",", lambda text: gzip.compress(text.encode())),
    ],
)
def test_a_table_keeps_its_fields_and_gains_words(zhtag, tiny, name, delimiter, save):
    output = zhtag(f"segment {name} --column text", {name: save(written(ROWS, delimiter=delimiter))})
    added = ["words", " ".join(tiny.segment(TEXT).words), ""]
    assert cells(output, delimiter) == [[*row, cell] for row, cell in zip(ROWS, added, strict=True)]


def test_each_command_adds_its_columns(zhtag):
    files = {"a.csv": written(ROWS)}
    heads, first, _ = cells(zhtag("analyze a.csv --column text --terms --schema pii --schema values", files))
    assert heads[3:] == ["words", "pos", "entities", "terms"]
    assert [(each["label"], each.get("value")) for each in json.loads(first[5])] == [
        ("MONEY", "3 CNY"),
        ("PHONE", None),
    ]
    heads, first, _ = cells(zhtag("redact a.csv --column text --schema pii --keep-original"))
    assert (heads[3:], first[3:]) == (["redacted"], ["他付了3元，电话[PHONE]"])
    heads, first, _ = cells(zhtag("segment a.csv --column text --json"))
    assert [TEXT[start:end] for start, end in json.loads(first[4])] == json.loads(first[3])
    assert zhtag("ner b.csv --column text", {"b.csv": "id,text\n"}) == "id,text,entities\n"


def test_formulas_stay_text(zhtag):
    rows = [["text", "=h"], ["=1+1", "@a"], ["-5", "-5"], ["+86", "-1+1"], [" =A1", "\t"]]
    assert cells(
        zhtag("redact a.csv --column text --schema pii --keep-original", {"a.csv": written(rows)})
    ) == [
        ["text", "'=h", "redacted"],
        ["'=1+1", "'@a", "'=1+1"],
        ["'-5", "-5", "'-5"],
        ["'+86", "'-1+1", "'+86"],
        ["' =A1", "'\t", "' =A1"],
    ]


@settings(max_examples=15)
@given(
    st.lists(st.tuples(*[st.text('好 ,;"\r\n\t\u2028😀').map("字".__add__)] * 2), max_size=5),
    st.sampled_from(",\t"),
)
def test_any_cell_comes_back(zhtag, rows, delimiter):
    files = {"a.csv": written([("a", "b"), *rows], delimiter=delimiter)}
    assert cells(zhtag("redact a.csv --column b --schema pii", files), delimiter)[1:] == [
        [a, b] for a, b in rows
    ]


@pytest.mark.parametrize("number", ["-3,50", " -3.50", "-1,234.50", "-.5", "-1E+03", "-7%"])
def test_a_negative_number_stays_one(zhtag, number):
    output = zhtag("segment a.tsv --column text", {"a.tsv": f"text\tsum\n好\t{number}\n"})
    assert cells(output, "\t")[1] == ["好", number, "好"]


def test_a_heading_may_hold_a_line_break(zhtag):
    output = zhtag("segment a.csv --column text", {"a.csv": '"金额\n(元)",text\n3,好\n'})
    assert cells(output) == [["金额\n(元)", "text", "words"], ["3", "好", "好"]]


def test_a_tsv_that_does_not_quote(zhtag):
    output = zhtag("redact a.tsv --column t --schema pii", {"a.tsv": 't\tn\n"好"他说\t1\n雨\n'})
    assert cells(output, "\t")[1:] == [['"好"他说', "1"], ["雨", ""]]


def test_json_lines_are_repeated_digit_for_digit(zhtag, tiny, caplog):
    first = f'{{"id": {2**70}, "x": 1.10, "text": "{TEXT}"}}'
    output = zhtag("ner a.jsonl --column text", {"a.jsonl": f'\ufeff{first}\r\n\r\n{{"text": null}}\n{{}}'})
    lines = output.splitlines()
    assert lines[0].startswith(first[:-1])
    assert json.loads(lines[0])["entities"] == asdict(tiny.ner(TEXT))["entities"]
    assert list(map(json.loads, lines[1:])) == [{"text": None, "entities": None}, {"entities": None}]
    assert "rows that lack a field of --column: 1" in caplog.text


def test_a_folder_of_tables_becomes_one(zhtag, caplog):
    files = {
        "in/b/c.csv": "text;id\n雨;2\n",
        "in/a.csv": "id,text\n1,好\n",
        "in/.d.csv": "x",
        "in/e.png": b"\x89",
    }
    assert zhtag("segment in --column text --threads 1", files) == "id,text,words\n1,好,好\n2,雨,雨\n"
    assert "e.png" in caplog.text


def test_a_folder_of_text_and_a_lone_carriage_return(zhtag):
    files = {"in/b.txt.gz": gzip.compress("雨".encode()), "in/a.txt": "好\r天\r\n\n"}
    assert zhtag("segment in", files) == "好 天\n\n雨\n"


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", '{"text": "好"}\n' * 2), ("a.csv", "id,text\n1,好\n")]
)
def test_a_table_without_a_column_is_tagged_with_a_warning(zhtag, caplog, name, content):
    output = zhtag(f"segment {name} --input-format text", {name: content})
    assert not caplog.text
    assert zhtag(f"segment {name}") == output
    assert caplog.text.count("--column") == 1


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.csv": "id,body\n1,好\n"}, "a.csv: no column 'text'"),
        ({"a.csv": '"id,text\n1,好\n'}, "a.csv: no column 'text'.*quotes"),
        ({"a.csv": "text,text\n"}, "a.csv:1: two columns"),
        ({"a.csv": "text,words\n"}, "a.csv:1: .*already has 'words'"),
        ({"a.csv": 'id,text\n1,"好\n雨"\n2,好,雨\n'}, "a.csv:4: 3 cells under 2 headings"),
        ({"a.csv": 'id,text\n1,"好\n2,雨\n'}, "a.csv:2: a quote"),
        ({"a.csv": "text\n北京\n".encode("gbk")}, "a.csv:2: .*--encoding"),
        ({"a.csv": "text\n", "b.csv": "id,text\n"}, "b.csv:1: .*not those of the first"),
        ({"a.csv": "text\n", "b.jsonl": ""}, "different kinds"),
        ({"a.csv.gz": gzip.compress(b"text\na\n")[:-9]}, "a.csv.gz: Compressed file ended"),
        ({"a.xlsx": b"PK\x03\x04\x14\0\0\0"}, "a.xlsx: .*save or export it as CSV"),
        ({"a.csv": b"PK\x03\x04\x14\0\0\0"}, "a.csv:1: .*save or export it as CSV"),
        ({"a.csv": "text,好,,\n\nid,text,a,b\n"}, "a.csv:3: .*delete the lines above"),
        ({"a.dat": "text\n"}, "--input-format"),
        ({"a.jsonl": '{"body": "好"}'}, "a.jsonl:1: no field 'text'"),
        ({"a.jsonl": '{"text": "好"}\n{"text": 13800138000}'}, "a.jsonl:2: 'text' holds a number"),
        ({"a.jsonl": '{"text": "\\ud83d"}'}, "a.jsonl:1: .*lone surrogate"),
        ({"a.jsonl": '{"text": "好"'}, "a.jsonl:1: expected one JSON object"),
        ({"a.json": '[{"text": "好"}]'}, "a.json:1: .*not an array"),
    ],
)
def test_faults_are_named(zhtag, files, cause):
    with pytest.raises(SystemExit, match=cause) as raised:
        zhtag(f"segment {' '.join(files)} --column text", files)
    assert not re.search("好|雨|body|13800138000", str(raised.value))


PREAMBLE = [
    "-" * 40,
    "姓名：孟远",
    '""',
    '1.请访问"白条"查看，见"下',
    *["注意,,,,"] * 20,
    "",
    "---电子回单---",
]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_a_payment_statement(zhtag, caplog, encoding):
    table = ["时间,对方 ,说明,金额,单号,", '2024-03-05\t,甲,下雨,-20.00,"1001\t",', "2024-03-06,乙,,,,"]
    footer = ["-" * 40, "已支出:2笔,20.00元", "导出时间:[2024-04-01] 用户:孟远"]
    content = "\r\n".join([*PREAMBLE, *table, *footer])
    output = zhtag(
        f"redact a.csv --column 说明 --schema pii --encoding {encoding}", {"a.csv": content.encode(encoding)}
    )
    assert cells(output) == cells("\n".join(table))
    assert "line 27" in caplog.text and "line 30" in caplog.text and "孟远" not in caplog.text


def test_rows_after_a_divider_are_kept(zhtag):
    output = zhtag("segment a.csv --column c", {"a.csv": "a,b,c,d,e\n------\n,,好,,\n雨,,,,\n"})
    assert cells(output)[1:] == [["", "", "好", "", "", "好"], ["雨", "", "", "", "", ""]]


def test_several_columns_each_gain_their_own(zhtag):
    files = {"a.csv": "a,b\n好,雨\n", "a.jsonl": '{"a": null, "b": "雨"}'}
    assert zhtag("segment a.csv --column b --column a", files) == "a,b,b_words,a_words\n好,雨,雨,好\n"
    row = json.loads(zhtag("segment a.jsonl --column a --column b"))
    assert (row["a_words"], row["b_words"]) == (None, ["雨"])


def test_a_quote_that_never_closes_is_refused_at_the_limit(zhtag):
    content = gzip.compress(b'text\n"') + gzip.compress((b"a" * 2**20 + b'\n","') * 16, 1) * 100
    with pytest.raises(SystemExit, match=r"a\.csv\.gz:2: .*16,777,216"):
        zhtag("segment a.csv.gz --column text", {"a.csv.gz": content})
