import gzip
import json

import pytest

from zhtag import FileError
from zhtag_export.corpora.reader import read_corpus

ENTITIES = [("林晓舟", "PER"), ("京", "LOC")]
WORDS = [("林晓舟", ""), ("在", ""), ("京", "")]


def columns(tags, tokens="林晓舟在京"):
    return "".join(f"{token} {tag}\n" for token, tag in zip(tokens, tags.split(), strict=True)) + "\n"


def jsonl(**fields):
    return json.dumps({"text": "林晓舟在京", **fields}, ensure_ascii=False) + "\n"


def conllu(*rows):
    return "# text = x\n" + "".join("\t".join([*row, *"______"]) + "\n" for row in rows) + "\n"


BIO = columns("B-PER I-PER I-PER O B-LOC")
SAMPLES = {
    "bio": (BIO, "entities", ENTITIES),
    "bioes": (columns("B-PER I-PER E-PER O S-LOC"), "entities", ENTITIES),
    "bmes": (columns("B-PER M-PER E-PER O S-LOC"), "entities", ENTITIES),
    "iob1": (columns("I-PER I-PER I-PER O I-LOC"), "entities", ENTITIES),
    "by word": (columns("B_PER I_PER O B_LOC", ["林 nr", "晓舟 nr", "在 p", "京 j"]), "entities", ENTITIES),
    "weibo": (
        columns("B-PER I-PER I-PER O B-LOC", ["林0", "晓1", "舟2", "在0", "京10"]),
        "entities",
        ENTITIES,
    ),
    "columns of bmes": (columns("B M E S S"), "words", WORDS),
    "tagged": ("林晓舟在京\tbmess\n", "words", WORDS),
    "words": ("林晓舟  在 京\n", "words", WORDS),
    "daily": ("19980101-01-001-001/m  林/nr  晓舟/nr  在/p  京/ns\n", "entities", ENTITIES),
    "daily pos": ("[北京/ns 大学/n]nt １/２/m\n", "classes", [("北京", "ns"), ("大学", "n"), ("１/２", "m")]),
    "brackets": ("在/p [北京/ns 大学/n]nt\n", "entities", [("北京大学", "ORG")]),
    "msra": ("林晓舟/nr 在/o 京/ns\n", "entities", ENTITIES),
    "conllu": (
        conllu(("1-2", "在京", "_", "_"), ("1", "在", "_", "ADP"), ("2", "京", "_", "PROPN")),
        "classes",
        [("在", "ADP"), ("京", "PROPN")],
    ),
    "doccano": (jsonl(label=[[4, 5, "LOC"], [0, 3, "PER"]]), "entities", ENTITIES),
    "doccano 2": (
        jsonl(entities=[{"start_offset": 0, "end_offset": 3, "label": "PER"}]),
        "entities",
        ENTITIES[:1],
    ),
    "cluener": (jsonl(label={"PER": {"林晓舟": [[0, 2]]}, "LOC": {"京": [[4, 4]]}}), "entities", ENTITIES),
}
SAVINGS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n\n", "\n \n\n") + "\n\n",
    "no last newline": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", " \n"),
}


