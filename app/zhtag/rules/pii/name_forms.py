"""Whether a word has the form of a Chinese name."""

import re

from zhtag.rules.divisions import divisions
from zhtag.rules.surnames import GIVEN, SURNAME, SURNAMES, TITLE

HAN = "[㐀-鿿\U00020000-\U000323af]"

# Words that have a name's form, and often stand where one could.
_WORDS = (
    "谢谢|马上|周[一二三四五六日末年边]|金额|余[额下]|方[式便法面向案]|安[全装排心]|成[功为本立年员交]|明[天白确显年细]"
    "|[白全]天|时[间常]|高[兴度中一二三]|任[何意]|曾经|向[本其我原被]|应[当该向承]|于[本同今当是]|万[一元]|常[年用见]"
    "|文[件章本字化学]|关[于系心爱怀]|全[部家程名称国名]|单[位元方独]|管理|路[上过]|连[续同]|程[序度]|严[重格]|康复"
    "|包[含括]|付[款清]|查[询看明]|代[表理为]|商[家品量]|原[因本来则]|满[意足]|强[烈调]|海[外量]|乐[意于]|景[区点]"
    "|许[可多]|陈[述列]|黄[金色]|石[家油]|申[请报诉]|符合|尚[未有]|毕[业竟]|尤其|舒[服心]|施[工行]|项目|顾[客问]"
    "|苏[州宁]|温[馨度]|龙[头卡]|祝[你您福贺]|章程|纪[念录]|卫生|弟弟|妹妹"
    "|权[利益]|简[历单]|游[客戏]|花[了园]|云[南端]|农[民行]|房[东子]|夏[季天]"
)
ORDINARY_WORD = re.compile(_WORDS)
# What a form says where it has no name.
NO_VALUE = re.compile(
    "[不未无没请必已暂待略填]|本人|匿名|保密|同上|测试|[修更]?改|错|信息|电话|地址|性别|年龄|姓名|名称|格式|长度|为空"
    "|重复|设置|显示|默认|输入|客[户服]|用户|系统|管理员"
)
# How a sentence goes on, after a word such as 收件人.
SENTENCE = re.compile(
    f"{NO_VALUE.pattern}|[可是的了和与或及在有要能会被就都也还吗呢啊吧您你我他她这那怎什啥哪谁]"
)

# Words that often follow a name, and start as a given name may.
_FOLLOWING = (
    "民间|一案|一[直起同家般定]|本人|同[志意学]|发[现生来]|来[电了到院访]|向本|名下"
    "|家[属里中]|成立|通[过知]|进行"
)
_GIVEN = f"(?:(?!{_FOLLOWING}|{TITLE})[{GIVEN}])"
FULL_NAME = re.compile(f"{SURNAME}{_GIVEN}(?:(?![和向同来发]{HAN}){_GIVEN})?")
PET_NAME = re.compile(
    rf"[小老阿][{SURNAMES}{GIVEN}]{{1,2}}|([{GIVEN}])\1|(?![哥姐妹叔大小表阿]){HAN}{{1,3}}[哥姐妹叔姨]"
)
TITLED = re.compile(f"({SURNAME}{HAN}{{0,2}}?)(?:{TITLE})")
_SURNAMED = re.compile(f"[{SURNAMES}]{HAN}{{1,2}}")


def has_a_names_form(word: str) -> bool:
    """A surname and the characters of a given name, or a pet name such as 小美."""
    return bool(FULL_NAME.fullmatch(word) or PET_NAME.fullmatch(word)) and not _is_something_else(word)


def looks_like_a_name(word: str) -> bool:
    """Of a whole word that stands where a name often does, so that its surname is enough."""
    if _SURNAMED.fullmatch(word) and not ORDINARY_WORD.match(word):
        return not _is_something_else(word)
    return has_a_names_form(word)


def _is_something_else(word: str) -> bool:
    is_a_phrase = ORDINARY_WORD.fullmatch(word) or SENTENCE.match(word) or TITLED.fullmatch(word)
    return bool(is_a_phrase) or word in divisions()
