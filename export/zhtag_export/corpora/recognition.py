"""Telling a labelled file's format from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from zhtag_export.corpora.cells import sentence_cells
from zhtag_export.corpora.formats.aishell import AISHELL
from zhtag_export.corpora.formats.brat import BRAT_ROW
from zhtag_export.corpora.formats.cmner import POST_ID
from zhtag_export.corpora.formats.conll import is_tag, token_and_tag
from zhtag_export.corpora.formats.conllu import CONLLU_ROW
from zhtag_export.corpora.formats.fewfc import is_fewfc
from zhtag_export.corpora.formats.finre import is_finre
from zhtag_export.corpora.formats.frames import SLOT_LINE
from zhtag_export.corpora.formats.label_studio import is_task, short_spans
from zhtag_export.corpora.formats.tagged import TAGGED
from zhtag_export.corpora.formats.uner import UNER_ROW
from zhtag_export.corpora.formats.word_pos import WORD_POS
from zhtag_export.corpora.json_records import json_records
from zhtag_export.corpora.lines import HAN, TOP, filled
from zhtag_export.corpora.sentence import LineError

_NO_CHINESE = "text without Chinese"
_JSON = re.compile(r'\s*\[?\s*\{\s*"')
_STRAY_TAG = re.compile(r'"?(O|[BIMES]-.+|[bmes]+|[BMES]+)"?')
_ROWS = {"conllu": CONLLU_ROW, "uner": UNER_ROW, "aishell": AISHELL, "brat": BRAT_ROW}
# Files of these kinds have spaces too, and would pass for words.
_NOT_WORDS = {
    "markup": re.compile(r"</?[A-Za-z?!][^<>]*>|\{\{\w+:|\[@[^][]+#\w+\*\]|^\s*\|.*\|\s*$|^[\w-]+: "),
    "JSON that is not records": re.compile(r"""^\s*[{(\[]+\s*["']\S|^\s*"\w+":"""),
    "text with a row of tags": re.compile(r"""(?:(?<!\w)(?:O|[BIMES][-_]\w+|\w+-[BIES])[\s,'"\x02]+){2}"""),
    "a dictionary": re.compile(r"^\S+\s+\d+(\s+[A-Za-z]+(\s+\d+)?)*\s*$"),
    "words joined to tags by another mark than /": re.compile(
        r"(?:[^\0-\x7f][_|#\\:][A-Za-z]+(?:\s+|$)\S*?){2}"
    ),
    "words with / or | between them": re.compile(r"^\S+(?: +[/|] +\S+){2,}(?: +[/|])?\s*$"),
    "syntax trees": re.compile(r"\([A-Z]{2,}[\w-]* +\(?[^\s()]"),
    "fastText's classes": re.compile(r"__label__"),
    "characters with spaces between them": re.compile(r"^(?:\S ){15,}\S?$"),
}
_ID_CELL = re.compile(r"[\w.-]+[,;](?!\d{3}\b)", re.ASCII)
_UNCUT = re.compile(rf"{HAN.pattern}{{7}}|{HAN.pattern}[，。！？]")
# A line of one word is at home in `words`, and one of a single character in `tagged`.
_HARMLESS = {
    "words": ("unlabelled text", _NO_CHINESE),
    "tagged": ("conll",),
    "conll": ("conll with unknown tags",),
}


def likely_formats(lines: Sequence[str]) -> list[str]:
    """The likeliest, then its serious rivals. One that cannot be read has a description for a name."""
    telling = [line for _, line in islice(filled(lines), 2000) if not line.startswith("#")][:500]
    if _JSON.match("".join(telling[:3])):
        return [_json_format(lines)]
    if telling and POST_ID.fullmatch(telling[0]):
        return ["cmner"]
    if (slot := telling and SLOT_LINE.fullmatch(telling[0])) and any(
        f"{slot[1]}}}" in line for line in lines
    ):
        return ["frames"]
    sentences = sentence_cells(telling, lambda *_: None)
    votes = [
        _looks_like(line[:5000], sentence[:5000]) for line, sentence in zip(telling, sentences, strict=True)
    ]
    if "brat" in votes:  # Its relations and comments may outnumber its spans.
        return ["brat"]
    counts = Counter(votes)
    # Titles and headings look like anything, and in a short file could outvote the rows.
    for vote in votes[:TOP]:
        if (
            vote not in ("unlabelled text", _NO_CHINESE, "conll with unknown tags")
            or len(votes) - counts[vote] < 2
        ):
            break
        counts[vote] -= 1
    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    harmless = _HARMLESS.get(ranked[0], ()) if ranked else ()
    return ranked[:1] + [
        name for name in ranked[1:] if name not in harmless and counts[name] > max(len(votes) / 4, 1)
    ]


def _json_format(lines: Sequence[str]) -> str:
    try:
        _, record = next(json_records(lines))
        if is_fewfc(record):
            return "fewfc"
        if is_task(record) or any(short_spans(each) for _, each in islice(json_records(lines), 500)):
            return "label-studio"
    except LineError:
        return "jsonl"  # Its reader will say what is wrong.
    return "doccano" if "Comments" in record or "relations" in record else "jsonl"


def _looks_like(line: str, sentence: str) -> str:
    """`sentence` is the line without a spreadsheet's quotes and other columns."""
    if _JSON.match(line):
        return "jsonl"
    for name, pattern in _ROWS.items():
        if pattern.fullmatch(line):
            return name
    if is_finre(line):
        return "finre"
    if (tagged := TAGGED.fullmatch(line)) and len(tagged[2]) > 1:
        return "tagged"
    columns, tokens = line.split(), sentence.split()
    if (row := token_and_tag(line)) and is_tag(row[1]) and len(columns) <= 5:
        return "conll"
    if sum(bool(WORD_POS.fullmatch(token)) for token in tokens) > len(tokens) / 2:
        return "word-pos"
    if len(columns) <= 5 and any(_STRAY_TAG.fullmatch(column) for column in columns):
        return "columns whose last is not the tag"
    if len(tokens) == 2 and tokens[1].isascii() and tokens[1][0].isalpha():
        return "conll with unknown tags"
    for name, pattern in _NOT_WORDS.items():
        if pattern.search(line):
            return name
    if not HAN.search(sentence):
        return _NO_CHINESE
    if _ID_CELL.match(sentence):
        return "a table without one clear column of sentences"
    uncut = sum(len(token) for token in tokens if _UNCUT.search(token))
    return "words" if len(tokens) > 1 and uncut <= len(sentence) / 2 else "unlabelled text"
