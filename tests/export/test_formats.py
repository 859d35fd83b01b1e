import csv
import gzip
import io
import json
import re
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhtag import FileError
from zhtag_export.corpora.reader import FORMATS, read_corpus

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
    "suffix tags": (columns("PER-B PER-I PER-I O LOC-B"), "entities", ENTITIES),
    "comma and space": (BIO.replace(" ", ", "), "entities", ENTITIES),
    "pandas": (jsonl(label=[[0.0, 3.0, "PER"]]), "entities", ENTITIES[:1]),
    "suffix bioes": (columns("PER_B PER_M PER_E O-B LOC_S"), "entities", ENTITIES),
    "daily 2014": ("林晓舟/nrf 在/p  /w 京/nsf\n", "entities", ENTITIES),
    "daily 2014 names": (
        "林晓/nr 周舟/nr 的/ude1 欧阳/nr1 舟/nr2\n",
        "entities",
        [("林晓", "PER"), ("周舟", "PER"), ("欧阳舟", "PER")],
    ),
    "nested brackets": (
        "[[远帆/nz 银行/nis]/ntc [苏州/ns 分行/n]/nz]/nt [/w [[星澜/nz 大学/nis]/ntu 校庆/n]/nz ]/w\n",
        "entities",
        [("远帆银行苏州分行", "ORG"), ("星澜大学", "ORG")],
    ),
    "lac": ("林晓舟/PER 在/p 京/LOC\n", "entities", ENTITIES),
    "aishell": ("BAC009S0001W0001 [林晓舟]在(京)\n", "entities", ENTITIES),
    "aishell plain": ("BAC009S0001W0001 今天下雨\n", "entities", []),
    "uner": (
        "# text = 林晓舟在京\n1\t林\tB-PER\t-\ta\n2\t晓舟\tI-PER\t-\ta\n3\t在\tO\t-\t-\n4\t京\tB-LOC\t-\ta\n\n",
        "entities",
        ENTITIES,
    ),
    "cnerta": ('{"sentence": "林晓舟在京", "entity": [[0, 3, "林晓舟", "PER"]]}\n', "entities", ENTITIES[:1]),
    "cmeee": (
        jsonl(entities=[{"start_idx": 4, "end_idx": 4, "type": "LOC", "entity": "京"}]),
        "entities",
        ENTITIES[1:],
    ),
    "cmeee 2": (
        jsonl(entities=[{"start_idx": 4, "end_idx": 5, "type": "LOC", "entity": "京"}]),
        "entities",
        ENTITIES[1:],
    ),
    "prodigy plain": (jsonl(answer="accept"), "entities", []),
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


@pytest.mark.parametrize(
    ("spans", "warning"),
    [
        ([[0, 1, "X"], [0, 3, "PER"]], "line 1: leaving out '林'"),
        ([[0, 3, "PER"], [0, 3, "A"], [0, 3, "PER"]], "two labels; keeping PER, not A"),
        ([[2, 4, "X"], [0, 3, "PER"]], "'林晓舟' and '舟在' overlap"),
    ],
)
def test_overlaps_are_settled_and_counted_in_one_warning(tmp_path, caplog, spans, warning):
    assert read(tmp_path, (jsonl(label=spans) + jsonl(label=[])) * 3) == [ENTITIES[:1], []] * 3
    (message,) = caplog.messages
    assert warning in message and ": 3. The first is in" in message and "data.txt" in message


def test_prodigys_rejected_answers_are_not_gold(tmp_path, caplog):
    spans = [{"start": 4, "end": 5, "label": "LOC"}, {"start": 0, "end": 1, "label": "X", "answer": "reject"}]
    content = "".join(jsonl(spans=spans, answer=answer) for answer in ("reject", "accept", "ignore"))
    assert read(tmp_path, content) == [ENTITIES[1:]]
    assert "not accepted: 2" in caplog.text


@pytest.mark.parametrize("indent", [None, 1])
def test_json_arrays(tmp_path, indent):
    records = [json.loads(SAMPLES["doccano"][0])] * 2
    assert read(tmp_path, json.dumps(records, indent=indent)) == [ENTITIES] * 2


def test_offsets_after_an_emoji(tmp_path, caplog):
    unclear, proof = (
        jsonl(text="😀林晓舟在京", label=[[2, 5, "PER"]]),
        jsonl(text="😀京", label=[[2, 3, "LOC"]]),
    )
    assert read(tmp_path, unclear + proof) == [ENTITIES[:1], ENTITIES[1:]]
    assert read(tmp_path, jsonl(text="😀林晓舟在京", label=[[1, 4, "PER"]])) == [ENTITIES[:1]]
    assert not caplog.text
    assert read(tmp_path, unclear) == [[("晓舟在", "PER")]]
    assert "'晓舟在', not '林晓舟'" in caplog.text and "--format doccano" in caplog.text
    assert read(tmp_path, unclear, format="doccano") == [ENTITIES[:1]]
    assert read(tmp_path, unclear.replace("{", '{"Comments": [], ')) == [ENTITIES[:1]]


