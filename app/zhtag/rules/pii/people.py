"""Names that their place gives away: after a field or a role, or beside a phone number or an address."""

import re
from collections.abc import Iterator, Sequence

from zhtag.rules.divisions import divisions
from zhtag.rules.match import PERSON, Match
from zhtag.rules.pii.cues import CUED, Cue, Cues
from zhtag.rules.surnames import GIVEN, SURNAME, SURNAMES, TITLE, WORDS_TOO

_HAN = "[㐀-鿿\U00020000-\U000323af]"
# Words that have a name's form, and often stand where one could.
_WORDS = (
    "谢谢|马上|周[一二三四五六日末年边]|金额|余[额下]|方[式便法面向案]|安[全装排心]|成[功为本立年员交]|明[天白确显年细]"
    "|[白全]天|时[间常]|高[兴度中一二三]|任[何意]|曾经|向[本其我原被]|应[当该向承]|于[本同今当是]|万[一元]|常[年用见]"
    "|文[件章本字化学]|关[于系心爱怀]|全[部家程名称国名]|单[位元方独]|管理|路[上过]|连[续同]|程[序度]|严[重格]|康复"
    "|包[含括]|付[款清]|查[询看明]|代[表理为]|商[家品量]|原[因本来则]|满[意足]|强[烈调]|海[外量]|乐[意于]|景[区点]"
    "|许[可多]|陈[述列]|黄[金色]|石[家油]|申[请报诉]|符合|尚[未有]|毕[业竟]|尤其|舒[服心]|施[工行]|项目|顾[客问]"
    "|苏[州宁]|温[馨度]|龙[头卡]|祝[你您福贺]|章程|纪[念录]|卫生|权[利益]|简[历单]|游[客戏]|花[了园]|云[南端]|农[民行]|房[东子]"
)
_A_WORD = re.compile(_WORDS)
# What a form says where it has no name, and what a sentence says about a field.
_NO_VALUE = re.compile(
    "[不未无没请必已可是的了和与或及在有要能会被就都也还吗呢啊吧您你我他她这那怎什哪谁]|本人|匿名|保密|同上|暂|待|略|测试"
    "|填|[修更]改|改|错|信息|电话|地址|性别|年龄|姓名|名称|格式|长度|为空|重复|设置|显示|默认|输入|客[户服]|用户|系统|管理员"
)
_FOLLOWING = "民间|一案|一[直起同家般定]|本人|同[志意学]|发[现生来]|来[电了到院访]|向本|名下"
_FOLLOWING += "|家[属里中]|成立|通[过知]|进行"
_GIVEN = rf"(?:(?!{_FOLLOWING}|{TITLE})[{GIVEN}])"
_LIKELY = re.compile(rf"{SURNAME}{_GIVEN}(?:(?![和向同来发]{_HAN}){_GIVEN})?")
_LONE_SURNAME = re.compile(SURNAME)
_SURNAMED = re.compile(rf"{SURNAME}{_HAN}{{1,2}}")
_TITLED = re.compile(rf"({SURNAME}{_HAN}{{0,2}}?)(?:{TITLE})")
_PET_NAME = re.compile(rf"[小老阿][{SURNAMES}{GIVEN}]{{1,2}}|([{GIVEN}])\1|{_HAN}{{1,3}}[哥姐妹叔姨]")
_DOTTED = re.compile(rf"{_HAN}{{1,8}}(?:·{_HAN}{{1,8}}){{1,3}}")
_MASKED = re.compile(rf"\*{{1,2}}{_HAN}{{1,2}}(?!{_HAN}|\*)")
_SPACED = re.compile(rf"{SURNAME}(?: {{1,2}}[{GIVEN}]){{1,2}}(?!{_HAN})")
_RUN = re.compile(f"{_HAN}{{1,9}}")
_FIRM = re.compile(f"{_HAN}{{0,12}}(?:公司|集团|银行|医院|学校|中心|商行|[局厂店部])")

