"""A sentence on each line, with spaces between its words."""

from collections.abc import Iterator, Sequence

from zhtag_export.corpora.cells import sentence_cells
from zhtag_export.corpora.lines import HAN, filled, without_title
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import Sentence, join_words

_HEADINGS = (
    "文本",
    "句子",
    "内容",
    "正文",
    "分词",
    "结果",
    "语料",
    "标题",
    "数据",
    "数据集",
    "训练集",
    "测试集",
)


def _is_title(line: str) -> bool:
    """It has no Chinese, or was not cut into words."""
    words, characters = line.split(), len(HAN.findall(line))
    return not characters or (len(words) == 1 and (characters > 4 or words[0].endswith(_HEADINGS)))


def read_words(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    for number, line in filled(without_title(sentence_cells(lines, note), _is_title, note)):
        text, words = join_words(line.split())
        yield Sentence(text, number, words)
