"""The same small programs give the same results on jieba and on zhtag.jieba."""

import io
import pickle
import warnings
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import zhtag.jieba
from guides import run_guide
from zhtag import Dictionary, Entry, FileError, InputError, NotAWord, Split
from zhtag.jieba import user_words

NEWS = "电池的成本很高，因为电池的材料很贵。企业研究电池，也研究材料。"


def real_jieba():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pytest.importorskip("jieba.analyse")
        return pytest.importorskip("jieba")


def fresh(module):
    """A tokenizer whose words no other test sees."""
    tokenizer = module.Tokenizer()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ResourceWarning)
        if module is not zhtag.jieba:  # Loading its dictionary takes seconds.
            module.initialize()
            tokenizer.FREQ, tokenizer.total, tokenizer.initialized = (
                dict(module.dt.FREQ),
                module.dt.total,
                True,
            )
    return tokenizer


@pytest.fixture(params=["jieba", "zhtag"])
def jieba(request):
    return zhtag.jieba if request.param == "zhtag" else real_jieba()


def test_cutting(jieba):
    assert "/".join(jieba.cut("我们喜欢北京", HMM=False)) == "我们/喜欢/北京"
    assert next(jieba.cut("我们喜欢北京".encode())) == "我们"
    assert jieba.lcut("李小明来了") == ["李小明", "来", "了"]
    assert jieba.lcut(" hello  世界\r\n“好！”……\t") == [" ", "hello", " ", " ", "世界", "\r\n", *"“好！”……\t"]
    assert jieba.lcut("") == []
    assert "Mate60" in jieba.lcut("华为Mate60也是好手机")
    assert list(jieba.tokenize("我们 喜欢")) == [("我们", 0, 2), (" ", 2, 3), ("喜欢", 3, 5)]


def test_search_and_full_modes(jieba):
    assert jieba.lcut_for_search("在 图书馆") == [
        "在",
        " ",
        "图书",
        *jieba.lcut_for_search("图书馆")[1:-1],
        "图书馆",
    ]
    assert {("图书", 1, 3), ("图书馆", 1, 4)} <= set(jieba.tokenize("在图书馆", mode="search"))
    full = jieba.lcut("我来到北京清华大学", cut_all=True)
    assert [word for word in full if word in ("我", "清华", "清华大学", "华大", "大学", "清")] == [
        *("我", "清华", "清华大学", "华大", "大学")
    ]


def test_user_words(jieba):
    tokenizer, text = fresh(jieba), "我们买了星澜稳压阀"
    assert "星澜稳压阀" not in tokenizer.lcut(text)
    tokenizer.add_word("星澜稳压阀")
    tokenizer.suggest_freq("买了", tune=True)
    tokenizer.suggest_freq(("我", "们"), True)
    assert tokenizer.lcut(text, HMM=False) == ["我", "们", "买了", "星澜稳压阀"]
    assert "星澜稳压阀" not in jieba.lcut(text)
    tokenizer.del_word("星澜稳压阀")
    assert "星澜稳压阀" not in tokenizer.lcut(text, HMM=False)
    tokenizer.add_word("星澜稳压阀", tokenizer.suggest_freq("星澜稳压阀"))
    assert "星澜稳压阀" in tokenizer.lcut(text)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # jieba leaves the file open.
