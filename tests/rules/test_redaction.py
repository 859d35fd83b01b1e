"""What a redaction replaces, and what it writes."""

import cProfile
import json
import pickle
import pstats
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from promises import check_entities
from zhtag import Entry, InputError, Redactor, Split
from zhtag.rules.eponyms import is_eponym
from zhtag.tasks.entities.decoding import head_entities
from zhtag.tasks.reading import Reading
from zhtag.tasks.redaction.guesses import guesses
from zhtag.tasks.redaction.task import Redact

PHONE = "13800138000"
ADDRESS = "浙江省杭州市西湖区示例路88号"
PIECES = [*"林晓舟在𠮷，a1 \n\u200b\u0301", PHONE, ADDRESS, "3月5日", "3.5万元", "赵某某", "a@b.cn"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.fixture
def by_rules(tiny):
    def redact(text, **options):
        result = tiny.redact(text, schema="pii", **options)
        return result.text if isinstance(text, str) else [each.text for each in result]

    return redact


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("label", " 😀[PER]\u200b的电话是[PHONE]，\r\n請找[PER]或[PER] "),
        ("mask", " 😀***\u200b的电话是*************，\r\n請找***或** "),
        ("pseudonym", " 😀[PER_1]\u200b的电话是[PHONE_1]，\r\n請找[PER_1_2]或[PER_2] "),
    ],
)
def test_only_the_spans_change(by_rules, mode, expected):
    text = " 😀林晓舟\u200b的电话是138 0013 8000，\r\n請找林曉舟或李四 "
    assert by_rules(text, hide=["林晓舟", "李四"], mode=mode) == expected


@given(st.lists(TEXTS, max_size=3))
def test_redaction_changes_only_its_spans_whatever_shares_the_batch(tiny, texts):
    results, wide_results = tiny.redact(texts, mode="mask"), tiny.redact(texts, mode="mask", offsets="utf16")
    for text, result, wide in zip(texts, results, wide_results, strict=True):
        check_entities(text, result.entities)
        hidden = {at for each in result.entities for at in range(each.start, each.end)}
        assert result.text == "".join("*" if at in hidden else each for at, each in enumerate(text))
        assert result.text == wide.text == tiny.redact(text, mode="mask").text
        for each in wide.entities:
            assert text.encode("utf-16-le")[2 * each.start : 2 * each.end].decode("utf-16-le") == each.text


def test_the_default_replaces_names_and_numbers(tagger):
    text = f"王小明的电话是{PHONE}，请联系王小明。他在北京"
    assert tagger.redact(text).text == "[PER]的电话是[PHONE]，请联系[PER]。他在北京"
    assert tagger.redact(text, labels=["LOC"]).text == text.replace("北京", "[LOC]")


def test_default_labels_follow_the_heads(tagger):
    result = tagger.redact(f"王小明的电话是{PHONE}，赵某某不知道", schema=["pii", "ner_fine"])
    assert result.text == "[name]的电话是[PHONE]，[name]不知道"


def test_the_people_that_a_head_nearly_found_are_added_at_a_low_score(tiny):
    rng = random.Random(0)
    texts = ["".join(rng.choices("林晓舟在到成都下雨天晴", k=30)) for _ in range(50)]
    job = tiny.infer(texts, Redact())
    reading = Reading(Redact(), tiny.model, job)
    best, guessed = head_entities(reading, "ner"), guesses(reading, "ner")
    assert guessed[: len(best)] == best
    assert {(span.label, span.score <= 0.5) for span in guessed[len(best) :]} == {("PER", True)}


def test_a_value_keeps_its_value(tiny):
    (money,) = tiny.redact("付了3.5万元", schema="values", labels="MONEY").entities
    assert (money.text, money.value) == ("3.5万元", "35000 CNY")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"schema": ["pii", "nope"]}, "ner, ner_fine, pii, values"),
        ({"schema": []}, "one or more"),
        ({"schema": 5}, "one or more"),
        ({"schema": "values"}, "nothing would be replaced.*MONEY"),
        ({"mode": "hide"}, "label, mask, pseudonym"),
        ({"labels": ["PHONES"]}, "'PHONES'.*PHONE, ID_CARD"),
        ({"labels": ["DATE"]}, "'DATE'"),
        ({"hide": "秘密"}, "hide is a list"),
        ({"hide": ["秘密", " \u200b"]}, "number 2 is empty"),
        ({"hide": ["秘密\n秘密"]}, "line break"),
        ({"keep": ["秘密" * 51]}, "longer than 100"),
        ({"keep": [5]}, "number 1"),
        ({"hide": ["秘密" * 50] * 20_001}, "2,000,000"),
        ({"mapping": {"[PER_1]": "秘密"}}, "needs the mode pseudonym"),
        ({"mode": "pseudonym", "mapping": {"秘密": "[PER_1]"}}, "key number 1"),
        ({"mode": "pseudonym", "mapping": {"[PER_1]": ["秘密"]}}, "value number 1"),
        ({"mode": "pseudonym", "mapping": {"[PER_1]": "\ud800"}}, "value number 1"),
        ({"patterns": ["[0-9]+"]}, "LABEL=REGEX"),
        ({"patterns": ["A=(?<=a)b"]}, "look-around"),
    ],
)
def test_a_refusal_says_why_and_quotes_no_data(tiny, options, message):
    with pytest.raises(InputError, match=message) as refusal:
        tiny.redact("北京", **options)
    assert "秘密" not in str(refusal.value)


