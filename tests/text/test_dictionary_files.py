import pytest

from zhtag import Entry, FileError
from zhtag.text.dictionary_files import read_entries

CLEAN = [Entry("云杉", "nz"), Entry("数据湖"), Entry("Maple Grid", "nz", "PRODUCT")]


def read(tmp_path, content, name="words.txt", encoding="utf-8"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_entries(tmp_path / name, encoding))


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
    ],
)
def test_lines(tmp_path, line, entry):
    assert read(tmp_path, line) == [entry]


def test_jiebas_frequency_zero_is_no_word(tmp_path):
    assert read(tmp_path, "中将 0\n") == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "云杉 3 nz\n数据湖\nMaple Grid\tnz\tPRODUCT\n"),
        ("a.txt", "\ufeff云杉 3 nz\r\n\r\n\r\n数据湖 \r\nMaple Grid\tnz\tPRODUCT"),
        ("a.tsv", 'Text\tPOS\tLabel\r云杉\tnz\t\r\t\t\r数据湖\t\t\r"Maple Grid"\tnz\tPRODUCT\t\r'),
        ("a.csv", "词;词性;标签\n云杉;nz;\n数据湖;;\nMaple Grid;nz;PRODUCT\n"),
        ("a.csv", '\ufefftext,pos,label\r\n云杉,nz,\r\n,,\r\n"数据湖",,\r\nMaple Grid, nz, PRODUCT\r\n'),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    assert read(tmp_path, content, name) == CLEAN


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-16", "utf-16-le"])
def test_another_encoding_needs_its_option(tmp_path, encoding):
    content = "北京 3 nz\n".encode(encoding)
    assert read(tmp_path, content, encoding=encoding) == [Entry("北京", "nz")]
    with pytest.raises(FileError, match=r"words\.txt:1: .*--encoding"):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "line", ["\tnz", "长" * 101, "云杉\t数据湖", "text\tlabel", "云杉\tnz\tORG\tmore", "\u200b"]
)
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(FileError, match=r"words\.txt:2: "):
        read(tmp_path, f"好\n{line}\n")
