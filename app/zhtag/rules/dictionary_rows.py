"""One row of a dictionary file, as jieba, HanLP, LAC or a spreadsheet writes it."""

import re
from collections.abc import Mapping

from zhtag.errors import InputError
from zhtag.rules.dictionary import HAN_GAP, MAX_ENTRY_CHARACTERS, Entry, NotAWord, Rule, Split

NumberedLines = list[tuple[int, str]]  # A file's lines that are not blank.

NUMBER = re.compile(r"\d+(\.\d+)?")
# What a spreadsheet makes of a number in its cell.
_CELL_NUMBER = re.compile(r"\d+([.,' \u00a0\u202f]\d+)*(E[+-]?\d+)?", re.IGNORECASE)
TAG = re.compile(r"[A-Za-z][\w-]{0,39}", re.ASCII)
# After a Latin word only these pass for a tag, so that "deep learning" stays one entry.
_JIEBA_TAG = re.compile(r"[a-z]{1,2}|nrt|nrfg|eng")
_USUAL_TAG = re.compile(r"[nv]?[a-z]|a[dgn]|g[bcgimp]|xc|eng|nr[fjt]g?|nsf|nt[chosu][bfh]?|nn[dt]|nh[dm]")
_SPACED_TAGS = re.compile(r"[A-Za-z]+ \d+( [A-Za-z]+ \d+)*|\d+ [A-Za-z]+")
_CAPITAL_TAG = re.compile(r"[A-Z]g|PER|LOC|ORG|TIME")  # HanLP's may be these. 华为 Mate 60 has none.
_MOST_WORDS = 10  # In a text with spaces that comes before HanLP's pairs.
_POS = re.compile(r"[a-z]{1,4}")
# What passes for LAC's tag after a slash: not those of km/h, CD/DVD and 安卓/iOS.
_TAG_AFTER_LATIN = re.compile(r"n[rstwz]?|PER|LOC|ORG|TIME|[A-Z][A-Z_]{4,}")
_TAG_AFTER_HAN = re.compile(rf"{_USUAL_TAG.pattern}|[A-Z][A-Z_0-9]+")

_HEADINGS = {
    name: field
    for field, names in {
        "text": "text word words term name entry entity keyword phrase 词 词语 词条 词汇 单词 术语 名称 名字 "
        "文本 关键词 关键字 实体 实体名 实体名称",
        "frequency": "frequency freq count weight 词频 频率 频次 频数 次数 权重",
        "pos": "pos nature flag 词性 词类",
        "label": "label type category class entitytype 标签 类别 类型 分类 种类 实体类型 实体类别",
        "tag": "tag",
    }.items()
    for name in names.split()
}
_HEADING_NOISE = re.compile(r"[(*].*|[ _]")  # As in 词条(必填), 名称* and entity_type.
_NAME_ENDINGS = ("名", "名称", "词", "name")  # 药品名称, product_name


def heading_fields(cells: list[str]) -> list[str | None] | None:
    """The field of each column, if this row is one of headings. It has the cells as `terms` gives them."""
    fields = [_HEADINGS.get(_HEADING_NOISE.sub("", cell)) for cell in cells]
    names = [at for at, cell in enumerate(cells) if not fields[at] and cell.endswith(_NAME_ENDINGS)]
    if names and "text" not in fields and any(fields):
        fields[names[0]] = "text"
    if "text" not in fields or len([cell for cell in cells if cell]) < 2:
        return None

    others = [cell for cell, field in zip(cells, fields, strict=True) if cell and field != "text"]
    if fields[0] == "text" and any(NUMBER.fullmatch(cell) or _USUAL_TAG.fullmatch(cell) for cell in others):
        return None  # 名称,n and word,5,nz are entries.
    has_another_field = any(field not in ("text", None) for field in fields)
    may_have_a_tag = any(map(TAG.fullmatch, others)) and "id" not in others
    return fields if has_another_field or not may_have_a_tag else None


def _tagged(text: str, tag: str) -> Entry:
    """LAC has one column for parts of speech and entity types."""
    return Entry(text, tag) if _POS.fullmatch(tag) else Entry(text, None, tag or None)


def _rule(text: str, *, frequency: str = "", pos: str = "", label: str = "") -> Rule:
    if frequency and not _CELL_NUMBER.fullmatch(frequency):
        raise InputError("the frequency is not a number")
    if pos and not TAG.fullmatch(pos):
        raise InputError(
            "a cell is neither a frequency nor a part of speech such as nz; "
            "a first row of headings such as text and label names other columns"
        )
    if frequency and _is_zero(frequency):
        return NotAWord(text)
    return Entry(text, pos or None, label or None)


def _is_zero(number: str) -> bool:
    digits, _, _exponent = number.lower().partition("e")
    return not digits.strip("0０.,")


def from_headed(cells: Mapping[str | None, str]) -> Rule:
    tagged = _tagged("", cells.get("tag", ""))
    return _rule(
        cells.get("text", ""),
        frequency=cells.get("frequency", ""),
        pos=cells.get("pos") or tagged.pos or "",
        label=cells.get("label") or tagged.label or "",
    )