WORDS = st.text("林晓舟在杭州市西湖区路8号", min_size=1, max_size=4)
ENTRIES = st.one_of(
    st.builds(Entry, WORDS, label=st.sampled_from([None, "PER", "客户", "LOC", "ADDRESS"])),
    st.builds(Split, st.tuples(st.builds(Entry, WORDS), st.builds(Entry, WORDS))),
)


@given(TEXTS, st.lists(ENTRIES, max_size=6), st.sampled_from(["auto", "force", "soft"]))
def test_a_dictionary_never_lessens_what_is_replaced(tiny, text, entries, mode):
    without = tiny.redact(text, mode="mask").text
    with_entries = tiny.redact(text, mode="mask", dictionary=entries, dictionary_mode=mode).text
    assert all(after == "*" for before, after in zip(without, with_entries, strict=True) if before == "*")


def test_an_entry_is_replaced_if_its_label_is(by_rules):
    options = {
        "dictionary": [Entry("星澜", label="PER"), Entry("杭州市", label="CITY")],
        "dictionary_mode": "force",
    }
    assert by_rules(f"星澜在杭州市，寄到{ADDRESS}", **options) == "[PER]在杭州市，寄到[ADDRESS]"
    assert by_rules("星澜在杭州市", labels="CITY", **options) == "星澜在[CITY]"


def test_hide_always_replaces_and_keep_always_shields(by_rules):
    hide = ["星", Entry("ＡＣＭＥ", label="ORG")]
    assert by_rules("星说Acme不错", hide=hide, labels="PHONE", min_score=1) == "[PER]说[ORG]不错"
    assert by_rules(f"热线400-800-8888，{PHONE}", keep=["400-800-8888", "138"]) == "热线400-800-8888，[PHONE]"
    assert by_rules(ADDRESS, keep=["杭州市"]) == "[ADDRESS]杭州市[ADDRESS]"
    assert by_rules("星澜阀和星澜", hide=["星澜"], keep=["星澜阀"]) == "星澜阀和[PER]"


def test_patterns_add_kinds(by_rules):
    patterns = [r"STAFF=(EMP|TMP)-\d{4}", r"BED=床位(?P<value>\d+)", "NONE=x*"]
    assert by_rules("EMP-1234和ＴＭＰ－５６７８在床位12", patterns=patterns) == "[STAFF]和[STAFF]在床位[BED]"


@pytest.mark.parametrize("before", [0, 995, 1000, 1995, 2999])
@pytest.mark.parametrize("length", [10, 5000])
def test_a_pattern_matches_wherever_its_windows_end(by_rules, before, length):
    text = "雨" * before + "K-" + "a." * length + "雨"
    assert by_rules(text, patterns=["KEY=K-[a.]+", "START=^a"]) == "雨" * before + "[KEY]雨"


def test_what_would_take_quadratic_time_ends(by_rules):
    assert by_rules("一" * 50_000) == "一" * 50_000
    assert by_rules("a" * 100_000 + "@b.com") == "[EMAIL]"
    assert by_rules("a" * 50_000, patterns=["A=(a+)+b"]) == "a" * 50_000
    assert by_rules("a" * 50_000, hide=["a"]) == "[PER]"


def test_a_number_found_by_its_cue_is_replaced_everywhere(by_rules):
    assert by_rules("电话62345678。62345678，不是623456789") == "电话[PHONE]。[PHONE]，不是623456789"


def test_a_found_name_is_not_looked_for_inside_words(by_rules):
    assert by_rules("Ann说ANN在Annex", patterns=["PER=^Ann"]) == "[PER]说[PER]在Annex"
    assert by_rules("王，在王府井", patterns=["PER=^王"]) == "[PER]，在王府井"


def test_min_score_holds_for_veiled_names_and_repeats(by_rules):
    text = "赵某某的电话62345678。62345678"
    assert by_rules(text, min_score=0.9) == text
    assert by_rules(text, min_score=0.7) == "[PER]的电话62345678。62345678"
    redactor = Redactor()
    assert by_rules(text, mode=redactor) == "[PER]的电话[PHONE]。[PHONE]"
    assert by_rules("62345678", mode=redactor, min_score=0.7) == "62345678"


