"""Pseudonyms, their mapping, and putting the originals back."""

import doctest
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhtag import Entry, FileError, InputError, Redactor
from zhtag.tasks.redaction.files import read_hide, read_mapping

PHONE = "13800138000"
PIECES = [
    *"林晓舟在𠮷，a1 \n\u200b\u0301[]_\\%",
    *(PHONE, "138 0013 8000", "王先生", "王女士", "赵某某", "趙某某", "a@b.cn", "A%40B.cn", "\\u738b", "\\n"),
    *(
        "[PER_1]",
        "[PER_2]",
        "【PER_1】",
        "[PHONE_1_2]",
        "[PER_",
        "[PER_999999999999]",
        "[PER_01]",
        "\x1b[31m",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(st.lists(TEXTS, min_size=1, max_size=3), TEXTS)
def test_restoring_gives_back_exactly(tiny, texts, later):
    options = {"mode": "pseudonym", "hide": [Entry("在", label="a [b]_1")]}
    results = tiny.redact(texts, **options)
    mapping = results[0].mapping
    assert [each.text for each in tiny.restore([each.text for each in results], mapping=mapping)] == texts
    assert not any(stand_in in text for stand_in in mapping for text in texts)

    result = tiny.redact(later, mapping=mapping, **options)
    assert result.mapping.items() >= mapping.items()
    assert tiny.restore(result.text, mapping=result.mapping).text == later


@given(st.lists(TEXTS, max_size=5))
def test_a_streams_last_mapping_restores_all_of_it(tiny, texts):
    redactor = Redactor("pseudonym")
    redacted = [tiny.redact(text, mode=redactor).text for text in texts]
    assert [each.text for each in tiny.restore(redacted, mapping=redactor.mapping)] == texts


def test_spellings_of_a_value_share_its_number(tiny):
    texts = [
        PHONE,
        "13900139000",
        "+86 138-0013-8000",
        "幺三八零零一三八零零零",
        PHONE,
        "a.b@b.cn",
        "A.B@b.cn",
        "ab@b.cn",
    ]
    stand_ins = [each.text[1:-1] for each in tiny.redact(texts, schema="pii", mode="pseudonym")]
    assert stand_ins == [
        "PHONE_1",
        "PHONE_2",
        "PHONE_1_2",
        "PHONE_1_3",
        "PHONE_1",
        "EMAIL_1",
        "EMAIL_1_2",
        "EMAIL_2",
    ]


def test_a_mapping_goes_on_with_its_stand_ins(tiny):
    first = tiny.redact("王先生和王女士，电话62345678", schema="pii", mode="pseudonym")
    assert first.mapping == {"[PER_1]": "王先生", "[PER_2]": "王女士", "[PHONE_1]": "62345678"}
    second = tiny.redact("王女士说62345678是李先生的", schema="pii", mode="pseudonym", mapping=first.mapping)
    assert second.text == "[PER_2]说[PHONE_1]是[PER_3]的"
    assert len(first.mapping) == 3
    assert tiny.redact(PHONE, schema="pii").mapping is None


def test_restoring_reads_chinese_brackets_and_leaves_the_unknown(tiny):
    mapping = {"[PER_1]": "[PER_2]", "[PER_2]": r"\1"}
    assert tiny.restore("【PER_1】[PER_2][PER_12]", mapping=mapping).text == r"[PER_2]\1[PER_12]"


def test_restoring_needs_a_mapping_and_bounds_its_result(tiny):
    with pytest.raises(InputError, match="needs the mapping"):
        tiny.restore("[PER_1]")
    with pytest.raises(InputError, match="limit is 2,000,000"):
        tiny.restore("[PER_1]" * 1000, mapping={"[PER_1]": "王" * 10_000})


def test_over_http_a_lists_mapping_stands_once(server):
    texts = [f"电话{PHONE}", f"打{PHONE}"]
    reply = server.ask(
        "/redact", texts=texts, mode="pseudonym", hide=[{"text": "打", "label": "V"}], keep=["电话"]
    )
    assert reply["mapping"] == {"[PHONE_1]": PHONE, "[V_1]": "打"}
    assert all(each.keys() == {"text", "entities"} for each in reply["results"])
    restored = server.ask(
        "/restore", texts=[each["text"] for each in reply["results"]], mapping=reply["mapping"]
    )
    assert restored == {"results": [{"text": text} for text in texts]}


def test_a_mapping_file_is_json(tmp_path):
    path = tmp_path / "mapping.json"
    path.write_text("王小明", "utf-8")
    with pytest.raises(FileError, match=r"mapping\.json: not the JSON"):
        read_mapping(path)
    path.write_text('{"[PER_1]": "王小明"}', "utf-8-sig")
    assert read_mapping(path) == {"[PER_1]": "王小明"}


def test_a_list_has_a_string_on_each_line(tmp_path):
    path = tmp_path / "hide.txt"
    path.write_text("\ufeff王小明\r\n\r\nLI XIAOMING\r\n青禾\t公司\r\n星澜 ORG\r\nLi, Amy", "utf-8")
    entries = [(entry.text, entry.label) for entry in read_hide([path])]
    assert entries == [
        ("王小明", None),
        ("LI XIAOMING", None),
        ("青禾", "公司"),
        ("星澜", "ORG"),
        ("Li, Amy", None),
    ]
    for row in (f"王小明,{PHONE}", f"王小明\t{PHONE}", f"王小明 {PHONE}"):
        path.write_text(f"李四\n{row}", "utf-8")
        with pytest.raises(FileError, match=r"hide\.txt:2: several cells") as error:
            read_hide([path])
        assert PHONE not in str(error.value)


def test_the_documented_examples_run():
    page = Path(__file__).parents[2] / "docs/redaction.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried and not failed