_LINK = re.compile(
    r"""(?:\([^()\n]{1,8}\)|[)】\]]|[ \t:=>"'“「【\[]|\*\*(?=[: ])|[是为叫]|[改换写][成为]){0,8}"""
)
_AFTER_A_COMMA = re.compile(f"[,，|] ?({_HAN}{{2,4}})(?!{_HAN})")
_ASSIGNS = re.compile("[:=>是为叫]")
_CAPITALISED = "[A-Z](?:['-]?[A-Za-z]){1,19}(?![A-Za-z])"
_LATIN = re.compile(
    f"{_CAPITALISED}(?:(?:[ /]|, (?=[A-Z]{{2}})){_CAPITALISED}(?![:=])){{0,3}}(?![0-9_@=]|[.][a-z])"
)
_LOWER_LATIN = re.compile(r"[a-z]{2,20}(?: [a-z]{2,20}(?![:=a-z]))?(?![0-9a-z_.@(-])")
_NO_LATIN_NAME = re.compile(
    "(?:null|none|true|false|unknown|string|test|the|an?|not|is|id|vip|app|ai|ct|ok|per)\\b", re.ASCII
)
_NICKNAME = re.compile(
    r"""(?<=[“「【\["'])[^”」】\]"'\n]{1,24}(?=[”」】\]"'])|[^\s，,。;:!?、()"'“”&<>\[\]{}|]{1,16}"""
)
_AFTER_NICKNAME = re.compile("的(?:人|男子|女子|用户|网友|那个|账号)|的$")
_HANDLE = re.compile(
    rf"@(?<![0-9a-z].)(?!所有人|全体)((?=[0-9a-z_-]{{0,20}}{_HAN})[\w·-]{{2,20}})(?![\w.·-])"
)
_TIME = "[0-9]{1,4}[:/-][0-9 :/-]{2,18}"
_SPEAKER = re.compile(
    rf"\n(?P<time>\[?{_TIME}\]? ?)?(?P<name>{_HAN}{{2,3}})(?::|(?P<later_time> {{1,2}}{_TIME}))"
)

_NEIGHBOURS = ("PHONE", "ID_CARD", "BANK_CARD", "ADDRESS", "PASSPORT", "EMAIL")
_GAP = r"""[ \t，,;:、/|()"'<-]{0,4}"""
_WORD_BEFORE = re.compile(rf"(?<!{_HAN})({_HAN}{{2,5}}?)的?{_GAP}\Z")
_WORD_AFTER = re.compile(rf"{_GAP}({_HAN}{{2,4}}?)收?(?!{_HAN})")


def find_people(cues: Cues, others: Sequence[Match]) -> Iterator[Match]:
    """`others` are the text's other personal data."""
    spans = [span for cue in cues.all if cue.kind in _READERS for span in _READERS[cue.kind](cues, cue)]
    spans += [span for other in others if other.label in _NEIGHBOURS for span in _beside(cues, other)]
    spans += [handle.span(1) for handle in _HANDLE.finditer(cues.text)]
    spans += _speakers(cues.text)
    return (Match(start, end, PERSON, CUED) for start, end in spans)


def _has_a_names_form(word: str) -> bool:
    """A surname and the characters of a given name, or a pet name such as 小美."""
    return bool(_LIKELY.fullmatch(word) or _PET_NAME.fullmatch(word)) and not _is_something_else(word)


def looks_like_a_name(word: str) -> bool:
    """Of a whole word that stands where a name often does, so that its surname is enough."""
    is_surnamed = _SURNAMED.fullmatch(word) and word[0] in SURNAMES and not _A_WORD.match(word)
    return _has_a_names_form(word) or (bool(is_surnamed) and not _is_something_else(word))


def _is_something_else(word: str) -> bool:
    return (
        bool(_A_WORD.fullmatch(word) or _NO_VALUE.match(word) or _TITLED.fullmatch(word))
        or word in divisions()
    )


def _after_field(cues: Cues, cue: Cue) -> Iterator[tuple[int, int]]:
    link = _LINK.match(cues.text, cue.end)
    assert link
    is_assigned = cue.kind == "NAME" and (bool(_ASSIGNS.search(link[0])) or cues.text[cue.end - 1] == "叫")
    start = link.end()
    word = _AFTER_A_COMMA.match(cues.text, start)
    if word and cue.kind == "NAME" and looks_like_a_name(word[1]):
        yield word.span(1)
    for _ in range(10):
        end = _latin_name(cues, cue, start, is_assigned) or _chinese_name(cues, cue, start, is_assigned)
        if not end:
            return
        yield start, end
        if not cues.text.startswith(("、", "/"), end):
            return
        start, is_assigned = end + 1, False


def _latin_name(cues: Cues, cue: Cue, start: int, is_assigned: bool) -> int | None:
    text = cues.text
    if not "a" <= text[start : start + 1] <= "z" or _NO_LATIN_NAME.match(text, start):
        return None
    word = text[cue.start : cue.end]
    name = _LATIN.match(cues.plain.cased, start)
    # Anything has a `name`, and any word follows a role: the form of a Latin name must tell there.
    if word == "name":
        return name.end() if name and " " in name[0] and is_assigned else None
    if cue.kind == "ROLE" and not word.startswith(("mr", "ms", "dr")):
        return None
    name = name or (_LOWER_LATIN.match(text, start) if is_assigned else None)
    return name.end() if name else None


