"""Random amounts in every style are read back, and no text raises."""

import random
import re
from decimal import Decimal

import cn2an
import opencc
import pytest

from zhtag.rules import RECOGNISERS
from zhtag.rules.values.currencies import CURRENCIES, NAMES, UNKNOWN
from zhtag.rules.values.units import COUNTERS, MEASURES

WIDE = str.maketrans("0123456789,.", "０１２３４５６７８９，．")
TRADITIONAL = opencc.OpenCC("s2tw")


def found(text):
    return [(text[f.start : f.end], f.value) for f in RECOGNISERS["values"].find(text)]


def plainly(number):
    return f"{number.normalize():f}"


def by_scales(number, scales, write=str, gap=""):
    """As in 3亿4500万. A zero marks where places were left out."""
    parts, rest, previous = [], int(number), None
    for name, size in [*scales, ("", 1)]:
        count, rest = divmod(rest, size)
        if count:
            zero = "零" if previous and count * size * 10 < previous else ""
            parts.append(f"{zero}{write(count)}{gap}{name}")
            previous = size
    return gap.join(parts).strip()


def digit_by_digit(count):
    return by_scales(count, [("千", 1000), ("百", 100)])


def scaled(number):
    name, size = ("亿", 10**8) if number >= 10**8 else ("万", 10**4)
    return plainly(number / size) + name


def with_two(number):
    return re.sub("(?<![十零点])二(?=[百千万亿])", "两", cn2an.an2cn(int(number)))


LARGE = [("亿", 10**8), ("万", 10**4)]
STYLES = [
    plainly,
    lambda number: f"{number:,f}",
    lambda number: f"{number:,f}".translate(WIDE),
    scaled,
    lambda number: cn2an.an2cn(plainly(number)),
]
WHOLE_STYLES = [
    with_two,
    lambda number: cn2an.an2cn(int(number), "up"),
    lambda number: by_scales(number, LARGE),
    lambda number: by_scales(number, LARGE, "{:,}".format, gap=" "),
    lambda number: by_scales(number, LARGE, digit_by_digit),
]
KNOWN = [name for name in NAMES if CURRENCIES[name] != UNKNOWN]
SIGNS = [name for name in KNOWN if name.isascii() or name[-1] in "¥€£₩₹"]


def random_numeral(rng):
    digits = rng.randint(1, 6)
    number = Decimal(rng.randrange(11, 11 + 10**digits) * 10 ** rng.randint(0, 10 - digits))
    if rng.random() < 0.3:
        number += Decimal(rng.randrange(1, 100)) / 100
        return number, rng.choice(STYLES)(number)
    return number, rng.choice(STYLES + WHOLE_STYLES)(number)


def random_amount(rng):
    number, numeral = random_numeral(rng)
    name, sign = rng.choice([name for name in KNOWN if name not in SIGNS]), rng.choice(SIGNS)
    measure = rng.choice(["公里", "公斤", "吨", "平方米", "毫升", "公顷", "英尺"])
    gap = " " if " " in numeral else ""
    text, unit = rng.choice(
        [
            (f"{numeral}{gap}元", "CNY"),
            (f"{numeral}{gap}块钱", "CNY"),
            (f"{numeral}{gap}{name}", CURRENCIES[name]),
            (f"{numeral}{gap}元{name}", CURRENCIES[name]),
            (f"{name}{gap}{numeral}{gap}元", CURRENCIES[name]),
            (f"{sign.upper()}{numeral}", CURRENCIES[sign]),
            (f"{numeral}{gap}{measure}", MEASURES[measure]),
            (f"{numeral}{gap}人", "人"),
        ]
    )
    return text, plainly(number), unit


def test_an_amount_in_any_style_is_read_back():
    rng = random.Random(0)
    for _ in range(2000):
        text, number, unit = random_amount(rng)
        before, after = rng.choice([("", ""), ("一共是", "，谢谢"), ("总计 ", " 左右"), ("（", "）")])
        assert found(before + text + after) == [(text, f"{number} {unit}")]


def test_an_amount_in_traditional_script_keeps_its_number():
    rng = random.Random(1)
    for _ in range(500):
        text, number, unit = random_amount(rng)
        if unit == "CNY" and not re.search("人民币|RMB|CN", text):
            unit = "元"
        text = TRADITIONAL.convert(text)
        assert found(f"總計{text}。") == [(text, f"{number} {unit}")]


@pytest.mark.parametrize(
    "form",
    [
        "{}多元",
        "{} 余人",
        "{}到{}元",
        "{}-{}公斤",
        "{}^2",
        "{}的三次方",
        "{}又1/3吨",
        "{}±{}米",
        "{}/{}",
        "{}元出头",
    ],
)
def test_no_part_of_a_larger_expression_has_a_value(form):
    rng = random.Random(2)
    for _ in range(100):
        text = form.format(random_numeral(rng)[1], random_numeral(rng)[1])
        assert [value for _, value in found(text) if value] == [], text


WORDS = "分之 百分之 下午 晚上 凌晨 am pm 2024 00 000 小时 千克 民国 公元 乾隆 农历 零下 摄氏 时速 JP US 賣"
PIECES = [
    *"0123456789" * 3,
    *"零〇一二两三四五六七八九十廿百千万亿兆壹贰參伍拾佰" * 2,
    *"点时分秒年月日号天周个半多余几数上又元块角毛成折米度负第整刻差前",
    *"%‰¥$€-~到./:,，、 ()+^²½±×·'kwmo\n\t\u200b\ud800",
    *WORDS.split(),
]
NUMBER = r"-?[0-9]+(\.[0-9]*[1-9])?"
CLOCK = "([01][0-9]|2[0-4])(:[0-5][0-9]){1,2}"
FORMS = {
    "DATE": "[0-9]{4}(-[0-9]{2}){0,2}(T.+)?",
    "TIME": f"{CLOCK}(/{CLOCK})?",
    "DURATION": "P(?=.)([0-9.]+[YMWD])*(T([0-9.]+[HMS])+)?",
    "MONEY": f"{NUMBER} ([A-Z]{{3}}|[元¥$])",
    "PERCENT": NUMBER,
    "QUANTITY": rf"{NUMBER} \S+",
    "NUMBER": NUMBER,
}


def test_no_text_raises_and_every_value_has_its_form():
    rng = random.Random(3)
    names = sorted({*CURRENCIES, *MEASURES, *COUNTERS})
    pieces = [rng.choice(names if rng.random() < 0.08 else PIECES) for _ in range(60_000)]
    text = "".join(pieces)
    position, labels = 0, set()
    for span in RECOGNISERS["values"].find(text):
        written = text[span.start : span.end]
        assert position <= span.start < span.end, written
        assert written == written.strip()
        assert "\n" not in written
        assert span.value is None or re.fullmatch(FORMS[span.label], span.value), written
        position = span.end
        labels.add(span.label)
    assert labels == FORMS.keys()
