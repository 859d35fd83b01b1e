import gzip

import pytest

from zhtag import Entry, FileError, NotAWord, Split
from zhtag.rules.dictionary_files import read_entries, read_rules
from zhtag.text.files import MAX_LINE

SNAPSHOT = (
    "yun shan \t云杉\tc=3 d=0.44 t=693\nshan chu \t删除\tc=-1 d=0 t=5\nshu ju hu \t数据湖\tc=0 d=1e-05 t=9\n"
)
CLEAN = [Entry("云杉", "nz"), Entry("数据湖"), Entry("Maple Grid", "nz", "PRODUCT")]


def read(tmp_path, content, name="words.txt", encoding="utf-8"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_rules(tmp_path / name, encoding)


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("云杉", Entry("云杉")),
        ("云杉 5", Entry("云杉")),
        ("云杉 nz", Entry("云杉", "nz")),
        (" 云杉\u30005  Ng ", Entry("云杉", "Ng")),
        ("C# 3 nz", Entry("C#", "nz")),
        ("Edu Trust认证 2000", Entry("Edu Trust认证")),
        ("big data", Entry("big data")),
        ("Maple Grid nz", Entry("Maple Grid", "nz")),
        ("云杉 \t 120", Entry("云杉")),
        ("iPhone 15\t", Entry("iPhone 15")),
        ("云杉\t\tORG", Entry("云杉", None, "ORG")),
        ("云杉\t5\tnt\t公司", Entry("云杉", "nt", "公司")),
        ("云杉\t\tnt\tORG", Entry("云杉", "nt", "ORG")),
        ("云杉\t1,024\tnz", Entry("云杉", "nz")),
        ("云杉\t1.2E+05", Entry("云杉")),
        ("中将 0", NotAWord("中将")),
        ("中将\t0.0\tn", NotAWord("中将")),
        # HanLP
        ("云杉 nz 1024", Entry("云杉", "nz")),
        ("云杉 n 3 vn 12 Ng 1", Entry("云杉", "vn")),
        ("云杉 ORG 1", Entry("云杉", "ORG")),
        ("云杉 Mate 60", Entry("云杉 Mate")),
        ("云杉 nz 0", Entry("云杉", "nz")),
        ("云杉\tnz\t7", Entry("云杉", "nz")),
        ("云杉\tnz\t7\tn\t2", Entry("云杉", "nz")),
        ("云杉\tnz 7 n 2", Entry("云杉", "nz")),
        ("Maple Grid ntc 7", Entry("Maple Grid", "ntc")),
        ("hip hop 5", Entry("hip hop")),
        # LAC
        ("云杉/n", Entry("云杉", "n")),
        ("云杉/SEASON", Entry("云杉", None, "SEASON")),
        ("稳压阀/PART", Entry("稳压阀", None, "PART")),
        ("Maple Grid/PRODUCT", Entry("Maple Grid", None, "PRODUCT")),
        ("花/n 开/v", Split((Entry("花", "n"), Entry("开", "v")))),
        ("春天/TIME 的 花", Split((Entry("春天", None, "TIME"), Entry("的"), Entry("花")))),
        ("TCP/IP", Entry("TCP/IP")),
        ("km/h", Entry("km/h")),
        ("车载CD/DVD", Entry("车载CD/DVD")),
        ("K-9/B型 3 nz", Entry("K-9/B型", "nz")),
        ("和/或", Entry("和/或")),
        # Commas
        ("云杉,nz", Entry("云杉", "nz")),
        ("云杉，5，nz", Entry("云杉", "nz")),
        ("云杉,,ORG", Entry("云杉", None, "ORG")),
        ("云杉,", Entry("云杉")),
        ('"Maple, Grid",nz', Entry("Maple, Grid", "nz")),
        ('"Maple, Grid" ,nz', Entry("Maple, Grid", "nz")),
        ('"Maple, Grid";nz', Entry("Maple, Grid", "nz")),
        ("Hello,world", Entry("Hello,world")),
        ("1,000", Entry("1,000")),
        ("不到长城,非好汉", Entry("不到长城,非好汉")),
        ("名称,n", Entry("名称", "n")),
    ],
)
def test_lines(tmp_path, line, entry):
    assert read(tmp_path, line) == [entry]