def test_a_redactor_remembers_values_and_survives_pickling(by_rules):
    redactor = Redactor()
    numbers = [str(62345000 + count) for count in range(200)]
    for number in numbers:
        by_rules(f"电话{number}", mode=redactor)
    assert set(by_rules(numbers, mode=pickle.loads(pickle.dumps(redactor)))) == {"[PHONE]"}
    assert by_rules(["电话62345678", "62345678"]) == ["电话[PHONE]", "62345678"]


@pytest.mark.parametrize("batch", [2, 4, 6])
def test_a_value_goes_from_its_row_and_the_later_ones_whatever_the_batches(tiny, batch):
    cells = ["62345678", "", "62345678", "电话62345678", "", "62345678"]
    task = Redact(schema="pii", mode=Redactor(), row_size=2)
    results = [each.text for at in range(0, 6, batch) for each in tiny.run(cells[at : at + batch], task)]
    assert results == ["62345678", "", "[PHONE]", "电话[PHONE]", "", "[PHONE]"]


def test_calls_grow_in_step_with_a_stream(tiny):
    def calls(count):
        task = Redact(schema="pii", mode=Redactor("pseudonym"), row_size=1)
        with cProfile.Profile() as profile:
            tiny.run([f"电话{62340000 + number}" for number in range(count)], task)
        return pstats.Stats(profile).total_calls

    calls(1)
    assert calls(1600) <= 4.5 * calls(400)


@pytest.mark.parametrize(
    "name", ["赵某某", "趙某", "欧阳某某", "王某甲", "于某", "张**", "李××", "张*明", "刘XX"]
)
def test_veiled_names(by_rules, name):
    assert by_rules(f"客户{name}，已退款") == "客户[PER]，已退款"
    assert by_rules(f"客户{name}，已退款", labels="PHONE") == f"客户{name}，已退款"


@pytest.mark.parametrize(
    "text", ["在王某某家", "赵某某一直没还", "到李某家中", "从孙某处借款", "周某名下的车"]
)
def test_a_veiled_name_before_what_may_be_a_measure_word(by_rules, text):
    assert by_rules(text) == re.sub(".某+", "[PER]", text)


def test_a_title_stays(by_rules):
    assert by_rules("请转告王先生和欧阳女士") == "请转告[PER]先生和[PER]女士"
    assert by_rules("快去找高先生") == "快去找[PER]先生"


@pytest.mark.parametrize(
    "text",
    "对于某些人 任何某个 江苏某公司 吉林某大厂 出席某盛典 **中文** 提高某指标 姑苏某家店 长沙某某公司".split(),  # noqa: SIM905
)
def test_what_is_no_veiled_name(by_rules, text):
    assert by_rules(text) == text


def test_a_value_inside_another_keeps_its_label_and_score(by_rules):
    text = f"微信号w_{PHONE}"
    assert by_rules(text) == "微信号[ACCOUNT]"
    assert by_rules(text, labels="PHONE") == by_rules(text, min_score=0.9) == "微信号w_[PHONE]"


def test_titles_and_familiar_names(by_rules):
    assert by_rules("王总说李医生和老张明天来") == "[PER]总说[PER]医生和[PER]明天来"
    harmless = "主任医生说，金总额不对，周总结写完了，小程序和小孙子"
    assert by_rules(harmless) == harmless


def test_a_post_or_a_relative_is_no_name(by_rules):
    assert by_rules("主管医生、客房经理和管医生") == "主管医生、客房经理和[PER]医生"
    assert by_rules(f"联系人：张小明（妹妹）{PHONE}") == "联系人：[PER]（妹妹）[PHONE]"


def test_a_surname_that_seems_to_end_a_post_still_goes(by_rules):
    assert by_rules("业主管先生、游客房女士和车主管某") == "业主[PER]先生、游客[PER]女士和车主[PER]"
    assert by_rules("业主任先生对方女士说，户主任某某走了") == "业主[PER]先生对[PER]女士说，户主[PER]走了"
    assert by_rules("对方律师称，被告方某未到庭") == "对方律师称，被告[PER]未到庭"