def read(tmp_path, content, kind="entities", **options):
    (tmp_path / "data.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    sentences = read_corpus(tmp_path / "data.txt", **options)
    return [[(each.text[start:end], label) for start, end, label in each.spans(kind)] for each in sentences]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", SAMPLES)
def test_formats_as_people_save_them(tmp_path, name, saving):
    content, kind, expected = SAMPLES[name]
    assert read(tmp_path, SAVINGS[saving](content * 2), kind) == [expected] * 2


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("extra", [0, 2])
def test_columns_from_a_spreadsheet(tmp_path, delimiter, extra):
    rows = [["token", "tag"], ["京", "B-LOC"], ['","', "I-LOC"], ['""""', "I-LOC"], ["", ""], ["苏", "B-LOC"]]
    content = "".join(delimiter.join(row + [""] * extra) + "\r\n" for row in rows)
    assert read(tmp_path, content) == [[('京,"', "LOC")], [("苏", "LOC")]]


def test_tagged_text_from_a_spreadsheet(tmp_path):
    content = 'text,tags\r\n"好,下雨",ssbe\r\n,\r\n"天晴";"B E"\r\n'
    assert read(tmp_path, content, "words") == [[("好", ""), (",", ""), ("下雨", "")], [("天晴", "")]]


def test_awkward_tokens(tmp_path):
    assert read(tmp_path, "甲 O\n  O\n\u3000 O\n苏 B-LOC\n州 I-LOC\n") == [[("苏州", "LOC")]]
    assert read(tmp_path, '-DOCSTART- O\n\n# B-X\n" I-X\n, I-X\na I-X\nb I-X\n') == [[('#",ab', "X")]]
    assert read(tmp_path, columns("B-ORG I-ORG O", ["Maple", "Grid", "上线"])) == [[("Maple Grid", "ORG")]]
    assert read(tmp_path, columns("I-LOC B-LOC", "京沪")) == [[("京", "LOC"), ("沪", "LOC")]]


def test_a_nested_entity_is_left_out_aloud(tmp_path, caplog):
    assert read(tmp_path, jsonl(label=[[0, 1, "X"], [0, 3, "PER"]])) == [ENTITIES[:1]]
    assert "line 1: leaving out '林'" in caplog.text


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-16"])
def test_another_encoding_needs_its_option(tmp_path, encoding):
    content = columns("B-LOC I-LOC", "北京").encode(encoding)
    assert read(tmp_path, content, encoding=encoding) == [[("北京", "LOC")]]
    with pytest.raises(FileError, match=r"data\.txt.*--encoding"):
        read(tmp_path, content)


def test_compressed_files(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(BIO.encode()))
    assert read_corpus(tmp_path / "a.gz")[0].text == "林晓舟在京"
    (tmp_path / "a.gz").write_bytes(gzip.compress(BIO.encode())[:-12])
    with pytest.raises(FileError, match=r"a\.gz"):
        read_corpus(tmp_path / "a.gz")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("下雨\tbe\n天晴了\tbe\n", ":2: the text has 3 characters but there are 2 tags"),
        (BIO + "京 LOC\n", ":7: .*'LOC' is no tag"),
        (BIO + "京\n", ":7: .*one column"),
        (BIO + "京 B\n", ":7: .*no type"),
        ("他/r 在/p\n他/r 在/p 北京\n", ":2: '北京' is not word/tag"),
        (jsonl(label=[]) + jsonl(label=[[3, 9, "X"]]), ":2: .*outside"),
        (jsonl(label=[[0, 3, "X"], [2, 4, "Y"]]), ":1: .*overlap"),
        (jsonl(label={"PER": {"林晓舟": [[0, 3]]}}), ":1: .*holds '林晓舟在'"),
        (jsonl(label=["news"]), ":1: expected"),
        (jsonl(), ":1: expected one of the fields"),
        ('[\n {\n  "text": "a"\n }\n]', ":1: expected one JSON object on each line"),
        ("今天下雨\n明天天晴\n", ": cannot tell the format.*--format"),
        ("北京 ns\n大学 n\n", ": cannot tell the format.*--format"),
        ("他/r 在/p\n他 在 京\n" * 3, ": cannot tell the format: it looks like word-pos or words"),
        ("B-LOC\t京\nO\t在\n", ": cannot tell the format: .*last is not the tag"),
        ("下雨\tbe\t备注\n", ": cannot tell the format: .*last is not the tag"),
        ("\n\n", " holds no sentences"),
    ],
)
def test_errors_give_file_and_line(tmp_path, content, cause):
    with pytest.raises(FileError, match=rf"data\.txt{cause}"):
        read(tmp_path, content)


def test_a_named_format_is_obeyed(tmp_path):
    assert read(tmp_path, "维生素 B\n", "words", format="words") == [[("维生素", ""), ("B", "")]]
