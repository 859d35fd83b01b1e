"""One row of a dictionary file, as jieba, HanLP, LAC or a spreadsheet writes it."""

import re
from collections.abc import Mapping

from zhtag.errors import InputError
from zhtag.rules.dictionary import HAN_GAP, Entry, NotAWord, Rule, Split

NUMBER = re.compile(r"\d+(\.\d+)?")
# What a spreadsheet makes of a number in its cell.
_CELL_NUMBER = re.compile(r"\d+([.,' \u00a0\u202f]\d+)*(E[+-]?\d+)?", re.IGNORECASE)
TAG = re.compile(r"[A-Za-z][\w-]{0,39}", re.ASCII)
# After a Latin word only these pass for a tag, so that "deep learning" stays one entry.
_JIEBA_TAG = re.compile(r"[a-z]{1,2}|nrt|nrfg|eng")
_USUAL_TAG = re.compile(r"[nv]?[a-z]|a[dgn]|g[bcgimp]|xc|eng|nr[fjt]g?|nsf|nt[chosu][bfh]?|nn[dt]|nh[dm]")
_SPACED_TAGS = re.compile(r"[A-Za-z]+ \d+( [A-Za-z]+ \d+)*|\d+ [A-Za-z]+")
_CAPITAL_TAG = re.compile(r"[A-Z]g|PER|LOC|ORG|TIME")  # HanLP's may be these. 华为 Mate 60 has none.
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
_NAME_ENDINGS = ("名", "名称", "词", "name")  # 药品名称, product_name


def heading_fields(cells: list[str]) -> list[str | None] | None:
    """The field of each column, if this row is one of headings. It has the cells as `terms` gives them."""
    fields = [_HEADINGS.get(re.sub(r"[(*].*|[ _]", "", cell)) for cell in cells]
    named = [place for place, cell in enumerate(cells) if not fields[place] and cell.endswith(_NAME_ENDINGS)]
    if named and "text" not in fields and any(fields):
        fields[named[0]] = "text"
    others = [cell for cell, field in zip(cells, fields, strict=True) if cell and field != "text"]
    if "text" not in fields or sum(map(bool, cells)) < 2:
        return None
    # 名称,n and word,5,nz are entries.
    if fields[0] == "text" and any(NUMBER.fullmatch(cell) or _USUAL_TAG.fullmatch(cell) for cell in others):
        return None
    if any(field not in ("text", None) for field in fields) or not any(map(TAG.fullmatch, others)):
        return fields
    return fields if "id" in others else None


def _tagged(text: str, tag: str) -> Entry:
    """LAC has one column for parts of speech and entity types."""
    return Entry(text, tag) if _POS.fullmatch(tag) else Entry(text, None, tag or None)


def _rule(text: str, frequency: str, pos: str, label: str) -> Rule:
    if frequency and not _CELL_NUMBER.fullmatch(frequency):
        raise InputError(f"{frequency[:40]!r} is not a frequency")
    if pos and not TAG.fullmatch(pos):
        raise InputError(
            f"{pos[:40]!r} is neither a frequency nor a part of speech such as nz; "
            "a first row of headings such as text and label names other columns"
        )
    if frequency and not re.sub("[eE].*", "", frequency).strip("0０.,"):
        return NotAWord(text)
    return Entry(text, pos or None, label or None)


def from_headed(cells: Mapping[str | None, str]) -> Rule:
    tagged = _tagged("", cells.get("tag", ""))
    pos, label = cells.get("pos") or tagged.pos or "", cells.get("label") or tagged.label or ""
    return _rule(cells.get("text", ""), cells.get("frequency", ""), pos, label)


def from_cells(cells: list[str]) -> Rule:
    """Text, an optional frequency, pos and label; or HanLP's text and pairs of pos and frequency."""
    text, *rest = cells
    while rest and not rest[-1]:
        rest.pop()
    if len(rest) == 1 and _SPACED_TAGS.fullmatch(rest[0]):
        rest = rest[0].split()
    tags, counts = rest[::2], rest[1::2]
    if (
        counts
        and len(tags) == len(counts)
        and all(map(NUMBER.fullmatch, counts))
        and not NUMBER.match(tags[0])
    ):
        return _rule(text, "", max(zip(tags, counts, strict=True), key=lambda pair: float(pair[1]))[0], "")
    frequency = (
        rest.pop(0) if rest and (_CELL_NUMBER.fullmatch(rest[0]) or (not rest[0] and len(cells) > 3)) else ""
    )
    if len(rest) > 2:
        raise InputError("too many columns; they are text, an optional frequency, pos and label")
    return _rule(text, frequency, *(*rest, "", "")[:2])


def _may_tag(word: str, tag: str, after_latin: re.Pattern[str]) -> bool:
    return tag.islower() and bool((after_latin if word[-1].isascii() else TAG).fullmatch(tag))


def spaced_cells(line: str) -> list[str]:
    """The cells of a line of jieba's or HanLP's, whose word may hold spaces."""
    parts = line.split()
    for size in range(2 - len(parts) % 2, len(parts) - 1, 2)[:5]:
        tags, counts = parts[size::2], parts[size + 1 :: 2]
        first = _may_tag(parts[size - 1], tags[0], _USUAL_TAG) or (size == 1 and len(tags) > 1)
        if (
            (first or _CAPITAL_TAG.fullmatch(tags[0]))
            and all(map(TAG.fullmatch, tags))
            and all(map(NUMBER.fullmatch, counts))
        ):
            return [" ".join(parts[:size]), *parts[size:]]
    if len(parts) > 2 and NUMBER.fullmatch(parts[-2]) and TAG.fullmatch(parts[-1]):
        return [" ".join(parts[:-2]), *parts[-2:]]
    if len(parts) > 1 and (NUMBER.fullmatch(parts[-1]) or _may_tag(parts[-2], parts[-1], _JIEBA_TAG)):
        return [" ".join(parts[:-1]), parts[-1]]
    return [" ".join(parts)]


def has_columns(cells: list[str]) -> bool:
    """Whether a line that was cut at commas, outside a table, can hardly be one word."""
    text, *rest = cells
    if not rest or not text or text.isdigit():
        return False
    thousands = text[-1].isdigit() and len(rest[0]) == 3 and len(rest) == 1
    tag = _USUAL_TAG if text[-1].isascii() else TAG
    return not rest[0] or bool(tag.fullmatch(rest[0]) or (NUMBER.fullmatch(rest[0]) and not thousands))


def from_slashes(line: str, *, sure: bool) -> Rule | None:
    """LAC's `word/TAG word word/TAG`. Unless `sure`, the tag must look like one, since TCP/IP has none."""
    parts: list[Entry] = []
    tagged = False
    for token in line.split():
        word, _, tag = token.rpartition("/")
        usual = _TAG_AFTER_LATIN if word[-1:].isascii() else _TAG_AFTER_HAN
        if word and tag and (sure or usual.fullmatch(tag)):
            part, tagged = _tagged(word, tag), True
        else:
            part = Entry(token)
        # The space in "Maple Grid/PRODUCT" belongs to the word.
        if (
            parts
            and parts[-1] == Entry(parts[-1].text)
            and not HAN_GAP.search(f"{parts[-1].text[-1]} {token[0]}")
        ):
            part = part._replace(text=f"{parts.pop().text} {part.text}")
        parts.append(part)
    if not tagged:
        return None
    return parts[0] if len(parts) == 1 else Split(tuple(parts))