def test_a_cell_goes_whole_under_a_heading_that_names_it(tiny):
    task = Redact(
        schema="pii", mode=Redactor(), row_size=4, fields=("客户姓名", "密码(必填)", "user", "备注")
    )
    cells = ["诺敏", "letmein", "请问怎么退款？", "诺敏来过", "无", "", "nm_01", "letmein"]
    results = [each.text for each in tiny.run(cells, task)]
    assert results == ["[PER]", "[SECRET]", "请问怎么退款？", "[PER]来过", "无", "", "[ACCOUNT]", "[SECRET]"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "姓名\t生日\t城市\r\n诺敏\t1990/1/2\t北京\r\n完",
            "姓名\t生日\t城市\r\n[PER]\t[BIRTHDAY]\t北京\r\n完",
        ),
        (
            "| 姓名 | 学号 |\n|---|---|\n| 诺敏 | 20210001 |",
            "| 姓名 | 学号 |\n|---|---|\n| [PER] | [ACCOUNT] |",
        ),
        ('note,姓名,pwd\n"a,b",诺敏,"x,y"', 'note,姓名,pwd\n"a,b",[PER],"[SECRET]"'),
        ("姓名：\n诺敏\n密码：\n生日：\n备注：\n下雨", "姓名：\n[PER]\n密码：\n生日：\n备注：\n下雨"),
        ("姓名,白雪\n备注,下雨", "姓名,[PER]\n备注,下雨"),
    ],
)
def test_a_pasted_table_or_form(by_rules, text, expected):
    assert by_rules(text) == expected


def test_no_heading_reaches_into_the_next_text(by_rules):
    assert by_rules(["好\n姓名：", "下雨\n了"]) == ["好\n姓名：", "下雨\n了"]


def test_the_model_reads_through_escapes(tagger):
    text = json.dumps({"msg": "下雨了\n王小明来了"})
    assert json.loads(tagger.redact(text).text) == {"msg": "下雨了\n[PER]来了"}


def test_hide_holds_where_a_backslash_is_no_escape(by_rules):
    assert "ancy" not in by_rules(r"D:\nancy\a.txt", hide=["nancy"])


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("库欣综合征", "库欣", True),
        ("服用美托洛尔", "美托洛尔", True),
        ("服用氯沙坦", "氯沙", True),
        ("每天口服兰迪", "兰迪", True),
        ("含杜仲", "杜仲", True),
        ("孟氏骨折", "孟", True),
        ("王西林来了", "王西林", False),
        ("李娜骨折了", "李娜", False),
        ("汤姆森病了", "汤姆森", False),
        ("杜仲明来了", "杜仲明", False),
        ("特罗凯到货了", "特罗凯", True),
        ("模特罗凯到了", "罗凯", False),
        ("王小明甲状腺炎复发", "王小明", False),
        ("改成拉莫替丁吧", "丁", True),
        ("阿罗洛尔", "阿", True),
        ("林可霉素", "林可霉素", True),
        ("商品名:乐朗", "乐朗", True),
        ("敏特唯胶囊", "敏特唯", True),
        ("卢贝尔综合征", "卢贝尔", True),
        ("布鲁金斯基征阳性", "布鲁金斯", True),
        ("特鲁多夫试验阳性", "特鲁多夫", True),
        ("毕罗氏胃切除术", "毕罗", True),
        ("黄癣", "黄癣", True),
    ],
)
def test_a_medical_term_is_no_person(text, name, expected):
    assert is_eponym(text, text.index(name), text.index(name) + len(name)) is expected


@pytest.mark.parametrize(
    "name",
    ["李娜", "马兰", "罗西林", "揭伟", "建国", "伊万", "伊万诺夫", "卡斯特罗", "藤本美贵", "安娜·贝克"],
)
@pytest.mark.parametrize(
    "frame",
    [
        "{}磺胺过敏",
        "{}尿酮阳性",
        "{}阿莫西林过敏",
        "口服{}开的药",
        "给{}5mg地西泮",
        "{}骨折，请假",
        "{}手术很成功",
        "{}病毒感染",
        "{}试验了新药",
        "{}综合症状较轻",
        "患者{}病史不详",
    ],
)
def test_a_name_beside_a_medical_word_is_a_person(frame, name):
    start = frame.index("{")
    assert not is_eponym(frame.format(name), start, start + len(name))


@pytest.mark.parametrize(
    ("text", "name"), [("李明唐氏综合征", "李明唐"), ("王明肝区疼痛", "王明肝"), ("肝科王明", "肝科王明")]
)
def test_a_name_that_took_part_of_a_term_along_is_a_person(text, name):
    assert not is_eponym(text, 0, len(name))


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [("科利斯骨折", "科利斯", True), ("科利斯骨折了", "科利斯", False), ("迈克尔骨折", "迈克尔", False)],
)
def test_a_doubtful_name_needs_less_proof(text, name, expected):
    assert is_eponym(text, 0, len(name), is_doubtful=True) is expected


def test_a_patient_goes_and_the_drug_stays(tagger):
    assert tagger.redact("王小明磺胺过敏，改用法莫替丁").text == "[PER]磺胺过敏，改用法莫替丁"
