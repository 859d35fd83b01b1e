import random
import re

import pytest
from stdnum import luhn
from stdnum.cn import ric

from zhtag.rules import RECOGNISERS

find = RECOGNISERS["pii"].find


def found(text):
    return [(text[f.start : f.end], f.label) for f in find(text)]


WHOLE = {
    "PHONE": """
        13800138000 | 138 0013 8000 | +86 138-0013-8000 | (+86)13800138000 | 008613800138000 | １３８００１３８０００ | 138.0013.8000
        138—0013—8000 | 幺三八零零一三八零零零 | 010-12345678 | （010）62345678 | 0571 8888 8888转123 | +86-21-6234-5678
        0755-8888888 | 400-800-8888 | +1 (415) 555-2671 | +852 2123 4567 | 0912-345-678 | 138\u200b0013\u200b8000""",
    "ID_CARD": "11010519491231002x | 110105 19491231 002X | １１０１０５１９４９１２３１００２Ｘ | 110105-1949-1231-002×",
    "BANK_CARD": "6222020000111127 | 6222 0200 0011 1127 | 4111-1111-1111-1111 | 3782 822463 10005",
    "CREDIT_CODE": "91350100M000100Y43 | 91350100m000100y43",
    "EMAIL": "a_b+c@mail.example.co.uk | ａ＠ｅｘａｍｐｌｅ．ｃｏｍ | 13800138000@example.com | zhang#example.com | a @ example.com",
    "IP": "192.0.2.15 | 2001:db8::1 | fe80::1ff:fe23:4567:890a | ::ffff:192.0.2.1",
    "PLATE": "京A12345 | 京a·12345 | 粤B D12345 | 沪AD12345 | 苏E1234学 | 粵Z1234港",
    "ADDRESS": """
        浙江省杭州市西湖区示例路88号3幢502室 | 浙江省 杭州市 西湖区 示例路 90号 | 北京海淀示例大街27号 | 示例路90号东部软件园
        上海市浦东新区示例路500弄12号301 | 朝阳区示例路88号SOHO现代城5号楼1203 | 阳光花园3栋2单元502 | 幸福小区3-2-502
        河南省周口市太康县示例镇李庄村三组 | 台北市大安區示例東路四段100巷5弄3號2樓之1 | 香港九龍旺角示例道700號12樓
        沈阳市于洪区示例路10号 | 成都市武侯区示例大道中段666号，2栋1单元""",
}
ROWS = [
    (row.strip(), label)
    for label, rows in WHOLE.items()
    for row in rows.strip().replace("\n", "|").split("|")
]


@pytest.mark.parametrize(("text", "label"), ROWS, ids=range(len(ROWS)))
def test_found_without_a_cue(text, label):
    assert found(text) == found(f"我说的是{text}，谢谢") == [(text, label)]


@pytest.mark.parametrize(
    ("cue", "text", "label"),
    [
        ("身份证", "110105194913310021", "ID_CARD"),
        ("身份证号码：", "110105491231002", "ID_CARD"),
        ("身分證字號", "A123456788", "ID_CARD"),
        ("卡号", "6222 0200 0011 1128", "BANK_CARD"),
        ("退到我的银行卡，", "6222020000111128", "BANK_CARD"),
        ("工行", "6212 2602 0000 1234 567", "BANK_CARD"),
        ("招商银行：", "6222020000111128", "BANK_CARD"),
        ("税号", "91350100M000100Y44", "CREDIT_CODE"),
        ("电话：", "62345678", "PHONE"),
        ("手机", "1380013800", "PHONE"),
        ("车牌 ", "浙A-8888O", "PLATE"),
        ("地址：", "北京市朝阳区示例大厦", "ADDRESS"),
    ],
)
def test_a_cue_makes_up_for_a_failed_check_at_a_lower_score(cue, text, label):
    assert found(text) == found(f"{cue}\n{text}") == []
    assert found(cue + text) == [(text, label)]
    assert find(cue + text)[0].score == 0.6


def test_a_cue_may_follow_its_number_or_lead_a_list():
    assert found("6222020000111128是我的卡号") == [("6222020000111128", "BANK_CARD")]
    assert found("退到6222020000111128这张卡") == [("6222020000111128", "BANK_CARD")]
    assert found("电话：62345678、62345679") == [("62345678", "PHONE"), ("62345679", "PHONE")]


