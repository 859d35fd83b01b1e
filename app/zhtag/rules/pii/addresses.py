"""Postal addresses: found at a house or room number, or after a cue word, and followed out to both ends."""

import re
from collections.abc import Iterator
from functools import cache

from ahocorasick_rs import AhoCorasick, MatchKind

from zhtag.rules.divisions import divisions
from zhtag.rules.match import Match
from zhtag.rules.pii.cues import CUED, SHAPED

_HOME = "地址|住址|住所地?|户籍地?|居住地|家住|现住|住在|家在|[寄送][到往至去]|收货地址?"
_CUE = f"{_HOME}|地点|所在地|位于|[发搬改][到往至去]|改[成为]"
# Words of the sentence around an address. No name of a road or building is taken to hold one.
_STOP = (
    f"{_CUE}|[我你您他她咱]们?家?|[的了是在到请吗呢吧啊把被给及或从去往至于就也又这那说要让找叫离驻但]"
    "|(?<![路街道])与|住(?!宅)|还(?!建)有?|(?<![一-鿿])(?:和(?![平睦])|为)|(?<=[址点])为|来自|[收寄]件人|收货人|联系|电话|手机"
    "|谢谢|麻烦|已经|没有|可以|旁边|附近|对面|门口|然后|客户|用户|业主"
)
_LETTER = f"(?:(?!{_STOP})[一-鿿a-z·])"
_ROAD = "(?:路|街|大道|巷|胡同|弄)"
_ESTATE = (
    "(?:小区|社区|园区|校区|公寓|大厦|大楼|广场|中心|公馆|新村|山庄|别墅|宿舍|家属院|写字楼|大学|学院|soho"
    "|[苑园城府湾庭邸郡])"
)
_VILLAGE = "[村屯庄寨镇乡里道条坊]"

_COUNT = (
    "(?:[甲乙丙丁附负东西南北]?"
    "(?:[a-z]{0,2}[0-9]{1,5}[a-z]?(?:-[0-9a-z]{1,4}){0,3}|[a-z]|[零〇一二三四五六七八九十百]{1,5}+))"
)
_BUILDING = "(?:号楼|号院|栋|幢|单元|室(?![内外友]))"
_PART = (
    rf"{_COUNT} ?(?:{_BUILDING}|号(?![线车码口]|[上下]午|晚上)"
    "|[弄巷段座楼层期区组队社排门梯户舍#]|房间?|商?铺)"
    "(?:之[0-9一二三四五六七八九十]{1,2})?"
)
_ROOM = r"[a-z]?[0-9]{1,4}(?:-[0-9a-z]{1,4}){1,3}|[0-9]{1,2}f"
_ROOM += r"|(?<=[栋幢元楼层座号#门梯厦寓心 -])[a-z]?[0-9]{3,4}[a-z]?"
_ROOM = rf"(?:{_ROOM})(?![0-9a-z元块年月日个人件平米居%]|[ .:-][0-9]{{2}})"
_NUMBERS = rf"(?:[ -]?(?:{_PART}|{_ROOM}))"
_TAIL = re.compile(
    rf"(?:{_NUMBERS}|[，,](?={_COUNT}{_BUILDING})"
    rf"| ?{_LETTER}{{1,12}}(?:{_ESTATE}|{_ROAD}(?={_PART}))"
    rf"| ?{_LETTER}{{1,10}}?(?={_COUNT}(?:{_BUILDING}|[座楼层期]))){{0,12}}"
)
_FIRST_NUMBER = re.compile(
    rf"(?=[0-9a-z甲乙丙丁附一二三四五六七八九十])(?<![0-9a-z])(?!一弄|一[栋幢座层](?!.单元|[0-9]{{3}}(?!米)))"
    rf"(?:(?:(?<=[一-鿿])|(?<=[一-鿿] ))"
    rf"(?:{_COUNT} ?[号弄巷栋幢座单室组楼层#]|[0-9]{{1,3}}-[0-9])|{_COUNT}{_BUILDING})"
)
_AFTER_CUE = re.compile(
    rf"(?:{_HOME})(?:改[成为到]|[是为在:， ]){{0,3}}"
    rf"(?:{_LETTER}| (?<=[省市区县] )){{4,40}}(?:{_ROAD}|{_ESTATE}|[村镇乡]|街道)"
)