def test_read_entries_gives_only_whole_words(tmp_path):
    assert len(read(tmp_path, "中将 0\n花/n 开/v\n云杉\n")) == 3
    assert list(read_entries(tmp_path / "words.txt", "utf-8")) == [Entry("云杉")]


def test_where_most_rows_have_a_slash_any_tag_is_one(tmp_path):
    assert read(tmp_path, "苹果/水果\n青禾/Brand\nQX350/ID\n") == [
        Entry("苹果", None, "水果"),
        Entry("青禾", None, "Brand"),
        Entry("QX350", None, "ID"),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.dict.yaml", "# Rime\n---\nname: a\t# b\n...\n\n云杉\tyun shan\t0\n# 注释\n数据湖\n"),
        ("a.dict.yaml", "---\ncolumns:\n  - code\n  - text\n...\nys\t云杉\nsjh\t数据湖\n"),
        ("a.txt", "---\nname: a\n...\n云杉\tyun shan\n数据湖\n"),
        ("custom_phrase.txt", "# Rime table\n#@/db_type\ttabledb\n云杉\tys\t1\n数据湖\tsjh\n"),
        ("luna.userdb.txt", f"# Rime user dictionary\n#@/db_type\tuserdb\n{SNAPSHOT}"),
        ("renamed.txt", SNAPSHOT),
        (
            "a.userdb.txt",
            "# Rime user dictionary export\n#@/db_type\tuserdb\n云杉\tyun shan\t3\n数据湖\tsjh\t1\n",
        ),
    ],
)
def test_of_a_rime_table_only_the_text_counts(tmp_path, name, content):
    assert read(tmp_path, content, name) == [Entry("云杉"), Entry("数据湖")]


