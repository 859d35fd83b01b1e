"""Values that only their cue tells from any other string: passports, accounts, secrets and birthdays."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from zhtag.rules.match import Match
from zhtag.rules.pii.cues import CUED, Cue, Cues

_MARKS = r"""[ \t:=#>"'“「【(\[*`]"""
_WORDS = (
    r"号码?|编号|码|[_ -]?(?:no\.?|number|id)(?![a-z])|\([^()\n]{1,8}\)|[】\]]|就?是|为|叫|(?<= )is "
    "|我?已?经?被?(?:[修更]?改|换|设置?|重置|初始化)[成为]?了?|默认|还是|应该|好像|如下|多少|也|都"
)
# What may stand between a cue and its value. A comma only after a word: else it parts two cells.
_LINK = re.compile(rf"(?:{_MARKS}|(?:{_WORDS})[，,]?){{0,10}}")
_ONE_WORD = re.compile("[a-z][a-z_]")
_ASSIGNS = re.compile("[:=是为]|[改换设]成")
_EMPTY = re.compile(
    r"(?:null|none|nil|true|false|undefined|unknown|n/a|string|error|[*x.-]+|\[?[a-z_]+_[0-9]+\])\Z"
)

_NUMERAL = "[0-9〇零一二三四五六七八九十]"
_YEAR = rf"(?:(?:民国 ?)?{_NUMERAL}{{2,4}} ?年 ?)"
_MONTH_AND_DAY = rf"(?:{_NUMERAL}{{1,2}}|[正腊冬]) ?月份?(?: ?[初廿]?{_NUMERAL}{{1,3}}(?: ?[日号])?)?"
_IN_DIGITS = (
    r"(?:19|20)[0-9]{2}(?:[-./][0-9]{1,2}(?:[-./][0-9]{1,2})?|[01][0-9](?:[0-3][0-9])?)"
    r"|[0-9]{1,3}[-./][0-9]{1,2}[-./][0-9]{2,4}"
)
_MONTH_NAME = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_IN_ENGLISH = rf"(?:[0-9]{{1,2}} {_MONTH_NAME}|{_MONTH_NAME} [0-9]{{1,2}}),? [0-9]{{4}}"
_DATE = rf"(?:{_YEAR}?{_MONTH_AND_DAY}|{_IN_DIGITS}|{_IN_ENGLISH})(?![0-9])"
# The 生 that follows a date of birth, but not that of 生效 or 生产.
_BORN = re.compile(
    "生(?:(?<=[0-9日月号]出生)|(?<=[0-9日号] 出生)|(?<=[0-9日号]的生)日"
    "|(?<=[0-9日月号]生)(?:[人的于日]|(?![一-鿿])))"
)
_DATE_BEFORE_BIRTH = re.compile(rf"(?<![0-9])({_DATE}) ?[出的]?\Z")
_LONGEST_DATE = 22


class _Field(NamedTuple):
    label: str
    value: re.Pattern[str]
    # Such a value may as well be the sentence going on (密码error), so it counts only after a colon or 是.
    doubtful: re.Pattern[str] | None = None


# A count or a date that follows a cue is not its value: 微信100元, 密码3次.
_NO_COUNT = r"(?![0-9.]{1,7} ?(?:[元块万次位个分秒天年月人条岁%]|小时)|(?:19|20)[0-9]{2}[-/][0-9]{1,2}[-/])"
_CODE = "(?:[0-9]{1,4}(?:[ -][0-9]{1,4}){1,5}|[0-9a-z]{3,10})(?![0-9a-z])"
_SPELT_OUT = "[零〇幺一二三四五六七八九]{4,12}"
_IN_A_PASSWORD = "[!#-&(-;=?-_a-~]"  # ASCII, but for spaces, quotes and angle brackets.
_AFTER_A_PASSWORD = r"[&,;][a-z_]{1,30}[:=]|[,;)}\]](?![0-9a-z])"  # The next field, or the end of this one.
_ACCOUNT_NAME = "@?[0-9a-z_][0-9a-z_.-]{1,62}[0-9a-z_](?: [0-9]{3,6}(?![0-9])){0,4}"
_ACCOUNT = _Field(
    "ACCOUNT",
    re.compile(rf"{_NO_COUNT}(?![0-9]+\.[0-9]|http){_ACCOUNT_NAME}"),
    doubtful=re.compile(r"[a-z.]+\Z|[0-9]{3}\Z"),
)
_FIELDS = {
    "PASSPORT": _Field(
        "PASSPORT", re.compile(r"(?:[a-z]{1,3} ?)?[0-9]{6,11}(?:\([0-9a-z]{1,2}\)|[a-z])?(?![0-9])")
    ),
    "ACCOUNT": _ACCOUNT,
    "LOGIN": _ACCOUNT,
    "PASSWORD": _Field(
        "SECRET",
        re.compile(f"{_NO_COUNT}(?:(?!{_AFTER_A_PASSWORD}){_IN_A_PASSWORD}){{3,}}|{_SPELT_OUT}"),
        doubtful=re.compile(r"[a-z]+[.!?:]?\Z|\W+\Z"),
    ),
    "CODE": _Field(
        "SECRET",
        re.compile(rf"{_NO_COUNT}{_CODE}|{_SPELT_OUT}"),
        doubtful=re.compile(r"[a-z]+\Z"),
    ),
    "BIRTHDAY": _Field(
        "BIRTHDAY", re.compile(rf"(?:[农阴阳公]历|在)?(?:{_DATE}|[01][0-9][-./]?[0-3][0-9](?![0-9年]))")
    ),
}
_QUOTED = re.compile(r"""(?<=")(?:[^"\n]{1,200})(?=")|(?<=')[^'\n]{1,200}(?=')|(?<=“)[^”\n]{1,200}(?=”)""")
# Messages put a one-time code first, or a few words after its cue.
_CODE_BEFORE = re.compile(r"(?<![0-9a-z])([0-9]{4,8})[】\]]? ?[(是为，,][^0-9\n。]{0,12}\Z")
_CODE_LATER = re.compile(rf"[^0-9\n。]{{1,12}}{_NO_COUNT}([0-9]{{6}})(?![0-9a-z])")


def find_fields(cues: Cues) -> Iterator[Match]:
    reached = 0
    for cue in cues.all:
        if cue.kind in _FIELDS and cue.start >= reached and (span := _value_of(cue, cues.text)):
            yield Match(*span, _FIELDS[cue.kind].label, CUED)
            reached = span[1]
    for born in _BORN.finditer(cues.text):
        if date := _DATE_BEFORE_BIRTH.search(cues.text, max(born.start() - _LONGEST_DATE, 0), born.start()):
            yield Match(*date.span(1), "BIRTHDAY", CUED)


def _value_of(cue: Cue, text: str) -> tuple[int, int] | None:
    field = _FIELDS[cue.kind]
    link = _LINK.match(text, cue.end)
    assert link
    if not link[0] and _ONE_WORD.match(text, cue.end - 1):  # As in tokenCount.
        return None
    is_assigned = bool(_ASSIGNS.search(link[0]))
    quoted = is_assigned and cue.kind in ("PASSWORD", "ACCOUNT") and _QUOTED.match(text, link.end())
    if quoted and text[link.end() - 2 : link.end()] not in ('""', "''"):
        is_value = quoted[0] == quoted[0].strip() and not _EMPTY.match(quoted[0])
        return quoted.span() if is_value else None
    value = field.value.match(text, link.end())
    if value and not _EMPTY.match(value[0]) and not text.endswith('""', 0, link.end()):
        is_doubtful = field.doubtful and field.doubtful.match(value[0])
        if is_assigned or not is_doubtful or (text[cue.end - 1] in "号名" and len(value[0]) > 2):
            return value.span()
    return _code_nearby(cue, text) if cue.kind == "CODE" else None


def _code_nearby(cue: Cue, text: str) -> tuple[int, int] | None:
    code = _CODE_LATER.match(text, cue.end) or _CODE_BEFORE.search(text, max(cue.start - 24, 0), cue.start)
    return code.span(1) if code else None