@given(
    st.lists(st.text("甲乙丙😀𠮷", min_size=1, max_size=3), min_size=1, max_size=5), st.sampled_from([2, 4])
)
def test_quoted_spans_are_found_in_either_unit(pieces, width):
    pieces = [f"{piece}{index}" for index, piece in enumerate(pieces)]
    ends = [0, *accumulate(len(piece.encode(f"utf-{8 * width}-le")) // width for piece in pieces)]
    spans = [
        {"start": a, "end": b, "label": "X", "text": piece}
        for (a, b), piece in zip(pairwise(ends), pieces, strict=True)
    ]
    (sentence,) = FORMATS["jsonl"]([jsonl(text="".join(pieces), spans=spans)])
    assert [sentence.text[start:end] for start, end, _ in sentence.entities] == pieces


def studio_answer(start, end, text, *labels, **fields):
    value = {"start": start, "end": end, "text": text, "labels": labels}
    return {"result": [{"type": "relation"}, {"type": "labels", "value": value}], **fields}


def test_label_studios_export(tmp_path, caplog):
    person, place = studio_answer(0, 3, "林晓舟", "PER", "X"), studio_answer(4, 5, "京", "LOC")
    data = {"title": "新闻", "body": "林晓舟在京"}
    tasks = [
        {"data": data, "annotations": [place, person], "predictions": [place]},
        {"data": data, "annotations": [place | {"ground_truth": True}, person]},
        {"data": data, "annotations": [{"result": []}]},
        {"data": data, "annotations": [place | {"was_cancelled": True}]},
        {"data": data, "annotations": [], "predictions": [place]},
        {"data": {"body": "好\r\n😀在京"}, "annotations": [studio_answer(5, 6, "京", "LOC")]},
    ]
    assert read(tmp_path, json.dumps(tasks)) == [ENTITIES[:1], ENTITIES[1:], [], ENTITIES[1:]]
    assert "not yet annotated: 2" in caplog.text and "the last is read: 2" in caplog.text
    short = [
        {"text": "林晓舟在京", "label": [place["result"][1]["value"]]},
        {"text": "好", "annotation_id": 2},
    ]
    for format in (None, "label-studio"):
        assert read(tmp_path, json.dumps(short), format=format) == [ENTITIES[1:], []]
    renamed = [
        {"body": "还没标", "id": 1},
        {"title": "新闻", "body": "林晓舟在京", "ner": short[0]["label"], "annotation_id": 1},
        {"title": "新闻", "body": "跳过", "was_cancelled": True, "annotation_id": 2},
    ]
    assert read(tmp_path, json.dumps(renamed)) == [ENTITIES[1:]]


def test_whole_sentences_as_tokens_are_refused_whoever_wrote_them(tmp_path):
    with pytest.raises(FileError, match="JSON export"):
        read(tmp_path, "林晓舟在京 B-PER\n\n天气很好 O\n\n远帆银行 B-ORG\n")


def test_a_short_title_is_no_sentence(tmp_path):
    assert read(tmp_path, "分词语料\n\n林晓舟 在 京\n林晓舟 在 京\n", "words") == [WORDS] * 2


@pytest.mark.parametrize(
    ("top", "offset"),
    [("好\n", 2), ("好\r\n", 3), ("好\r\n", 2), ("\ufeff好\n", 3), ("\ufeff好\n", 2), ("😀\n", 3)],
)
@pytest.mark.parametrize("name", ["a.ann", "a.txt", ""])
def test_brat(tmp_path, name, top, offset):
    (tmp_path / "a.txt").write_bytes(f"{top}林晓舟在京\n".encode())
    spans = f"T2\tLOC {offset + 4} {offset + 5}\t京\nT1\tPER {offset} {offset + 3}\t林晓舟\n"
    (tmp_path / "a.ann").write_text(f"{spans}R1\tIn Arg1:T1 Arg2:T2\n#1\tAnnotatorNotes T1\t？\n", "utf-8")
    first, second = read_corpus(tmp_path / name)
    assert first.entities == []
    assert (second.text, second.line, second.entities) == ("林晓舟在京", 2, [(0, 3, "PER"), (4, 5, "LOC")])


def test_brat_types_that_stand_for_chinese_labels_read_back_as_those(tmp_path):
    (tmp_path / "a.txt").write_text("布洛芬", "utf-8")
    (tmp_path / "a.ann").write_text("T1\t_x836F__x54C1_ 0 3\t布洛芬\n", "utf-8")
    assert read_corpus(tmp_path)[0].entities == [(0, 3, "药品")]


def test_brats_fragments_and_faults(tmp_path, caplog):
    (tmp_path / "a.ann").write_text("T1\tLOC 0 1;2 3\t苏 州\n", "utf-8")
    with pytest.raises(FileError, match=r"a\.txt is missing"):
        read_corpus(tmp_path)
    (tmp_path / "a.txt").write_text("苏\n州", "utf-8")
    assert [each.entities for each in read_corpus(tmp_path)] == [[(0, 1, "LOC")]] * 2
    assert "fragments" in caplog.text
    (tmp_path / "a.txt").write_text("杭\n州", "utf-8")
    with pytest.raises(FileError, match=r"a\.ann:1: .*holds '杭', not '苏'"):
        read_corpus(tmp_path)


@pytest.mark.parametrize("tag", ["", "/n"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("layout", ["{}", "{}|", "7|{}|新闻"])
def test_sentences_from_a_spreadsheet(tmp_path, tag, delimiter, quoting, layout):
    sentences = [["他", "来", "了"], ["好", ",", "下雨", ";"], ['"', "天晴", '"']]
    rows = ["第一批分词语料", "", "text", *(" ".join(word + tag for word in each) for each in sentences), ""]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter, quoting=quoting).writerows(
        (layout if " " in row else re.sub(r"\w", "", layout)).format(row).split("|") for row in rows
    )
    assert read(tmp_path, table.getvalue(), "words") == [[(word, "") for word in each] for each in sentences]


@pytest.mark.parametrize(
    "line",
    [
        '" 你好 "',
        "今天 , 天气 好",
        "他 有 1,000 元 存款",
        "他\t来\t了",
        "增长 3.5% , 达到 1.2万 台",
        "他 用 Wi-Fi 上网 ( 很 慢 )",
        "[ 哈哈 ] 真 好 😀",
    ],
)
def test_punctuation_that_is_a_word_is_not_a_spreadsheets(tmp_path, line):
    assert read(tmp_path, f"{line}\n" * 3, "words") == [[(word, "") for word in line.split()]] * 3


@pytest.mark.parametrize(
    "line",
    [
        "<s id=1> 他 在 <LOC>北京</LOC> </s>",
        "他 在 北 京 工 作\tO O B-LOC I-LOC O O",
        "他_PN 在_P 北京_NR",
        "北京 1024 ns",
        "北京\t12",
        "1, 他 去 了 苏州",
        "今天天气很好，我们出去玩。 明天再说",
        "{{person_name:林晓舟}} 在 北京",
        "['他', '在', '北京']",
        "| 他 | 北京 |",
        "他 / 在 / 北京",
        "(IP (NP (PN 他)) (VP (VV 在) (NP (NR 北京))))",
        "__label__news 他 在 北京",
        "title: 他 在 北京",
        "京 B-LOC 备注",
        "他|PN 在|P 北京|NR",
        "他 在 [@北京#Location*] 工作",
        " ".join("他昨天从杭州飞到成都参加了一个会议"),
        "This is not Chinese at all , is it",
    ],
)
def test_other_kinds_of_file_are_not_taken_for_words(tmp_path, line):
    with pytest.raises(FileError, match="cannot tell the format"):
        read(tmp_path, f"{line}\n" * 5, "words")


@pytest.mark.parametrize("name", ["bio", "daily", "doccano", "conllu"])
def test_naming_words_does_not_make_another_format_words(tmp_path, name):
    with pytest.raises(FileError, match="not words"):
        read(tmp_path, SAMPLES[name][0], "words", format="words")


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
        (jsonl(label=[["0", "3", "X"]]), ":1: .*whole numbers"),
        (jsonl(label=["news"]), ":1: expected"),
        (jsonl(), ":1: expected one of the fields"),
        ('[\n {\n  "text": "a"\n }\n]', ":2: expected one of the fields"),
        (jsonl(label=[]) + '{"text": "a"\n' + jsonl(label=[]), ":2: expected one JSON object on each line"),
        ("[" + jsonl(label=[]), ":1: .*cut short"),
        ("-DOCSTART- -X- O\n林晓舟在京 -X- _ B-PER\n\n下雨 -X- _ O\n", ":2: .*use the JSON export"),
        (columns("B-PER I-PER LOC-B", "林舟京"), ":3: .*type first"),
        ('[{"data": {"text": "好"}, "annotations": []}]', ":1: no task has an annotation"),
        ('[{"data": {"text": "好"}, "annotations": [{"result": [{"type": "choices"}]}]}]', ":1: .*no spans"),
        ("今天下雨\n明天天晴\n", ": cannot tell the format.*--format"),
        ("北京 ns\n大学 n\n", ": cannot tell the format.*--format"),
        ("他/r 在/p\n他 在 京\n" * 3, ": cannot tell the format: it looks like word-pos or words"),
        ("B-LOC\t京\nO\t在\n", ": cannot tell the format: .*its tag in the last column"),
        ("下雨\tbe\t备注\n", ": cannot tell the format: .*its tag in the last column"),
        ("\n\n", " holds no sentences"),
    ],
)
def test_errors_give_file_and_line(tmp_path, content, cause):
    with pytest.raises(FileError, match=rf"data\.txt{cause}"):
        read(tmp_path, content)


def test_a_named_format_is_obeyed(tmp_path):
    assert read(tmp_path, "维生素 B\n", "words", format="words") == [[("维生素", ""), ("B", "")]]