def test_user_files(jieba, tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("星澜稳压阀 3 nz\r\n\r\n青禾云仓\r\nQX350 nz\r\n", "utf-8-sig")
    tokenizer = fresh(jieba)
    tokenizer.load_userdict(str(path))
    tokenizer.load_userdict(io.StringIO("买了 99999\n"))
    tagged = dict(jieba.posseg.POSTokenizer(tokenizer).cut("青禾云仓买了星澜稳压阀，QX350"))
    assert list(tagged) == ["青禾云仓", "买了", "星澜稳压阀", "，", "QX350"]
    assert tagged["星澜稳压阀"] == tagged["QX350"] == "nz"
    with pytest.raises(FileNotFoundError):
        tokenizer.load_userdict(str(tmp_path / "missing.txt"))


def test_parts_of_speech(jieba):
    pairs = jieba.posseg.lcut("我喜欢北京的 hello，12")
    assert [flag for _, flag in pairs] == ["r", "v", "ns", "uj", "x", "eng", "x", "m"]
    first = pairs[0]
    assert (first.word, first.flag, str(first), repr(first)) == ("我", "r", "我/r", "pair('我', 'r')")
    assert jieba.posseg.pair("我", "r") in set(pairs) and min(pairs).word == " "


def test_keywords(jieba, tmp_path):
    analyse = jieba.analyse
    assert analyse.extract_tags(NEWS, topK=2) == ["电池", "材料"]
    [(word, score)] = analyse.extract_tags(NEWS, 1, withWeight=True, allowPOS=("n",), withFlag=True)
    assert tuple(word) == ("电池", "n") and score > 0
    assert analyse.extract_tags(NEWS, topK=None, allowPOS=["c"]) == ["因为"]
    assert analyse.textrank(NEWS, topK=1, withWeight=True) == [("电池", 1.0)]
    assert analyse.extract_tags("") == analyse.textrank("") == analyse.textrank("电池") == []


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # jieba leaves the files open.
def test_own_stop_words_and_weights(jieba, tmp_path):
    (stops := tmp_path / "stops.txt").write_text("电池\n", "utf-8")
    (weights := tmp_path / "idf.txt").write_text("成本 90\n材料 2\n研究 1\n", "utf-8")
    tfidf, textrank = jieba.analyse.TFIDF(str(weights)), jieba.analyse.TextRank()
    tfidf.set_stop_words(str(stops))
    textrank.set_stop_words(str(stops))
    assert tfidf.extract_tags(NEWS, 2) == ["成本", "材料"]
    assert "材料" in textrank.textrank(NEWS) and "电池" not in textrank.textrank(NEWS)


def test_the_guide(monkeypatch):
    tokenizer = zhtag.jieba.Tokenizer()
    for name in ("_words", "user_word_tag_tab"):
        monkeypatch.setattr(zhtag.jieba.dt, name, getattr(tokenizer, name))
    names = run_guide("migrating.md", "Running a jieba program")
    assert (names["words"], names["flags"]) == (["林晓舟", "买", "了", "星澜稳压阀"], ["nr", "v", "ul", "nz"])


@pytest.mark.parametrize(
    ("program", "name"),
    [
        (lambda jieba: jieba.get_FREQ("我"), "get_FREQ"),
        (lambda jieba: jieba.enable_paddle(), "enable_paddle"),
        (lambda jieba: jieba.dt.FREQ, "FREQ"),
        (lambda jieba: jieba.set_dictionary("dict.txt.big"), "set_dictionary"),
        (lambda jieba: jieba.Tokenizer("dict.txt.big"), "main dictionary"),
        (lambda jieba: jieba.analyse.ChineseAnalyzer(), "ChineseAnalyzer"),
        (lambda jieba: jieba.posseg.dt.tokenize("我"), "tokenize"),
    ],
)
def test_what_is_not_supported_is_named(program, name):
    with pytest.raises(NotImplementedError, match=name):
        program(zhtag.jieba)


def test_bad_input_names_its_cause(tmp_path):
    (path := tmp_path / "words.txt").write_bytes("a\n北京\n".encode("gbk"))
    with pytest.raises(InputError, match=r"words\.txt:2: 'utf-8'"):
        zhtag.jieba.Tokenizer().load_userdict(path)
    with pytest.raises(FileError, match=r"words\.txt:1"):
        zhtag.jieba.analyse.TFIDF(path)
    with pytest.raises(InputError, match="not float"):
        zhtag.jieba.lcut(float("nan"))
    with pytest.raises(InputError, match="default, search"):
        list(zhtag.jieba.tokenize("我", "full"))


def test_a_tokenizer_survives_pickling():
    tokenizer = zhtag.jieba.Tokenizer()
    tokenizer.add_word("我们喜欢")
    assert (
        tokenizer.lcut("我们喜欢") == pickle.loads(pickle.dumps(tokenizer.lcut))("我们喜欢") == ["我们喜欢"]
    )


@given(st.text("林晓舟在北京大学aZ09.，”…👍🏽 \r\n\u200b", max_size=40))
def test_tokens_give_back_the_text(tiny, text):
    tokenizer = zhtag.jieba.Tokenizer()
    tokenizer.tagger = tiny
    words = tokenizer.lcut(text)
    assert "".join(words) == text and all(words)
    assert [word for word, _ in zhtag.jieba.posseg.POSTokenizer(tokenizer).cut(text)] == words
    default, search = (list(tokenizer.tokenize(text, mode)) for mode in ("default", "search"))
    assert [word for word, _, _ in default] == words
    assert set(default) <= set(search) and all(word == text[start:end] for word, start, end in search)
    assert set("".join(tokenizer.lcut(text, cut_all=True))) == set(text)


WORDS = st.text("甲乙丙aＡ", min_size=1, max_size=3)
RULES = st.one_of(
    WORDS.map(Entry), WORDS.map(NotAWord), st.tuples(WORDS.map(Entry), WORDS.map(Entry)).map(Split)
)


@given(st.lists(RULES, max_size=12), st.text("甲乙丙A\n", max_size=20))
def test_a_texts_own_rules_cut_it_as_all_of_them_do(tiny, rules, text):
    words = user_words.UserWords()
    for rule in [*rules, *(Entry(f"丁{number}") for number in range(60))]:
        words.add(rule)
    own, _, whole = (words.dictionary_for(text) for _ in range(3))
    assert len(own or ()) <= len(rules) < len(whole)
    assert tiny.segment(text, dictionary=own) == tiny.segment(text, dictionary=whole)


def test_adding_words_between_cuts_compiles_each_only_a_few_times(monkeypatch):
    compiled = SimpleNamespace(rules=0)

    def counting(rules):
        compiled.rules += len(rules)
        return Dictionary(rules)

    monkeypatch.setattr(user_words, "Dictionary", counting)
    tokenizer = zhtag.jieba.Tokenizer()
    for number in range(600):
        word = f"词{chr(0x5000 + number)}语"
        tokenizer.add_word(word)
        assert tokenizer.lcut(word) == [word]
    for _ in range(100):
        tokenizer.lcut(word)
    assert compiled.rules < 3 * 600