@pytest.mark.parametrize(
    "content", ["- 云杉\n- 数据湖\n", "---\nname: [\n...\n云杉\n", "---\ncolumns: [code]\n...\n"]
)
def test_other_yaml_is_refused(tmp_path, content):
    with pytest.raises(FileError, match=r"a\.yaml.*YAML"):
        read(tmp_path, content, "a.yaml")


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("a.txt", "云杉,产品\n青禾,公司\n", "a.txt:1: commas"),
        ("a.txt", "\n云杉，产品\n青禾，公司\n", "a.txt:2: commas"),
        ("a.txt", "云杉、青禾、数据湖\n", "a.txt:1: commas"),
        ("a.txt", "云杉|5|nz\n青禾|3|nz\n", "a.txt:1: bars"),
        ("a.txt", "云杉 产品\n青禾 产品\n", "a.txt:1: spaces"),
        ("a.txt", "云杉 PRODUCT 5\n青禾 PRODUCT 2\n", "a.txt:1: spaces"),
        ("a.csv", "名称,负责人\n云杉,林晓舟\n", "a.csv:1: the columns with these numbers are not read: 2"),
        ("a.csv", "云杉词表\n词条,类别\n青禾,公司\n", "a.csv:1: this line is above the headings"),
        ("a.dict.yaml", "---\nimport_tables: [b]\n...\n云杉\n", "import_tables"),
    ],
)
def test_what_is_left_unread_is_said(tmp_path, caplog, name, content, warning):
    assert read(tmp_path, content, name)[0].text.startswith("云杉")
    assert warning in caplog.text
    assert "云杉" not in caplog.text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "云杉 3 nz\n数据湖\nMaple Grid\tnz\tPRODUCT\n"),
        ("a.txt", "\ufeff云杉 3 nz\r\n\r\n\r\n数据湖 \r\nMaple Grid\tnz\tPRODUCT"),
        ("a.tsv", 'Text\tPOS\tLabel\r云杉\tnz\t\r\t\t\r数据湖\t\t\r"Maple Grid"\tnz\tPRODUCT\t\r'),
        ("a.csv", "sep=;\n词;词性;标签\n云杉;nz;\n数据湖;;\nMaple Grid;nz;PRODUCT\n"),
        ("a.csv", '\ufefftext,pos,label\r\n云杉,nz,\r\n,,\r\n"数据湖",,\r\nMaple Grid, nz, PRODUCT\r\n'),
        ("a.csv", "序号,類別,词条（必填）,词性\n1,,云杉,nz\n2,,数据湖,\n3,PRODUCT,Maple Grid,nz\n"),
        ("a.txt", "产品名称,词性,类型\n云杉,nz,\n数据湖\nMaple Grid,nz,PRODUCT\n"),
        ("a.csv", "text,pos\n云杉,5,nz\n数据湖\nMaple Grid,nz,PRODUCT\n"),
        ("a.txt", "名称 词性 类别\n云杉 nz\n数据湖\nMaple Grid nz PRODUCT\n"),
        (
            "a.csv",
            '名称,词性,类别,备注\n云杉,nz,,"一行\n\n又""一""行\n末行"\n数据湖\nMaple Grid,nz,PRODUCT\n',
        ),
        ("a.txt", "词语 词频 词性\n云杉 3 nz\n数据湖\nMaple Grid\tnz\tPRODUCT\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    assert read(tmp_path, content, name) == CLEAN


def test_phrases_and_splits_get_no_warning(tmp_path, caplog):
    assert len(read(tmp_path, "春天 的 花\n落 阳\nAcme Inc\nMaple Inc\n不到长城,非好汉\n")) == 5
    assert not caplog.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.json", '{\n"云杉": "ORG"\n}', "JSON"), ("a.xlsx", b"PK\x03\x04\xa1", "not a text file")],
)
def test_other_kinds_of_file_are_refused(tmp_path, name, content, cause):
    with pytest.raises(FileError, match=f"{name}:1: {cause}"):
        read(tmp_path, content, name)


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-16", "utf-16-le"])
def test_another_encoding_needs_its_option(tmp_path, encoding):
    content = "北京 3 nz\n".encode(encoding)
    assert read(tmp_path, content, encoding=encoding) == [Entry("北京", "nz")]
    with pytest.raises(FileError, match=r"words\.txt:1: .*--encoding"):
        read(tmp_path, content)


@pytest.mark.parametrize("line", ["\tnz", "长" * 101, "云杉\t数据湖", "云杉\tnz\tORG\tmore", "\u200b"])
def test_a_bad_row_is_named_and_skipped_unless_as_many_are_good(tmp_path, caplog, line):
    assert read(tmp_path, f"好\n{line}\n\n坏\n") == [Entry("好"), Entry("坏")]
    assert "words.txt:2: " in caplog.text
    assert "云杉" not in caplog.text and "数据湖" not in caplog.text
    with pytest.raises(FileError, match=r"words\.txt:2: "):
        read(tmp_path, f"好\n{line}\n")


def test_many_bad_rows_are_counted(tmp_path, caplog):
    assert len(read(tmp_path, "好\n坏\n\tnz\n" * 100)) == 200
    assert len(caplog.messages) == 11
    assert "90 more" in caplog.messages[-1]


def test_an_endless_line_is_refused_by_its_number(tmp_path):
    content = gzip.compress("好\n".encode()) + gzip.compress(b"a" * MAX_LINE, 1) * 100
    with pytest.raises(FileError, match=r"words\.txt\.gz:2: the line has over 16,777,216"):
        read(tmp_path, content, "words.txt.gz")


@pytest.mark.parametrize("piece", ["云", "云/", "a ", "云 1 ", '",', "1,", "("])
def test_a_long_row_is_only_a_bad_row(tmp_path, piece):
    assert read(tmp_path, f"{piece * 50_000}/.长{'长' * 100}\n好\n坏\n") == [Entry("好"), Entry("坏")]
