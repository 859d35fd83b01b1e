from itertools import pairwise

import numpy as np
import opencc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhtag import InputError
from zhtag.model.folder import open_folder
from zhtag.text.characters import UNCOMMON, clustering, common_shapes, shapes
from zhtag.text.document import BLANK, UNK, Reader, encode
from zhtag.text.edges import JOIN, WORD_CUT
from zhtag.text.windows import windows

IDS = open_folder().character_ids


def atoms(text):
    document = encode([text], IDS)
    cuts = (document.edges != JOIN).nonzero()[0]
    return [text[document.starts[a] : document.ends[b - 1]] for a, b in pairwise(cuts)]


ADDRESSES = [
    "https://docs.example.com/a_b?id=7&lang=zh#top",
    "HTTP://[::1]:8000/x",
    "https://example.org/wiki/Go_(game)",
    "ｈｔｔｐｓ：／／ｅｘａｍｐｌｅ．ｃｏｍ／ａ？ｂ＝１",
    "www.example.test/a",
    "shop.example.com.cn/item?id=1",
    "192.0.2.15:8080/health",
    "o'neil+tag@mail.example.org",
    "mailto:help@example.org",
    "ｈｅｌｐ＠ｅｘａｍｐｌｅ．ｏｒｇ",
]
OTHERS = [
    "QX350",
    "don't",
    "don’t",
    "İZMİR",
    "Москва",
    "한빛",
    "co\u00adoperate",
    "1,280.50",
    "１，２８０．５",
    "12:30:05",
]
OTHERS += [
    "2031-04-09T08:00",
    "2031/4/9",
    "1.5e-3",
    "🇨🇳",
    "👨‍👩‍👧",
    "e\u0301",
    "\u1112\u1161\u11ab",
    "葛\U000e0100",
]


@pytest.mark.parametrize("atom", ADDRESSES + OTHERS)
@pytest.mark.parametrize(
    ("before", "after"), [("见", "吧"), ("(", ")"), ("，", "."), ("：", "？"), ("“", "，")]
)
def test_atoms_are_whole_and_take_nothing_from_around_them(atom, before, after):
    assert atoms(before + atom + after) == [before, atom, after]


@pytest.mark.parametrize("address", ADDRESSES)
def test_an_address_is_a_word_of_its_own(address):
    assert encode([f"见{address}吧"], IDS).edges[[1, -2]].tolist() == [WORD_CUT, WORD_CUT]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("100，200", ["100", "，", "200"]),
        ("1,2", ["1", ",", "2"]),
        ("1.Go", ["1", ".", "Go"]),
        ("7 2.5", ["7", "2.5"]),
        ("🇨🇳🇯🇵🇫", ["🇨🇳", "🇯🇵", "🇫"]),
        ("a \u0301b", ["a", "\u0301", "b"]),
        ("\n🏽", ["🏽"]),
        ("ありがと", list("ありがと")),
    ],
)
def test_what_is_not_one_atom(text, expected):
    assert atoms(text) == expected


def test_width_case_and_script_never_change_a_token():
    han = [chr(code) for code in range(0x4E00, 0xA000)]
    simplified = opencc.OpenCC("t2s").convert("\n".join(han)).split("\n")
    letters = [
        chr(code) for code in range(0x41, 0x2000) if chr(code).isalpha() and len(chr(code).upper()) == 1
    ]
    pairs = [*zip(han, simplified, strict=True), *((each, each.upper()) for each in letters)]
    pairs += [(chr(code), chr(code + 0xFEE0)) for code in range(0x21, 0x7F)]
    assert [pair for pair in pairs if IDS[ord(pair[0])] != IDS[ord(pair[1])]] == []


def test_whitespace_collapses_and_special_tokens_are_plain_text():
    assert encode([" 甲 \u200b\t乙 "], IDS).tokens.tolist() == [IDS[ord("甲")], BLANK, IDS[ord("乙")], BLANK]
    assert encode(["[SEP]"], IDS).tokens[:-1].min() > BLANK
    assert encode(["𰻞"], IDS).tokens[0] == UNK


def test_a_lone_surrogate_is_named():
    with pytest.raises(InputError, match="U\\+D83D"):
        encode(["被截断\ud83d了"], IDS)


@given(st.lists(st.text("甲乙丙丁戊己。” a\n", max_size=150), max_size=3), st.integers(8, 40))
def test_windows_keep_each_unit_once(texts, size):
    document = encode(texts, IDS)
    counts = np.zeros(len(document.tokens), int)
    for length, start, end, keep_start, keep_end in windows(document, size):
        assert start <= keep_start < keep_end <= end
        assert length <= size
        counts[keep_start:keep_end] += 1
    assert (counts[document.slots] == 1).all()


def test_long_text_is_cut_after_sentences_and_a_long_sentence_overlaps():
    cut = windows(encode(["“甲乙丙丁。”" * 5], IDS), 18)
    assert cut[:, 1:3].tolist() == [[0, 14], [14, 28], [28, 35]]
    (_, _, end, _, keep_end), (_, start, _, keep_start, _) = windows(encode(["甲" * 200], IDS), 128)
    assert keep_end == keep_start == end - 15 == start + 15


def test_a_stretch_is_read_with_some_of_its_own_line_around_it():
    document = encode(["甲" * 3, "乙" * 30], IDS)
    (window,) = windows(document, 128, (np.array([5]), np.array([10]))).tolist()
    assert window == [15, 4, 17, 6, 11]


def test_the_common_characters_are_as_unicode_has_them():
    common = common_shapes() != UNCOMMON
    assert np.array_equal(common_shapes()[common], shapes()[common])
    assert not clustering()[common].any() and UNCOMMON not in shapes()


@given(st.text("他在，。“…·.．•⼈-a1Ａ \n\r\u0301\u200bé😀", max_size=12))
def test_a_text_reads_the_same_before_and_after_an_uncommon_one(text):
    seasoned = Reader(IDS)
    seasoned.read(["é"])
    one, other = Reader(IDS).read([text]), seasoned.read([text])
    for name in ("spelt", "starts", "ends", "shapes", "edges", "tokens"):
        assert np.array_equal(getattr(one, name), getattr(other, name))