def from_cells(cells: list[str]) -> Rule:
    """Text, an optional frequency, pos and label; or HanLP's text and pairs of pos and frequency."""
    text, *rest = cells
    while rest and not rest[-1]:
        rest.pop()
    if len(rest) == 1 and _SPACED_TAGS.fullmatch(rest[0]):
        rest = rest[0].split()
    if not rest:
        return Entry(text)
    if _are_pairs(rest):
        return _rule(text, pos=_most_frequent_tag(rest))

    has_empty_frequency = not rest[0] and len(cells) > 3
    frequency = rest.pop(0) if has_empty_frequency or _CELL_NUMBER.fullmatch(rest[0]) else ""
    if len(rest) > 2:
        raise InputError("too many columns; they are text, an optional frequency, pos and label")
    pos = rest[0] if rest else ""
    label = rest[1] if len(rest) == 2 else ""
    return _rule(text, frequency=frequency, pos=pos, label=label)


def _are_pairs(cells: list[str]) -> bool:
    """Of HanLP's: a tag and its count, and so on."""
    return len(cells) % 2 == 0 and not NUMBER.match(cells[0]) and all(map(NUMBER.fullmatch, cells[1::2]))


def _most_frequent_tag(pairs: list[str]) -> str:
    tags, counts = pairs[::2], [float(count) for count in pairs[1::2]]
    return tags[counts.index(max(counts))]


def _may_tag(word: str, tag: str, after_latin: re.Pattern[str]) -> bool:
    pattern = after_latin if word[-1].isascii() else TAG
    return tag.islower() and bool(pattern.fullmatch(tag))


def spaced_cells(line: str) -> list[str]:
    """The cells of a line of jieba's or HanLP's, whose text may hold spaces."""
    parts = line.split()
    size = _text_size(parts)
    return [" ".join(parts[:size]), *parts[size:]]


def _text_size(parts: list[str]) -> int:
    """How many of a line's parts are its text."""
    for size in range(1, min(_MOST_WORDS, len(parts) - 2) + 1):
        if _pairs_follow(parts, size):
            return size
    if len(parts) > 2 and NUMBER.fullmatch(parts[-2]) and TAG.fullmatch(parts[-1]):
        return len(parts) - 2
    if len(parts) > 1 and (NUMBER.fullmatch(parts[-1]) or _may_tag(parts[-2], parts[-1], _JIEBA_TAG)):
        return len(parts) - 1
    return len(parts)


def _pairs_follow(parts: list[str], size: int) -> bool:
    """Whether all but the first `size` parts are HanLP's pairs, and not the end of a name such as Mate 60."""
    pairs = parts[size:]
    tags = pairs[::2]
    if not _are_pairs(pairs) or not all(map(TAG.fullmatch, tags)):
        return False
    if size == 1 and len(tags) > 1:
        return True
    return _may_tag(parts[size - 1], tags[0], _USUAL_TAG) or bool(_CAPITAL_TAG.fullmatch(tags[0]))


def has_columns(cells: list[str]) -> bool:
    """Whether a line that was cut at commas, outside a table, can hardly be one word."""
    if len(cells) < 2 or not cells[0] or cells[0].isdigit():
        return False
    text, second = cells[:2]
    if NUMBER.fullmatch(second):
        is_thousands = len(cells) == 2 and text[-1].isdigit() and len(second) == 3  # As in 日产1,000.
        return not is_thousands
    tag = _USUAL_TAG if text[-1].isascii() else TAG
    return not second or bool(tag.fullmatch(second))


def from_slashes(line: str, *, sure: bool) -> Rule | None:
    """LAC's `word/TAG word word/TAG`. Unless `sure`, the tag must look like one, since TCP/IP has none."""
    parts: list[Entry] = []
    for token in line.split():
        part = _slashed_part(token, sure)
        if parts and _runs_on(parts[-1], token):
            part = part._replace(text=f"{parts.pop().text} {part.text}")
        parts.append(part)
        if len(part.text) > MAX_ENTRY_CHARACTERS:  # The row is bad, however it goes on.
            return part
    if not any(part.pos or part.label for part in parts):
        return None
    return parts[0] if len(parts) == 1 else Split(tuple(parts))


def _slashed_part(token: str, sure: bool) -> Entry:
    word, _, tag = token.rpartition("/")
    if not word or not tag:
        return Entry(token)
    usual = _TAG_AFTER_LATIN if word[-1].isascii() else _TAG_AFTER_HAN
    return _tagged(word, tag) if sure or usual.fullmatch(tag) else Entry(token)


def _runs_on(before: Entry, token: str) -> bool:
    """The space in "Maple Grid/PRODUCT" belongs to the word, unlike one after a tag or between hanzi."""
    return not before.pos and not before.label and not HAN_GAP.search(f"{before.text[-1]} {token[0]}")
