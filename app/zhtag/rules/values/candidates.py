"""Where a value may start."""

import re

from zhtag.rules.values import dates, money, written_times
from zhtag.rules.values.numerals import NUMERALS, THREE
from zhtag.rules.values.patterns import TO, either

# A run of letters and digits, with the marks inside it: v1.2.3, a@b.cn.
_WORD = "[0-9a-z][0-9a-z_]*"
_INNER_MARK = "(?:[.:/@%+-]|(?<=[0-9])·(?=[0-9]))"
_LATIN = f"{_WORD}(?:{_INNER_MARK}{_WORD})*"

# The commonest words with 一, which no reader need be asked about.
_ARTICLE = either(
    "一[些般样直定起切旦致种位名场次条家张部座句下]", "一个(?![半多月小钟星礼世季工交自昼亿百千])"
)
_NUMERAL = either(
    f"(?=[0-9]){_LATIN}",
    r"(?<![^\n \t:=(<>≤≥为是于约率])\.[0-9]+",  # .05, where the point cannot be a full stop.
    f"(?!万一|{_ARTICLE})[{NUMERALS}]+",
    "[数上几](?=[十百千万亿])",
    THREE,
)

_COUNT = f"(?:[0-9]+|[{NUMERALS}]+)"
_LAST_OF_RANKS = f"(?:{TO}|、){_COUNT}(?= ?[名位条项章节页集期届轮次天周年个])"
_PHONE_OR_CARD = "[0-9]{3,4}(?: [0-9]{4}){2,4}(?![0-9])"
_NO_VALUE = either(
    r"(?:https?://|www\.)[!-~]+",
    _LATIN,
    f"第 ?{_COUNT}(?:{_LAST_OF_RANKS})?",  # 第3名, 第8-18项
    "(?<![系传总])统一|[唯之单逐专万]一(?![十百千万])",
    "双 ?(?:十[一二]|1[12])",
)

# The first character of every branch, so that the search is quick to pass over all others.
_DATE_STARTS = "今昨去明大前后同次翌本当上下这每周星礼年月农阴旧正腊元第春除端清中重国劳儿圣情"
_TIME_STARTS = "凌早午傍晚夜深黎黄晨半ap"
_OTHER_STARTS = f"{NUMERALS}0-9a-z.参数几统唯之单逐专双"
_WORD_STARTS = _DATE_STARTS + _TIME_STARTS

_BEFORE_NUMERAL = rf"(?=\.?[0-9]|[数几上参]?[{NUMERALS}])"
# The group that matched tells what starts here. A match holds a whole run of digits or letters, so that
# where no value starts, the search goes on after the run, and none starts inside it.
CANDIDATE = re.compile(
    f"(?=[{_WORD_STARTS}{money.PREFIX_STARTS}{_OTHER_STARTS}])"
    + either(
        _PHONE_OR_CARD,
        f"(?P<numeral>{_NUMERAL})",
        f"(?P<word>(?=[{_WORD_STARTS}])(?={dates.OPENING}|{written_times.OPENING})(?:[ap]m|.))",
        "(?P<half>半)",
        f"(?P<currency>(?=[{money.PREFIX_STARTS}a-z]){money.PREFIX}{_BEFORE_NUMERAL})",
        _NO_VALUE,
    )
)
