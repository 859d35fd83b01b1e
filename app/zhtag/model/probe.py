"""A batch on which two ways of running one model must agree."""

import numpy as np

from zhtag.text.arrays import Floats, Ids
from zhtag.text.document import CLS, SEP

SAMPLE = (
    "林晓舟昨天从杭州飞到成都，参加青禾科技公司的发布会。会上展示的QX350路由器售价1,280.50元，"
    "比去年便宜了两成。国家统计局说，今年前三季度全国居民人均收入继续增长，农村快于城镇。"
    "他说：“这部电影我看了三遍，还想再看。”下雨了 记得带伞 明天见"
)


def probe_rows(tokens: Ids, width: int) -> Ids:
    """Rows of several lengths, from one token to the whole width, so that padding is checked too."""
    rows = np.zeros((4, width), np.int32)
    for index, length in enumerate((width - 2, 1, width // 2, width // 4)):
        rows[index, : length + 2] = [CLS, *np.resize(np.roll(tokens, -26 * index), length), SEP]
    return rows


def difference(logits: list[Floats], reference: list[Floats], rows: Ids) -> float:
    """The root-mean-square error of all heads outside the padding, relative to the reference's spread."""
    found, expected = (np.concatenate(each, axis=2)[rows > 0] for each in (logits, reference))
    return float(np.sqrt(np.mean((found - expected) ** 2)) / max(float(expected.std()), 1e-6))