_REACH = 50
_PLACE = "\ue000"  # Stands for each character of a division's name, which may hold a stop word.
_BREAK = re.compile(
    rf"{_STOP}|[0-9]{{5,}}|[^一-鿿0-9a-z·{_PLACE}]"
    rf"(?<![{_PLACE}省市区县镇乡道路街村园苑厦] )(?<![省市区县镇道{_PLACE}][，,/-])"
)
_CUE_BEFORE = re.compile(rf"(?:{_CUE}|住)[是为在:， \t]{{0,3}}$")
_FIRST_NAME = re.compile(rf"[一-鿿]*?(?=[区县镇乡村]|{_ROAD}|{_ESTATE}|[0-9a-z])")

# A sure sign makes a stretch an address. A weak one needs a cue or a division too, and a bare number both.
_SURE = re.compile(
    rf"[一-鿿]{{2}}(?<![线思走道铁网套电一逛上这那]){_ROAD}(?:.段)? ?{_COUNT} ?[号弄巷]"
    rf"|[一-鿿]{{2}}(?:{_ESTATE}|{_ROAD}|村) ?(?:{_PART})?"
    rf"(?:{_COUNT} ?{_BUILDING}|[0-9]+-[0-9]+-[0-9]{{3}}|{_COUNT}[座楼层#]{_NUMBERS})"
    rf"|(?!一[栋幢].{{1,3}}层){_COUNT}{_BUILDING}{_NUMBERS}|[镇乡][一-鿿]{{1,6}}村[一-鿿]{{0,4}}{_COUNT}[号组]"
)
_WEAK = re.compile(
    rf"(?:{_ESTATE}|{_ROAD}|{_VILLAGE}) ?(?:{_COUNT} ?[号组座楼层室#]|[0-9]+-[0-9])|{_COUNT}{_BUILDING}"
)


@cache
def _divisions() -> AhoCorasick:
    return AhoCorasick(sorted(divisions()), matchkind=MatchKind.LeftmostLongest)


def find_addresses(text: str) -> Iterator[Match]:
    position = 0
    while number := _FIRST_NUMBER.search(text, position):
        end = _end(text, number.start())
        if end > number.start():
            start, context = _start(text, number.start())
            # In 寄到上海5号, nothing but a city is named, and the number is a day.
            vouched = context == 2 and text[start : number.start()] not in divisions()
            if vouched or _SURE.search(text, start, end) or (context and _WEAK.search(text, start, end)):
                yield Match(start, end, "ADDRESS", SHAPED)
        position = max(end, number.end())
    for cued in _AFTER_CUE.finditer(text):
        start, context = _start(text, cued.end())
        if context == 2:
            yield Match(start, _end(text, cued.end()), "ADDRESS", CUED)


def _end(text: str, position: int) -> int:
    tail = _TAIL.match(text, position)
    return tail.end() if tail else position


def _start(text: str, position: int) -> tuple[int, int]:
    """Where the names before `position` begin, and how many of a cue and a division vouch for them."""
    origin = max(position - _REACH, 0)
    before = text[origin:position]
    for _, start, end in _divisions().find_matches_as_indexes(before):
        before = before[:start] + _PLACE * (end - start) + before[end:]
    start = max((stop.end() for stop in _BREAK.finditer(before)), default=0)
    cued = bool(_CUE_BEFORE.search(before, 0, start))
    if (division := before.find(_PLACE, start)) >= 0:
        if not cued or division - start > 4:
            start = division - 2 * before.endswith("中国", start, division)
    elif not cued and (name := _FIRST_NAME.match(before + "0", start)) and len(name[0]) > 6:
        start = name.end() - 4  # Nothing shows where the name begins.
    return origin + start, cued + (division >= 0)
