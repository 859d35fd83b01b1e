"""Words that say what the number beside them is, and the scores that follow from them."""

import re

CHECKED = 1.0  # A check digit, a numbering plan or the syntax confirms it.
SHAPED = 0.85  # It has the form, and there is nothing to check.
CUED = 0.6  # It fails its check, or has no telling form, but a cue word names it.

OTHER = "OTHER"  # An order number, a version, a sum.

_WORDS = {
    "PHONE": "电话|手机|座机|固话|传真|热线|致电|来电|回电|拨打?|请打|打给|联系|联络|号码|机号|分机"
    "|tel|phone|mobile|mob|cell|fax|call|whatsapp",
    "ID_CARD": "(?:身[份分]证?|证件|居住证|驾驶证|驾照|社会保障)字?(?:号码|编号)?"
    "|证号|sfz|id ?card|(?<![a-z])id(?= ?no)",
    "BANK_CARD": "(?:银行|信用|储蓄|借记|工资|银联|[工农建中招交]行|邮政|邮储)卡(?:号码)?|卡号码?"
    "|(?:银行|收款|对公|转账|汇款|退款|打款|还款|[工农建中招交]行)的?[账帐][号户]|card|visa",
    "CREDIT_CODE": "信用代码|信用码|税号|纳税人?识别[号码]|税务登记证?号|营业执照(?:号码|编号)?|uscc",
    "PLATE": "车牌(?:号码)?|牌照|号牌|车号",
    "IP": "(?<![a-z])ip",
    OTHER: "(?:[订运工账保]单|单|流水|交易|快递|物流|序列|批次|发票|合同|商品|会员|[学工货型票编序挂])"
    "(?:号码?|编[号码]|id)"
    "|[订运工]单|快递|编码|条形?码|[验取兑][证件换]码|版本号?|固件|金额|qq群?号?码?|imei|isbn|order|(?<![a-z])(?:sn|version|ver)",
}
_CUE = re.compile("|".join(f"(?P<{label}>{words})" for label, words in _WORDS.items()))
_REACH = 24
# What may stand between a cue and its number. OTHER overrules a check digit, so it must stand closer.
_NEAR = re.compile(r"[^0-9\n。!?;，,]{0,10}+[，,]?[^0-9\n。!?;，,]{0,5}")
_NEXT_TO = re.compile(r"(?:[ \t:=#是为号码的\"'“「【(\[]|no\.?){0,6}")
_AFTER = re.compile(r" ?(?:\(|[，,]?这?是[我他她你您]?们?的?新?|这[个张])")


def cue(text: str, start: int, end: int) -> str | None:
    """The label that the words around a span give it."""
    before = list(_CUE.finditer(text, max(start - _REACH, 0), start))
    if before:
        last = before[-1]
        if (_NEXT_TO if last.lastgroup == OTHER else _NEAR).fullmatch(text, last.end(), start):
            return last.lastgroup
    if (link := _AFTER.match(text, end)) and (after := _CUE.match(text, link.end())):
        return after.lastgroup
    return None
