import random
import re
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import cn2an
import pytest

from zhtag.rules import RECOGNISERS


def found(text):
    return [(text[f.start : f.end], f.label, f.value) for f in RECOGNISERS["values"].find(text)]


# Rows are parted by bars. Each is a text that is one value, then "=" and the value if the text fixes one.
WHOLE = {
    "DATE": """
        2024年3月5日=2024-03-05 | ２０２４年３月５日=2024-03-05 | 二〇二四年三月五日=2024-03-05 | 2024 年 3 月 5 日=2024-03-05
        二零二四年十二月三十一号=2024-12-31 | 2024-03-05=2024-03-05 | 2024/3/5=2024-03-05 | 2024.3.5=2024-03-05
        20240305=2024-03-05 | 03/25/2024=2024-03-25 | 2024-03-05T14:30:00Z=2024-03-05T14:30:00Z | 2024年3月=2024-03
        一九九八年=1998 | 民國113年3月5日=2024-03-05 | 03/05/2024 | 2023年2月30日 | 3月5号 | 3月5-8日 | 2020-2024年 | 98年
        公元前221年 | 下周三 | 礼拜天 | 这个周末 | 大后天 | 去年年底 | 上个月15号 | 每月15号 | 2024年第三季度 | 上世纪90年代
        正月十五 | 农历2024年八月十五 | 大年初一 | 2024年春节 | 国庆节 | 七夕 | 五一劳动节""",
    "TIME": """
        下午三点半=15:30 | 早上7点15分=07:15 | 凌晨两点一刻=02:15 | 中午一点=13:00 | 中午12点=12:00 | 晚上十二点=00:00
        今晚八点=20:00 | 晚上八点差五分=19:55 | 14时30分=14:30 | 15点20=15:20 | 23:59:59=23:59:59 | 下午3：30=15:30 | 3pm=15:00
        9:00-18:00=09:00/18:00 | 三点五十 | 十点十分 | 8点 | 一点半 | 晚上十一点多""",
    "DURATION": """
        两个小时=PT2H | 半小时=PT30M | 一个半小时=PT1H30M | 1.5小时=PT1H30M | 十分钟=PT10M | 2分30秒=PT2M30S | 一刻钟=PT15M
        1天2小时=P1DT2H | 三个星期=P3W | 一年半=P1Y6M | 两年零三个月=P2Y3M | 半个月=P0.5M | 1h30min=PT1H30M | 三到五天
        3-5个工作日 | 30多年 | 十几天 | 三四天 | 半个多小时 | 半天""",
    "MONEY": """
        3.5亿元=350000000 CNY | 两千五百块=2500 CNY | 兩千五百塊=2500 元 | ¥1,280.50=1280.5 CNY | １，２８０元=1280 CNY
        US$3.5万=35000 USD | 100万欧元=1000000 EUR | 港币100元=100 HKD | RMB 500=500 CNY | 500日元=500 JPY | -50元=-50 CNY
        人民币壹万贰仟叁佰元整=12300 CNY | 八十八元八角八分=88.88 CNY | 三块五=3.5 CNY | 9块9=9.9 CNY | 五元零八分=5.08 CNY
        五毛钱=0.5 CNY | 一块钱=1 CNY | 1亿2000万元=120000000 CNY | 2w块=20000 CNY | 0.07亿元=7000000 CNY | 30多万元 | 10-20元
        几十块 | 5法郎""",
    "PERCENT": """
        15%=15 | ３０％=30 | -2.5%=-2.5 | 百分之十二=12 | 百分之零点五=0.5 | 百分之百=100 | 千分之三=0.3 | 5‰=0.5 | 3个百分点=3
        三成五=35 | 八折=80 | 八五折=85 | 85折=85 | 10%-20% | 百分之二十多""",
    "QUANTITY": """
        3公斤=3 kg | 二十千克=20 kg | 五千米=5000 m | 500g=500 g | 100km/h=100 km/h | 100m²=100 m² | 一米八=1.8 m
        1米75=1.75 m | 两斤半=2.5 斤 | 半斤=0.5 斤 | 二两=2 两 | 零下5℃=-5 °C | 25岁=25 岁 | 三本=3 本 | 128G | 一两个""",
    "NUMBER": """
        42=42 | 1,000,000=1000000 | 三点一四=3.14 | 三点五亿=350000000 | 3万5=35000 | 一万二=12000 | 二十万=200000
        2千5百万=25000000 | 3个亿=300000000 | 负五=-5 | 四分之三=0.75 | 三分之一 | 3/5""",
}
ROWS = [
    (text, label, value or None)
    for label, rows in WHOLE.items()
    for row in rows.strip().replace("\n", "|").split("|")
    for text, _, value in [row.strip().partition("=")]
]


