"""Diseases, drugs and tests that a model takes for people: they are named after one, or sound so."""

import re
from importlib.resources import files

from ahocorasick_rs import AhoCorasick

from zhtag.rules.surnames import SURNAME

_LINES = files(__package__).joinpath("eponyms.txt").read_text("utf-8").splitlines()
_TERMS = AhoCorasick([term for line in _LINES if not line.startswith("#") for term in line.split()])
_REACH = 8

_IN_NO_NAME = re.compile(
    "[病炎症癌瘤疹丸膏剂酮脲醇胺酯唑肽苷酸碱氯氟酚苯嗪啶吡喹哌呋肝脑肾胃肠痛咳哮喘血菌蟾妇]"
)
# The stems of drugs' non-proprietary names, as the Chinese pharmacopoeia writes them.
_STEM = re.compile(
    "西林|普利|沙坦|[洛地]尔$|地平|他汀|沙星|卡星|米星|比星|霉素|洛芬|芬酸|昔芬|替丁|昔布|昔康|单抗|[替非]尼$|[洛他卡那福匹拉]韦$|韦[伦林]$"
    "|司特$|奈德$|特罗$|米松|他松|松龙|西泮|卡因|司琼|^格列[本美齐吡喹]|列[汀净奈]$|必利|西平|西汀|替林|[帕拉]明$|曲[坦林]$|沙班|格雷$"
    "|贝特$|那非$|曲[塞松]$|他[滨赛定]$|拉[滨定]$|夫定|普[丁坦]$|尼[丁定]$|培南|芬净|司他$|司酮|莫司|比林|匹林|巴比妥|他命|^头孢|美辛|雄[胺安]"
)
# These end no one's name, whatever stands before them.
_SURE_STEM = re.compile("卡因|沙坦|他汀|霉素|沙星|洛芬|单抗|太尼|喷丁|西泮|昔布|巴比妥")
_BEFORE_A_TERM = re.compile(r"(?:服用|口服|含服|外用|静滴|静注|肌注|皮下注射|患有|罹患|诊断为|确诊为)了?\Z")
_AFTER_ANY_NAME = re.compile(
    "氏(?:病|征|症|综合|[杆球]?菌|液|试验|染色|骨折|点|[^，。]{0,3}[炎瘤病])|[一-鿿]?[酮脲胺酯唑肽苷嗪啶]"
)
_AFTER_A_FOREIGN_NAME = re.compile(
    "(?:[-·][一-鿿]{1,5}?)?(?:综合[征症]|症候群|病(?![了逝故重危情历房例倒假好得的因人床死痛])|症(?!状)|征(?![求集收得战服询地婚兵])"
    "|(?:淋巴|肉)?瘤|甲状腺炎|肉芽肿|[杆球]?菌|细胞|小体|试验|量表|评分|分[期级型]|反射|现象|手术|骨折|憩室|囊肿|贫血|四联症|溃疡"
    "|(?:缓释|控释|肠溶|分散)?(?:片(?![子刻中酬场尾头方约])|胶囊)|注射液|口服液|颗粒|丸(?!子)|[软乳]膏|滴眼液|[钠钙钾]"
    "| ?[0-9.]+ ?mg)"
)
_CHINESE_NAME = re.compile(f"[小老阿]{SURNAME}|{SURNAME}[一-鿿]{{0,2}}")


def is_eponym(text: str, start: int, end: int) -> bool:
    """Whether a name in a plain text is a medical term, or part of one.

    What has a Chinese name's form needs more proof: 王西林 is no drug, and 李娜骨折 no kind of fracture.
    """
    origin = max(start - _REACH, 0)
    for _, first, last in _TERMS.find_matches_as_indexes(text[origin : end + _REACH], overlapping=True):
        if origin + first <= start and end <= origin + last:
            return True
    if _BEFORE_A_TERM.search(text, origin, start) or _SURE_STEM.search(text, start, end + 1):
        return True
    name = text[start:end]
    if _IN_NO_NAME.search(name[:2]) or _AFTER_ANY_NAME.match(text, end - name.endswith("氏")):
        return True
    if _CHINESE_NAME.fullmatch(name) or "·" in name:
        return False
    if _IN_NO_NAME.search(name) and not _CHINESE_NAME.match(name):
        return True
    return bool(_STEM.search(name) or _AFTER_A_FOREIGN_NAME.match(text, end)) or _ends_as_a_drug(
        text, start, end
    )


def _ends_as_a_drug(text: str, start: int, end: int) -> bool:
    """The model may have left out a stem's last characters."""
    stems = (_STEM.search(text[start : end + more]) for more in (1, 2))
    return any(stem and len(stem[0]) > 1 for stem in stems)
