"""Names that a surname and a mark give away: 赵某某, 李×, 王先生."""

import re
from collections.abc import Iterator

from zhtag.rules.divisions import divisions
from zhtag.rules.match import Match

_SCORE = 0.85

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭林罗郑梁谢宋唐许韩冯邓曹彭肖萧田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范金石廖贾"
    "夏韦傅邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤温康施牛樊葛邢齐乔伍庞颜倪庄聂章鲁岳翟殷詹申耿兰焦"
    "俞柳祝尚符舒阮柯纪梅童凌毕季裴霍涂苗谷曲翁冉骆蓝尤辛靳柴鲍喻祁蒲滕屈饶牟艾穆卓古吉缪项芦褚娄窦戚岑宫卜冷晏席卫柏宗瞿桂"
    "佟臧闵苟邬卞姬仇栾隋刁沙荣巫寇桑郎甄丛仲虞敖巩佘苑迟邝匡鞠荆冀胥鄢谌奚粟冼蔺仝郜阚屠朴禹祖漆卿狄晁芮扈阙邸雍辜裘邰濮赖洪"
)
# These also end everyday words, such as 对于 and 任何, or are words themselves.
_WORDS_TOO = "高何曾于任方白万常文安易关左包付向成单解查管连路车全时明应宁"
_COMPOUND = "欧阳|司马|上官|诸葛|皇甫|尉迟|公孙|慕容|司徒|令狐|夏侯|宇文|长孙|端木|南宫"
_SURNAME = f"(?:{_COMPOUND}|[{_SURNAMES}{_WORDS_TOO}])"
_BODY = (
    "[省市县区村镇]|公司|银行|小区|医院|[学高]校|[大中小]学|企业|品牌|平台|网站"
    "|酒店|单位|部[门队]|机构|[工电]厂|工地|超市|商[场品]|产品|项目|知名|著名|大型|[男女]子|明星|活动"
)
# What follows a person, though it starts as a measure word does: 李某家中, 向王某处借款.
_OF_A_PERSON = (
    "家[中里门属人的]|[家处](?![一-鿿])|处[借购取得]|名下|位于|一[人家起同直审案]|年[满龄仅]|个人|次[日子女]"
)
# Before these, 某 means "a certain".
_THING = f"某?(?:{_BODY})|(?!{_OF_A_PERSON})[些个种一项类款处地国年月日天位家条件次段名宝]"
_MARK = re.compile("某|[*×]|x(?<![0-9a-z].)|先生|女士|小姐")
_NAME = re.compile(
    rf"{_SURNAME}(?:(?P<some>某(?!{_THING})(?:某某?|[甲乙丙丁]|[0-9](?![0-9年月日岁]))?)"
    r"|(?P<mask>[*×x]{1,2}+(?![*×0-9a-z])(?:(?<![*×x]{2})[一-鿿](?![一-鿿]))?)|(?=先生|女士|小姐(?!姐)))"
)
# What may stand before a name whose surname could as well be the end of a word.
_INTRODUCED = re.compile("(?<![一-鿿*])|(?<=[人户客员告犯子女友夫妻父母长机主叫是与和被给的姓名者民工生系])")
_WORD_END = re.compile(
    "[上下本这每]周|[资基现奖押]金|[工过流课编远]程|[其剩多]余|[主紧]张|[考复]古|[允也或]许|历史|[手阶]段|[大登]陆|[出主缺]席|[歌戏]曲"
)


def find_veiled_names(text: str) -> Iterator[Match]:
    """`text` is plain."""
    for mark in _MARK.finditer(text):
        at = mark.start()
        name = (at > 1 and _NAME.match(text, at - 2)) or (at and _NAME.match(text, at - 1))
        if name and _is_name(name):
            yield Match(*name.span(), "PER", _SCORE)


def _is_name(name: re.Match[str]) -> bool:
    text, start = name.string, name.start()
    if not name["some"] and not name["mask"]:
        return True
    if name["mask"] or (text[start] in _WORDS_TOO and name["some"] == "某"):
        return bool(_INTRODUCED.match(text, start))
    word = text[max(start - 1, 0) : start + 1]
    return not (_WORD_END.match(word) or word in divisions() or word in ("对于", "由于", "关于", "任何"))


_TITLED = re.compile(
    f"{_SURNAME}(?P<title>先生|女士|小姐|太太|老师|医生|大夫|经理|主任|律师|师傅|阿姨|同学|总|哥|姐)"
)


def end_of_title(text: str, start: int, end: int) -> int:
    """Where the title after a lone surname ends. For any other name, `end`."""
    titled = _TITLED.match(text, start)
    return titled.end() if titled and titled.start("title") == end else end
