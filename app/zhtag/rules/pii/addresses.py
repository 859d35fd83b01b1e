"""Postal addresses: found at a house or room number, or after a cue word, and followed out to both ends."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from zhtag.rules.divisions import divisions
from zhtag.rules.match import Match, united
from zhtag.rules.pii.cues import CUED, SHAPED, Cues

# The parts of an address.
_ROAD = "(?:(?<![铁网线电思])路|街(?!道)|大道|巷|胡同|弄)"
_ESTATE = (
    "(?:小区|园区|校区|[工商]业区|开发区|公寓|大厦|大楼|广场|中心|公馆|山庄|别墅|宿舍|家属院|写字楼|大学|学院|学部|市场|商场"
    "|国际|soho|[苑园城府庭邸郡邨厦]|(?<![台海])湾)"
)
_TOWN = "(?:[镇乡]|街道)"
_VILLAGE = "(?:[村屯庄寨]|社区)"
_DISTRICT = "[一-鿿][市区县]"
_PARTS = [re.compile(f"[一-鿿0-9a-z]{part}") for part in (_ROAD, _ESTATE, _TOWN, _VILLAGE, _DISTRICT)]
_NUMERAL = "零〇一二三四五六七八九十百"
_IN_DIGITS = "[a-z]{0,2}[0-9]{1,5}[a-z]?(?:-[0-9a-z]{1,4}){0,3}"
_COUNT = f"(?:[甲乙丙丁附负东西南北]?(?:{_IN_DIGITS}|[a-z]|[{_NUMERAL}]{{1,5}}))"
_BUILDING = "(?:号楼|号院|栋|幢|单元|室(?![内外友一二两三]))"
_HOUSE = "号(?![线车码口文令]|[上下]午|晚上|之?前(?![门台面排幢楼]))"
_PART = (
    rf"{_COUNT} ?(?:{_BUILDING}|{_HOUSE}|[弄巷段座楼层期区组队社排门梯户舍#]|房间?|商?铺)"
    f"(?:之[0-9{_NUMERAL}]{{1,2}})?"
)
_MEASURE = (
    "[0-9元块件平米居%万点时分秒名位次天周家条公多余届级度斤吨辆台套份种场张]| ?[年月日个人亿岁]|[.:/][0-9]"
)
_ROOM = rf"[a-z]?[0-9]{{1,5}}[a-z]?(?:-[0-9a-z]{{1,4}}(?![0-9])){{0,3}}(?![a-z]|{_MEASURE})"
_ONE_MORE = f"[ -]?(?:{_PART}|{_ROOM})"
_NEXT_DOORS = "(?:、[0-9]{1,5}){1,8}"  # As in 167、169号.

# Words of the sentence around an address. No name of a road or building is taken to hold one.
_CUE = "地址|住址|住所地?|户籍地?|居住地|[寄送发搬改][到往至去]|地点|所在地|位于|改[成为]|[家现]?住(?!宅)"
_STOP = (
    f"{_CUE}|[我你您他她咱]们?家?|[的了是在到请吗呢吧啊把被给及或从去往至于就也又这那说要让找叫离驻但]"
    "|(?<![路街道])与|还(?!建)有?|(?<![一-鿿])(?:和(?![平睦])|为)|(?<=[址点])为|来自|[收寄]件人|收货人|联系|电话|手机"
    "|谢谢|麻烦|已经|没有|可以|然后|客户|用户|业主|发生|举[行办]|进行|邮编|姓名|备注|尽快|[今明昨]天"
)
_LETTER = f"(?:(?!{_STOP})[一-鿿a-z·])"

# Where to look. Each pattern leads with a class, which lets the search skip all other characters.
_UNIT = re.compile(f"[号弄巷栋幢座单室组楼层舍#](?:(?<=[0-9a-z{_NUMERAL}].)|(?<=[0-9] .))")
_AFTER_A_PLACE = "(?<=[路街道巷弄苑园区厦村寓城期].)"
_AFTER_A_PLACE_NAME = "[这那][边里儿]|附近|旁边|对面|隔壁|门口|楼[上下]"
_NO_MORE_NAMES = f"(?![0-9a-z一-鿿.:/%_-])|[了就吧吗呢啊等找]|{_AFTER_A_PLACE_NAME}"
_ENDS_A_CLAUSE = f"(?<=[一-鿿a-z _].)(?=[0-9a-z_-]{{0,12}}(?:{_NO_MORE_NAMES}))"
_COUNTS_NOTHING = f"(?![0-9]{{5}}|[0-9]{{0,4}}(?![0-9])(?:{_MEASURE}))"
_IN_A_SENTENCE = "(?<= .)[0-9-]{0,12} [一-鿿]"  # Where a writer puts spaces around every number.
_BARE_NUMBER = re.compile(f"[0-9](?:{_AFTER_A_PLACE}|{_ENDS_A_CLAUSE}(?!{_IN_A_SENTENCE})){_COUNTS_NOTHING}")
_COUNT_BEFORE = re.compile(rf"{_COUNT} ?\Z")
_LETTERS_BEFORE = re.compile(r"[a-z]{0,2}\Z")
_ANY_PART = re.compile("[路街道巷弄同区县市镇乡村苑园城府湾庭邸郡邨厦寓场心馆庄墅舍院楼际部栋幢元室号座]")
_TAIL = re.compile(
    rf"(?:{_ONE_MORE}|[，,](?={_COUNT}{_BUILDING})|{_NEXT_DOORS}[号室]"
    rf"| ?{_LETTER}{{1,12}}(?:{_ESTATE}|{_ROAD}(?={_PART}))"
    rf"| ?{_LETTER}{{1,10}}?(?={_COUNT}(?:{_BUILDING}|[座楼层期]))){{0,12}}"
)
# People end an address with a firm, a shop or a landmark, which no pattern describes.
# In a sentence, only its last word or number shows where that ends, or a word such as 附近 after it.
_PREMISES = (
    "公司|集团|银行|[支分]行|学校|[大中小]学|中心|超市|百货|商行|物业|前台|服务台|门卫室?|(?:传达|办公|地下)室|专柜|仓库|车间|驿站|快递柜"
    "|科技|电器|电子|服饰|机械|[实纸鞋]业|贸易|物流|家居|汽车|食品|[店厂][区面房]?|[馆局院厅铺站]|[市业售卖]部|[务究出理]所|[事理]处"
    "|柜台|丰巢|门[面市岗]|[东西南北前后侧大]门|保安室|大楼|[商车]城|[内外儿产牙眼卫务射验]科"
)
_IN_A_NAME = rf"(?:{_LETTER}|[_#-]|\({_LETTER}{{1,12}}\)|(?<![0-9])[0-9]{{1,5}}(?![0-9]))"
_FREE_TAIL = re.compile(f"{_IN_A_NAME}{{0,30}}")
_NAMED_TAIL = re.compile(
    f"{_IN_A_NAME}{{0,30}}(?:{_PREMISES})(?:{_ONE_MORE}){{0,3}}"
    f"|(?:(?!{_AFTER_A_PLACE_NAME}){_IN_A_NAME}){{1,16}}(?={_AFTER_A_PLACE_NAME})"
    f"|{_IN_A_NAME}{{0,16}}(?<=[0-9])f?(?={_NO_MORE_NAMES})"
)

_REACH = 60
_PLACE = "\ue000"  # Stands for each character of a division's name, which may hold a stop word.
_BREAK = re.compile(
    rf"{_STOP}|[0-9]{{6,}}|[^一-鿿0-9a-z·{_PLACE}_#-]"
    rf"(?<![{_PLACE}省市区县镇乡道路街村园苑厦] )(?<![省市区县镇道{_PLACE}][，,/])"
)
_CUE_BEFORE = re.compile(rf"(?:{_CUE}|addr(?:ess)?)[是为在于:=，\"' \t]{{0,4}}\Z")
_TOWARDS = ("在", "到", "去", "往", "到了", "去了")
_FIRST_NAME = re.compile(rf"[一-鿿]*?(?=[区县镇乡村]|{_ROAD}|{_ESTATE}|[0-9a-z])")

# A sure sign makes a stretch an address. A weaker one needs more of its other parts, or a cue.
_SURE = re.compile(
    rf"[一-鿿]{{2}}(?<![走道套逛上这那]){_ROAD}(?:.段)?[ _-]?{_COUNT}(?:{_NEXT_DOORS})? ?(?:{_HOUSE}|[弄巷])"
    rf"|[一-鿿]{{2}}(?:{_ESTATE}|{_ROAD}|村) ?(?:{_PART})?"
    rf"(?:(?!一[栋幢]){_COUNT} ?{_BUILDING}|[0-9]+-[0-9]+-[0-9]{{3}}|{_COUNT}[座楼层#舍]{_ONE_MORE})"
    rf"|(?!一[栋幢].{{1,3}}层){_COUNT}{_BUILDING}{_ONE_MORE}"
    rf"|[一-鿿]{{2}}(?<![第于在至到从为是期])[0-9]{{1,3}}-[1-9]-(?!19|20)[0-9]{{3,4}}(?![0-9-])"
    rf"|[一-鿿][a-z]座{_ONE_MORE}|[镇乡][一-鿿]{{1,6}}村[一-鿿]{{0,4}}{_COUNT}[号组]"
)
_PLACE_AND_NUMBER = re.compile(
    rf"(?:{_ESTATE}|{_ROAD}|{_VILLAGE}|[镇乡里道条坊区])[ _-]?"
    rf"(?:(?![{_NUMERAL}]座){_COUNT} ?(?:{_HOUSE}|[组座楼层室#舍])|{_ROOM})|(?!一[栋幢]){_COUNT}{_BUILDING}"
)
_NUMBER = re.compile(rf"(?!一[层组]|[{_NUMERAL}]座){_COUNT} ?(?:{_HOUSE}|[组座楼层#舍弄巷])|{_ROOM}")
_DOOR = re.compile(r"(?:(?<![0-9])[0-9]{1,3}-[0-9]{3,4}|[0-9]{2}[号室])\Z")
_FIELD_LINK = re.compile(r"""(?:改[成为到]|[是为在于:=， \t"'】\]]){0,5}""")
_AFTER_A_PHONE = re.compile("[ \t，,;]{0,3}(?=[一-鿿]{4})")
_BETWEEN_PARTS = f"[ ，,/-](?<=[省市区县{_PLACE}].)(?={_PLACE}|[一-鿿]{{1,6}}[市区县镇乡路街])"
_FIELD = re.compile(f"(?:{_PLACE}|{_LETTER}|[0-9]{{1,5}}(?![0-9])|{_BETWEEN_PARTS}){{4,60}}")
_LAST_PART = re.compile(rf".+(?:{_ROAD}|{_ESTATE}|{_TOWN}|{_VILLAGE}|[组口边面近旁])")
_IN_ENGLISH = re.compile(
    r"(?:(?:flat|room|rm|unit|apt|no)\.? ?[0-9a-z-]{1,6},? |[0-9]{1,5}[a-z]?,? )[0-9a-z ,./'-]{0,80}"
    r"\b(?:road|rd|street|st|avenue|ave|lane)\b(?:\.?, [a-z][a-z ]{2,20}[a-z](?![a-z@:=])){0,4}"
)


class _Head(NamedTuple):
    """The names before a number."""

    start: int
    is_cued: bool
    opens_clause: bool
    is_located: bool  # It follows 在, 到 or their like.
    divisions: int


@cache
def _divisions() -> AhoCorasick:
    return AhoCorasick(sorted(divisions()), matchkind=MatchKind.LeftmostLongest)


def find_addresses(cues: Cues, numbers: Sequence[Match]) -> Iterator[Match]:
    """`numbers` are the text's phone numbers and the like, whose first digits are no room's."""
    text = _blanked(cues.text, united(numbers))
    yield from _numbered(text)
    for cue in cues.all:
        if cue.kind == "ADDRESS" and (link := _FIELD_LINK.match(cues.text, cue.end)):
            yield from _unnumbered(text, link.end(), is_field=":" in link[0])
    for number in numbers:
        if number.label == "PHONE" and (gap := _AFTER_A_PHONE.match(text, number.end)):
            yield from _unnumbered(text, gap.end(), is_field=False)


def _blanked(text: str, spans: Sequence[Match]) -> str:
    pieces: list[str] = []
    position = 0
    for span in spans:
        pieces += text[position : span.start], "|" * (span.end - span.start)
        position = span.end
    return "".join([*pieces, text[position:]])


def _numbered(text: str) -> Iterator[Match]:
    anchors = sorted(anchor.start() for pattern in (_UNIT, _BARE_NUMBER) for anchor in pattern.finditer(text))
    position = 0
    for at in anchors:
        if at < position or not _ANY_PART.search(text, max(at - 16, 0), at + 6):
            continue
        count = (_LETTERS_BEFORE if text[at].isdigit() else _COUNT_BEFORE).search(text, max(at - 16, 0), at)
        if not count or (end := _end(_TAIL, text, count.start())) <= at:
            continue
        head = _head(text, count.start())
        if _is_address(text, head, count.start(), end):
            end = _end(_FREE_TAIL if head.is_cued or head.opens_clause else _NAMED_TAIL, text, end)
            yield Match(head.start, end, "ADDRESS", SHAPED)
        position = end


def _is_address(text: str, head: _Head, number: int, end: int) -> bool:
    if _SURE.search(text, head.start, end):
        return True
    parts = _count_parts(text, head.start, end)
    signs = parts + min(head.divisions, 2) + head.is_cued
    is_gone_to = head.is_located and number - head.start > 3 and bool(_DOOR.search(text, number, end))
    if _PLACE_AND_NUMBER.search(text, head.start, end):
        stands_alone = head.opens_clause and number - head.start > 2 and not text[end : end + 1].isalpha()
        return signs + (stands_alone or is_gone_to) >= 2
    # In 寄到上海5号, nothing but a city is named, and the number is a day.
    has_number = _NUMBER.match(text, number) or _DOOR.search(text, number, end)
    return bool(parts and has_number) and signs + (head.opens_clause or is_gone_to) >= 3


def _count_parts(text: str, start: int, end: int) -> int:
    return sum(1 for part in _PARTS if part.search(text, start, end))


def _unnumbered(text: str, start: int, *, is_field: bool) -> Iterator[Match]:
    """After a cue, a street, a building or a village is an address too."""
    if english := _IN_ENGLISH.match(text, start):
        yield Match(*english.span(), "ADDRESS", CUED)
    written = text[start : start + _REACH]
    places = _divisions().find_matches_as_indexes(written)
    has_division = bool(places) and places[0][1] <= 2
    field = _FIELD.match(_masked(written, places))
    if not field:
        return
    parts = _count_parts(written, 0, field.end())
    if is_field and (parts or has_division):
        yield Match(start, start + field.end(), "ADDRESS", CUED)
        return
    named = _LAST_PART.match(written, 0, field.end())
    if parts + has_division >= 2 and named and named[0] not in divisions():
        yield Match(start, _end(_TAIL, text, start + named.end()), "ADDRESS", CUED)


def _end(tail: re.Pattern[str], text: str, position: int) -> int:
    found = tail.match(text, position)
    return found.end() if found else position


def _masked(text: str, places: list[tuple[int, int, int]]) -> str:
    for _, start, end in places:
        text = text[:start] + _PLACE * (end - start) + text[end:]
    return text


def _head(text: str, position: int) -> _Head:
    origin = max(position - _REACH, 0)
    origin = max(origin, text.rfind("\n", origin, position) + 1)
    places = _divisions().find_matches_as_indexes(text[origin:position])
    before = _masked(text[origin:position], places)
    start = max((stop.end() for stop in _BREAK.finditer(before)), default=0)
    start += len(before[start:]) - len(before[start:].lstrip("_#-·"))
    is_cued = bool(_CUE_BEFORE.search(before, 0, start))
    opens_clause = start == 0 or not before[start - 1].isalpha()
    is_located = before.endswith(_TOWARDS, 0, start)
    firsts = [first for _, first, _ in places if first >= start]
    if firsts and firsts[0] - start > 4 and not _count_parts(before, start, firsts[0]):
        start, opens_clause = firsts[0] - 2 * before.endswith("中国", start, firsts[0]), False
    elif not firsts and not is_cued and (name := _FIRST_NAME.match(before + "0", start)) and len(name[0]) > 8:
        start, opens_clause = name.end() - 6, False  # Nothing shows where the name begins.
    return _Head(origin + start, is_cued, opens_clause, is_located, len(firsts))
