"""Telling a labelled file's format from its first lines."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice, takewhile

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

_JSON = re.compile(r'\s*\[?\s*\{\s*"')
_ROWS: dict[str, Callable[[str], object]] = {
    "conllu": CONLLU_ROW.fullmatch,
    "uner": UNER_ROW.fullmatch,
    "aishell": AISHELL.fullmatch,
    "brat": BRAT_ROW.fullmatch,
    "finre": is_finre,
}

# What a line is called that is in no format.
_PLAIN = "unlabelled text"
_OTHER = "none of the known formats"

# Every format but `words` has a strict reader, while any line can be cut at its spaces. So `words` is the
# one format that must be proved, by what its tokens look like.
_ASCII_MARK = re.compile(r"[!-/:-@\[-`{-~]")
_PUNCTUATION = re.compile(r"""[-,.;:!?"'()\[\]%&@#+~*$]+|[^\w\0-\x7f]+""")
_LATIN_OR_NUMBER = re.compile(r"[-+$]?[A-Za-z0-9]+(?:[-.,:/'&@]+[A-Za-z0-9]+)*[%.+]*")
_MARK_OF_NUMBER = re.compile(r"(?<=\d)(?:[-.,:/](?=\d)|%)")
_TAG = re.compile(r'"?(O|[BIMES]-.+|[bmes]+|[BMES]{2,})"?')
_UNCUT = re.compile(rf"{HAN.pattern}{{7}}|{HAN.pattern}[，。！？]")
_MOST_COLUMNS = 5  # Of a file with a token on each line.
_MOST_SINGLES = 15  # A longer line of single characters was spaced out, not cut into words.


def likely_formats(lines: Sequence[str]) -> list[str]:
    """The likeliest, then its serious rivals. One that cannot be read has a description for a name."""
    telling = [line for _, line in islice(filled(lines), 2000) if not line.startswith("#")][:500]
    if _JSON.match("".join(telling[:3])):
        return [_json_format(lines)]
    if telling and POST_ID.fullmatch(telling[0]):
        return ["cmner"]
    if telling and _starts_frames(telling[0], lines):
        return ["frames"]
    sentences = sentence_cells(telling, lambda *_: None)
    votes = [
        _looks_like(line[:5000], sentence[:5000]) for line, sentence in zip(telling, sentences, strict=True)
    ]
    if "brat" in votes:  # Its relations and comments may outnumber its spans.
        return ["brat"]
    return _winners(votes)


def _starts_frames(first: str, lines: Sequence[str]) -> bool:
    slot = SLOT_LINE.fullmatch(first)
    return slot is not None and any(slot[1] + "}" in line for line in lines)


def _winners(votes: list[str]) -> list[str]:
    counts = Counter(votes)
    if len(votes) - counts[_PLAIN] >= 2:  # In a short file, a title and headings could outvote the rows.
        titles = list(takewhile(lambda vote: vote == _PLAIN, votes[:TOP]))
        counts[_PLAIN] -= len(titles)
    # Of equals, a format with a strict reader comes first, and `words` after what is in no format.
    order = {_OTHER: 1, _PLAIN: 1, "words": 2}
    ranked = sorted(counts, key=lambda name: (-counts[name], order.get(name, 0), name))
    if not ranked:
        return []
    best, *others = ranked
    serious = [name for name in others if counts[name] > max(len(votes) / 4, 1)]
    return [best, *(name for name in serious if not _is_harmless(name, best))]


def _is_harmless(rival: str, best: str) -> bool:
    if best == "words":
        return rival == _PLAIN  # A line may hold one word.
    if best == "tagged" and rival == "conll":
        return True  # A line may hold one character.
    return rival in (_PLAIN, _OTHER)  # The reader will name such a line.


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
    for name, is_row in _ROWS.items():
        if is_row(line):
            return name
    if (tagged := TAGGED.fullmatch(line)) and len(tagged[2]) > 1:
        return "tagged"
    columns, tokens = line.split(), sentence.split()
    if (row := token_and_tag(line)) and is_tag(row[1]) and len(columns) <= _MOST_COLUMNS:
        return "conll"
    if sum(bool(WORD_POS.fullmatch(token)) for token in tokens) > len(tokens) / 2:
        return "word-pos"
    if not HAN.search(sentence) or len(tokens) < 2:
        return _PLAIN
    if sum(len(token) for token in tokens if _UNCUT.search(token)) > len(sentence) / 2:
        return _PLAIN
    return "words" if _are_words(tokens) else _OTHER


def _has_stray_mark(word: str) -> bool:
    return not _LATIN_OR_NUMBER.fullmatch(word) and bool(_ASCII_MARK.search(_MARK_OF_NUMBER.sub("", word)))


def _are_words(tokens: list[str]) -> bool:
    """Chinese words with some numbers, Latin words and punctuation, and no marks or tags of a notation."""
    words = [token for token in tokens if not _PUNCTUATION.fullmatch(token)]
    if any(map(_has_stray_mark, words)):
        return False
    if len(tokens) <= _MOST_COLUMNS and any(map(_TAG.fullmatch, words)):
        return False
    if len(tokens) > _MOST_SINGLES and all(len(token) == 1 for token in tokens):
        return False
    return sum(not word.isascii() for word in words) > len(words) / 2