def test_a_mistyped_identity_number_that_passes_as_a_card_follows_its_cue():
    number = "44010619900101001" + luhn.calc_check_digit("44010619900101001")
    assert number[-1] != ric.calc_check_digit(number)
    assert found(f"身份证{number}") == [(number, "ID_CARD")]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("13800138000 13900139000/13700137000", ["13800138000", "13900139000", "13700137000"]),
        ("1.13800138000", ["13800138000"]),
        ("tel13800138000", ["13800138000"]),
        ("13800138000VX同号", ["13800138000"]),
        ("广州市天河区示例路10号示例中心2501", ["广州市天河区示例路10号示例中心2501"]),
        ("订单号123456789，13800138000", ["13800138000"]),
        ("+1 415 555 2671 3个", ["+1 415 555 2671"]),
        ("地址:2001:db8::1。", ["2001:db8::1"]),
        (
            "张三 13800138000 广东省深圳市示例路12号A座1501 谢谢",
            ["张三", "13800138000", "广东省深圳市示例路12号A座1501"],
        ),
        ("西安市雁塔区示例路10号13800138000", ["西安市雁塔区示例路10号", "13800138000"]),
        ("改一下收货地址上海市静安区示例路1号", ["上海市静安区示例路1号"]),
        ("快递员找不到示例路12号的门", ["示例路12号"]),
    ],
)
def test_edges(text, pieces):
    assert [piece for piece, _ in found(text)] == pieces


@pytest.mark.parametrize(
    "text",
    [
        "订单号202403051234567890，共计13800元",
        "订单号：13800138000，流水号6222020000111127、4111111111111111",
        "快递SF13800138000，流水号 2024 0571 8888 8888",
        "市值13800138000元，误差0.4111111111111111，15 20 30 40 500",
        "打电话说了20240305的事，客服10086",
        "版本1.2.3.4，v1.2.3.4，1.8.3.0版，256.1.1.1，12:30:45，aa:bb:cc:dd:ee:ff，a::b",
        "全新A12345，@所有人，a@b",
        "我在杭州市坐地铁3号线，这条线路5号开通，寄到上海5号之前，正在建一栋26层的楼",
    ],
)
def test_what_is_not_personal(text):
    assert found(text) == []