@pytest.mark.parametrize(("text", "label", "value"), ROWS, ids=range(len(ROWS)))
def test_a_value_is_read_whole(text, label, value):
    assert found(text) == found(f"结果是{text}，谢谢") == [(text, label, value)]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("下周三下午三点半开会", ["下周三", "下午三点半"]),
        ("2024-03-05 14:30:00", ["2024-03-05", "14:30:00"]),
        ("3月5日至8日", ["3月5日", "8日"]),
        ("周五十点见", ["周五", "十点"]),
        ("下周一定去", ["下周"]),
        ("这周天气好", ["这周"]),
        ("一周三次", ["一周", "三次"]),
        ("3月20元", ["3月", "20元"]),
        ("5元3个", ["5元", "3个"]),
        ("100，200", ["100", "200"]),
        ("14.1亿人口", ["14.1亿"]),
        ("①5元", ["5元"]),
        ("系统一小时后恢复", ["一小时"]),
        ("万一三天没到", ["三天"]),
    ],
)
def test_neighbours_stay_apart(text, pieces):
    assert [piece for piece, _, _ in found(text)] == pieces


def test_the_docs_table_is_true():
    page = (Path(__file__).parents[2] / "docs/values.md").read_text("utf-8")
    rows = re.findall(r"^\| `([A-Z]+)` \|.*?\| (.*) \| (.*) \|$", page, re.MULTILINE)
    assert tuple(label for label, _, _ in rows) == RECOGNISERS["values"].labels
    for label, *cells in rows:
        for example in "; ".join(cells).split("; "):
            text, _, value = example.rstrip("`").partition(" `")
            assert found(text) == [(text, label, value or None)]


def test_more_than_an_exact_amount_has_no_value():
    assert found("用了一年多，花了五块多钱，跑了3公里多了") == [
        ("一年多", "DURATION", None),
        ("五块多钱", "MONEY", None),
        ("3公里多", "QUANTITY", None),
    ]
    assert found("三天多次催促")[0] == ("三天", "DURATION", "P3D")


def test_context_chooses_the_label():
    texts = "两块蛋糕", "两块一斤", "7日内", "7日抵达", "距今2000年", "生于2000年"
    assert [found(text)[0][1] for text in texts] == [
        "QUANTITY",
        "MONEY",
        "DURATION",
        "DATE",
        "DURATION",
        "DATE",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "我们一起去买三星手机，万一没货也十分正常",
        "一块去吧，有一点贵，千万别买，一度想退，有一天再说",
        "三心二意，一五一十，独一无二，五花八门，一天到晚，十万火急，三天两头",
        "四川的九寨沟，长三角的五台山，红十字会，百度和万科",
        "一个人提了三点建议，这两点最要紧",
        "目前天气不错，如今年轻人多，然后天黑了",
        "第3名坐3号线，十四五规划，二十大",
        "5G版iPhone15，v1.2.3，COVID-19，铀-235",
        "13800138000，192.168.1.1，http://a.com/2024/03/05?x=3",
        "1、买菜 2. 做饭",
        "住在五道口和十八里店的90后",
    ],
)
def test_what_is_no_value(text):
    assert found(text) == []


def test_any_spelled_amount_has_its_value():
    rng = random.Random(0)
    for _ in range(300):
        number = Decimal(rng.randrange(1, 10 ** rng.randint(1, 5)) * 10 ** rng.randint(0, 6)) / 100
        for text in (f"{number:,f}元", cn2an.an2cn(f"{number:f}") + "元"):
            assert found(text) == [(text, "MONEY", f"{number.normalize():f} CNY")]


def test_any_spelled_day_has_its_value():
    rng = random.Random(0)
    for _ in range(200):
        day = date(1900, 1, 1) + timedelta(rng.randrange(60_000))
        spelled = f"{cn2an.an2cn(day.year, 'direct')}年{cn2an.an2cn(day.month)}月{cn2an.an2cn(day.day)}日"
        for text in (spelled, f"{day.year}年{day.month}月{day.day}号", f"{day:%Y/%m/%d}"):
            assert found(text) == [(text, "DATE", day.isoformat())]