def _chinese_name(cues: Cues, cue: Cue, start: int, is_assigned: bool) -> int | None:
    """Where it ends."""
    text = cues.text
    if cue.kind == "NAME" and (odd := _MASKED.match(text, start) or _SPACED.match(text, start)):
        return odd.end()
    if not (run := _RUN.match(text, start)):
        return None
    if cue.kind == "NAME" and (dotted := _DOTTED.match(text, start)):
        return dotted.end()
    if titled := _TITLED.match(text, start):
        return titled.end(1) if cue.kind == "NAME" and not _A_WORD.match(text, start) else None
    # The next field may follow with nothing between: 姓名白雪电话138….
    next_cue = cues.first_within(start + 2, run.end())
    word = text[start : next_cue.start if next_cue else run.end()]
    if _NO_VALUE.match(word) or word in divisions() or cues.first_within(start, start + 1):
        return None
    if cue.kind == "NAME":
        is_personal = is_assigned and text[cue.start : cue.end] != "name"
        if looks_like_a_name(word) or (is_personal and len(word) <= 4 and not _FIRM.fullmatch(word)):
            return start + len(word)
    elif _PET_NAME.fullmatch(word) or (text[start - 1] in "=\"'" and looks_like_a_name(word)):
        return start + len(word)
    likely = _LIKELY.match(word)
    if not likely or _A_WORD.match(word) or word[:2] in divisions() or word[:3] in divisions():
        return None
    is_preposition = word[0] in "向于应曾"
    is_sure = (
        likely[0] == word
        or (cue.kind == "NAME" and not is_preposition)
        or (word[0] in SURNAMES and len(likely[0]) > 2)
    )
    return start + likely.end() if is_sure and not _FIRM.fullmatch(word) else None


def _after_nickname(cues: Cues, cue: Cue) -> Iterator[tuple[int, int]]:
    link = _LINK.match(cues.text, cue.end)
    assert link
    nickname = _NICKNAME.match(cues.text, link.end())
    if not nickname or _NO_LATIN_NAME.fullmatch(nickname[0]) or nickname[0] != nickname[0].strip():
        return
    if link[0].endswith(tuple("“「【[\"'")):
        yield nickname.span()
    elif ":" in link[0] or not _NO_VALUE.match(nickname[0]):
        rest = _AFTER_NICKNAME.search(nickname[0], 1)
        yield nickname.start(), nickname.start() + rest.start() if rest else nickname.end()


def _after_surname_cue(cues: Cues, cue: Cue) -> Iterator[tuple[int, int]]:
    if surname := _LONE_SURNAME.match(cues.text, cue.end):
        yield surname.span()


def _speakers(text: str) -> Iterator[tuple[int, int]]:
    """Those of an exported chat, where each line starts with who spoke."""
    for line in _SPEAKER.finditer(f"\n{text}"):
        is_timed = line["time"] or line["later_time"]
        if _has_a_names_form(line["name"]) and (is_timed or line["name"][0] not in WORDS_TOO):
            yield line.start("name") - 1, line.end("name") - 1


def _before(cues: Cues, at: int) -> Iterator[tuple[int, int]]:
    word = _WORD_BEFORE.search(cues.text, max(at - 10, 0), at)
    if word and looks_like_a_name(word[1]) and not _is_cue(cues, word):
        yield word.span(1)


def _beside(cues: Cues, other: Match) -> Iterator[tuple[int, int]]:
    cue = cues.last_before(other.start)
    has_its_cue = cue and cue.kind == other.label and cues.kind_before(other.start, close=True)
    yield from _before(cues, cue.start if cue and has_its_cue else other.start)
    word = _WORD_AFTER.match(cues.text, other.end)
    if word and looks_like_a_name(word[1]) and not _is_cue(cues, word):
        yield word.span(1)


def _is_cue(cues: Cues, word: re.Match[str]) -> bool:
    return cues.first_within(*word.span(1)) is not None


_READERS = {
    "NAME": _after_field,
    "ROLE": _after_field,
    "NICKNAME": _after_nickname,
    "SURNAME": _after_surname_cue,
    "SEX": lambda cues, cue: _before(cues, cue.start),
}
