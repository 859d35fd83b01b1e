"""The names of China's provinces, cities and counties."""

import re
from functools import cache

from stdnum import numdb

from zhtag.rules.plain import Plain

# The table of identity numbers has no part of Taiwan or Hong Kong.
_UNLISTED = (
    "台北 新北 桃园 台中 台南 高雄 基隆 新竹 嘉义 苗栗 彰化 南投 云林 屏东 宜兰 花莲 台东 澎湖 九龙 新界"
)
_KIND = re.compile("(?:[省市]|地区|特别行政区|(?:壮族|回族|维吾尔)?自治区)$")


@cache
def divisions() -> frozenset[str]:
    """Present and former names in full, and those of provinces and cities also without 省 or 市."""
    rows = [row for province in numdb.get("cn/loc").prefixes for row in province[-1]]
    listed = Plain(",".join(properties["county"] for *_, properties, _ in rows)).text
    names = set(re.findall("[一-鿿]{3,}|[一-鿿]县", listed)) - {"市辖区"}
    return frozenset(name for full in names for name in (full, _KIND.sub("", full)) if len(name) > 1).union(
        _UNLISTED.split()
    )