def test_any_valid_number_is_found_however_it_is_grouped():
    rng = random.Random(0)
    for _ in range(100):
        identity = f"330106{rng.randint(1930, 2020)}{rng.randint(1, 12):02}{rng.randint(1, 28):02}{rng.randrange(1000):03}"
        identity += ric.calc_check_digit(identity + "0")
        card = f"62{rng.randrange(10**16):016}"[: rng.choice([15, 18])]
        card += luhn.calc_check_digit(card)
        phone = f"{rng.choice([130, 159, 177, 188, 199])}{rng.randrange(10**8):08}"
        for number, label, cuts in (
            (identity, "ID_CARD", [0, 6, 14]),
            (card, "BANK_CARD", range(0, len(card), 4)),
            (phone, "PHONE", [0, 3, 7]),
        ):
            groups = [number[a:b] for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
            text = rng.choice(["", " ", "-", "\u3000"]).join(groups)
            assert found(f"这个{text}对吗") == [(text, label)]


# Each text is marked as {LABEL:value}, and all that is not marked must stay.
MARKED = r"""
收件人{PER:李想}电话{PHONE:13912345678}地址{ADDRESS:上海市徐汇区示例路398号汇智大厦1203室}请尽快发货
"receiverName":"{PER:贾玲珑}","productName":"苏打水","password":"{SECRET:p@ss word1}","token":"","age":30
\"name\":\"{PER:罗峻}\",\"pwd\":\"{SECRET:abc12345}\",\"birthday\":\"{BIRTHDAY:1990-01-02}\"
name={PER:%E5%BC%A0%E4%B8%89}&phone={PHONE:13912345678}&password={SECRET:hunter22}&next=/home
**姓名**：{PER:高峰} **密码**：`{SECRET:Zx9!kk02}` <name>{PER:罗峻}</name><phone>{PHONE:62345678}</phone>
\u001b[32m{PHONE:13912345678}\u001b[0m {EMAIL:a&#64;b.com}\n{PHONE:13912345678}\t62345678 五折50%{PHONE:13912345678}
密码错误3次，请修改密码。初始密码为{SECRET:Aa123456}，新密码改成了 {SECRET:qwe!@#123} 记住，token expired
{SECRET:582914}是您的登录验证码。验证码发到我手机了，是 {SECRET:771203}。取件码{SECRET:8-3-2011}，CVV {SECRET:123}
mysql://root:{SECRET:Passw0rd}@{IP:10.0.0.1}:3306/db Bearer {SECRET:abcDEF123456.xyz} {SECRET:sk-abcdef1234567890abcdef}
微信支付100元，微信 {ACCOUNT:abc_123}，加我vx：{ACCOUNT:lily1990}，账号被封了，账号2024年注册，{ACCOUNT:wxid_ab12cd34}
车架号{ACCOUNT:LFV2A21K5A3012345}，工号 {ACCOUNT:10086}，医保卡余额300元，住院号：{ACCOUNT:0012345}床号12
昵称是{PER:快乐小狗}，昵称怎么修改？网名“{PER:风一样的男子}”，@{PER:一只橘子} 你看
被告{PER:王小二}、{PER:李大明}与原告北京青禾科技有限公司；被告应当承担，被告于2020年借款，原告向本院起诉
患者高血压十年，患者{PER:金鑫}，女；客户余额不足，客户马上到，用户周一反馈，我是黄金会员，医生：高血压要少吃盐
姓名：未填 联系人：无 收件人电话不对 负责人表示 联系人 {PER:王}先生 签名：{PER:阿依古丽}
{BIRTHDAY:1990年5月}生，{BIRTHDAY:1985.03.12}出生，3月5日生效，生日快乐2024，DOB: {BIRTHDAY:12 Mar 1990}
护照号码：{PASSPORT:G 12345678}，护照丢了3天，Passport No. {PASSPORT:533380006}，{PASSPORT:EA1234567}
Mr. {PER:Wang}, this is {PER:Li Na}. {PER:Xiaoming Zhang} and {PER:Tom Smith} use Apple Pay in Hong Kong
地址：{ADDRESS:Flat 12B, Tower 3, 88 Nathan Road, Kowloon} 电话 {PHONE:2345 6789}，地址不对，地址：https://a.com/x
{PER:小美} {PHONE:13912345678} {ADDRESS:广东省深圳市南山区示例花园}
{PHONE:13912345678} 谢谢；打{PHONE:13912345678} 周末也行；{PER:白雪}的电话是{PHONE:13912345678}
我住{ADDRESS:3栋502}，在{ADDRESS:示例路100号}发生了事故，2号线人民广场站3号口，第3单元测试，住房和城乡建设部
{ADDRESS:温州市鹿城区示例北路68}，{ADDRESS:杭州市滨江区示例路967号青禾科技有限公司}
{PHONE:1 3 9 1 2 3 4 5 6 7 8}，{PHONE:139/1234/5678}，wx{PHONE:13912345678}，{PHONE:139一二三四5678}，{PHONE:138****5678}
{PHONE:0912345678}，{PHONE:02-2345-6789}，{PHONE:(852) 9123 4567}，{ID_CARD:A123456(3)}，{ID_CARD:A123456789}，價格5000 6000
[2024-05-01 10:00] {PER:张小北}: 你好，客服{PER:小美}，联系人:{PER:张三}/{PER:李四}，'first_name': '{PER:Wei}'
{PER:高峰} 10:02 密码我改成{SECRET:123456}了，支付密码是{SECRET:八八零九一二}，password is {SECRET:hunter2}
东西放在{ADDRESS:示例路88号青禾服饰有限公司}就行，他到{ADDRESS:示例路9号青禾大酒店3楼}开会，人在{ADDRESS:示例路7号旧时光}这边
我在{ADDRESS:示例路88号}吃饭，昨天去了{ADDRESS:青禾景园9-1806}，他在{ADDRESS:示例街道新桥村张头104号}等你
她搬到了{ADDRESS:杭州市西湖区示例镇青禾九座13-2021}了，车停在{ADDRESS:示例街道青禾半岛8-3-1405}就行
我去了{ADDRESS:杭州市示例区青禾家园八排150号前门}，他在{ADDRESS:示例路167、169、171号}上班
他已经到{ADDRESS:示例路108号青禾时代6-1412}了，我在{ADDRESS:示例路88号}花了300元，请在15号前交
我国在西昌卫星发射中心使用长征三号运载火箭，他在示例大学2019-2023学年获奖
方法：我是{BIRTHDAY:90年5月20号}的生日，送到{ADDRESS:国贸三期B座56层前台}，{PHONE:13 9123 45678}，我姓{PER:邵}
姓名：{PER:那英}，收件人：{PER:金华}，我叫外卖，负责人是新来的，名字叫{PER:amy}
台灣 500 大企業，石岡鄉 174 人，全国铁路 1 月，涿州市区三座污水处理厂，号码{PHONE:62345678}
md5=a13912345678ff3e9b0c4d5e6f7a8b9c，查订单{PHONE:13912345678}，{ID_CARD:110105194912310021}
"""
MARK = re.compile(r"\{([A-Z_]+):([^}]*)\}")


@pytest.mark.parametrize("marked", MARKED.strip().splitlines(), ids=range(MARKED.count("\n") - 1))
def test_chats_forms_and_logs(marked):
    assert found(MARK.sub(r"\2", marked)) == [(text, label) for label, text in MARK.findall(marked)]
