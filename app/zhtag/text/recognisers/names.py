"""Names that a surname and a mark give away: 赵某某, 李×, 王先生."""

import re
from collections.abc import Iterator

from zhtag.text.recognisers.found import Found

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭林罗郑梁谢宋唐许韩冯邓曹彭肖萧田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范金石廖贾"
    "夏韦傅邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤温康施牛樊葛邢齐乔伍庞颜倪庄聂章鲁岳翟殷詹申耿兰焦"
    "俞柳祝尚符舒阮柯纪梅童凌毕季裴霍涂苗谷曲翁冉骆蓝尤辛靳柴鲍喻祁蒲滕屈饶牟艾穆卓古吉缪项芦褚娄窦戚岑宫卜冷晏席卫柏宗瞿桂"
    "佟臧闵苟邬卞姬仇栾隋刁沙荣巫寇桑郎甄丛仲虞敖巩佘苑迟邝匡鞠荆冀胥鄢谌奚粟冼蔺仝郜阚屠朴禹祖漆卿狄晁芮扈阙邸雍辜裘邰濮赖洪"
    "高何曾于任方白万常文安易关左包付向"
)
_SURNAME = (
    f"(?:欧阳|司马|上官|诸葛|东方|皇甫|尉迟|公孙|慕容|司徒|令狐|夏侯|宇文|长孙|端木|南宫|[{_SURNAMES}])"
)
_NAME = re.compile(rf"{_SURNAME}(?:某某|某(?![些个种一])|(?=先生|女士|小姐))")


def find_veiled_names(text: str) -> Iterator[Found]:
    for match in _NAME.finditer(text):
        yield Found(*match.span(), "PER", 0.85)
