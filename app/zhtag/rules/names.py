"""Names that a surname and a mark give away: 赵某某, 李×, 王先生, 老马."""

import re
from collections.abc import Iterator

from zhtag.rules.divisions import divisions
from zhtag.rules.match import PERSON, Match
from zhtag.rules.surnames import COMPOUND, SURNAME, SURNAMES, TITLE, WORDS_TOO

_SCORE, _FAMILIAR_SCORE = 0.85, 0.6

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
_BOSS = "总(?![结额数是共体计理统部裁监经工算量分价之会要能书司领干决院局台队站店])"
_TITLE = f"(?:{TITLE}|{_BOSS}|[哥姐姨叔](?![哥姐姨叔伦拉华妹公]))"
_TITLED = re.compile(f"{SURNAME}(?P<title>{_TITLE})")
_OPENINGS = "".join(title[0] for title in TITLE.split("|")) + "某*×x总哥姐姨叔"
# Where a mark or a title may follow a surname. Leading with a class lets the search skip all the rest.
_MARK = re.compile(f"[{_OPENINGS}](?<=[{SURNAMES}{WORDS_TOO}{COMPOUND}].)")
# 小 or 老 before a surname, unless the two are a word or the start of one.
_FAMILIAR = re.compile(
    f"[小老](?<![大弱缩最很太较变虽从养古衰敬年渺微细狭矮幼元长].)[{SURNAMES}]"
    "(?<!小[麦康程龙黄金谷苗季段项曲溪石牛熊鹿燕叶盛池房桂钱蓝柴童雷汤孔])"
    "(?<!老[黄龙祖古宗汤牛茅鹿翁赖项])(?![子女围醋弥]|[一-鿿]?[店区路街村镇山河])"
)
_NAME = re.compile(
    rf"{SURNAME}(?:(?P<some>某(?!{_THING})(?:某某?|[甲乙丙丁]|[0-9](?![0-9年月日岁]))?)"
    "|(?P<mask>[*×x]{1,2}(?![*×0-9a-z])(?:(?<![*×x]{2})[一-鿿](?![一-鿿]))?)"
    f"|(?=(?!小姐姐){_TITLE}))"
)
# What may stand before a name whose surname could as well be the end of a word.
_INTRODUCED = re.compile("(?<![一-鿿*])|(?<=[人户客员告犯子女友夫妻父母长机主叫是与和被给的姓名者民工生系])")
_WORD_END = re.compile(
    "[上下本这每]周|[资基现奖押]金|[工过流课编远]程|[其剩多]余|[主紧]张|[考复]古|[允也或]许|历史|[手阶]段|[大登]陆|[出主缺]席|[歌戏]曲"
)
# Posts and sides, which a title may follow: 主管医生. 业主管先生 and 被告方某 hold a surname all the same.
_POST = re.compile("主[管任]|[告对]方|首席|[客病查]房|启蒙|门卫|保安")


def find_veiled_names(text: str) -> Iterator[Match]:
    """`text` is plain."""
    for mark in _MARK.finditer(text):
        at = mark.start()
        name = (at > 1 and _NAME.match(text, at - 2)) or (at and _NAME.match(text, at - 1))
        if name and _is_name(name):
            yield Match(*name.span(), PERSON, _SCORE)
    for name in _FAMILIAR.finditer(text):
        yield Match(*name.span(), PERSON, _FAMILIAR_SCORE)


def _is_name(name: re.Match[str]) -> bool:
    text, start = name.string, name.start()
    word = text[max(start - 1, 0) : start + 1]
    if text.startswith(("先生", "女士", "小姐"), name.end()):
        return True
    if _POST.match(word) and not (name["some"] or name["mask"]):
        return False
    if name["mask"] or (text[start] in WORDS_TOO and name["some"] in ("某", None)):
        return bool(_INTRODUCED.match(text, start))
    return not (_WORD_END.match(word) or word in divisions() or word in ("对于", "由于", "关于", "任何"))


def end_of_title(text: str, start: int, end: int) -> int:
    """Where the title after a lone surname ends. For any other name, `end`."""
    titled = _TITLED.match(text, start)
    return titled.end() if titled and titled.start("title") == end else end
